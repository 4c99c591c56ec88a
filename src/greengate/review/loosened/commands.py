"""Scripts, CI steps and build files that a change let pass when their check fails."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from greengate.model import Finding, Kind
from greengate.review.diff import Diff, finding
from greengate.review.hiding import ANY, FORMAT, LINT, TESTS, TYPES, effect
from greengate.review.markers import Hit, Marker, Within, added_markers
from greengate.review.source import Source, indentation
from greengate.tools.registry import listed

_SCRIPTS = "bash yaml json toml ini groovy"
_CHECKS = {
    TYPES: "|".join(("type-?check", *listed("typecheck commands"))),
    LINT: "|".join((r"\w*lint|pre-commit", *listed("lint commands"))),
    FORMAT: rf"(?:fmt|format|{'|'.join(listed('format commands'))})(?= .{{0,80}}check)",
    TESTS: "|".join(("(?:py|vi|c|next)?tests?(?! -[a-z] )|e2e", *listed("test commands"))),
    frozenset({Kind.BUILD}): r"build",
    ANY: r"check|verify|greengate",
}
_CHORES = r"rm|mv|cp|mkdir|rmdir|grep|kill|pkill|cat|ls|find|echo|git|docker|chmod|cd|test|which|command|curl"
_SIDE_STEPS = r"(?i)upload|download|codecov|coveralls|cache|comment|notif|deploy|publish|label|clean|install"
_STEP_KEYS = r"\b(?:run|script|command|step|uses|stage|extends|task|trigger|bash|pwsh|runs-on)s?:"
#: Characters of a step or job that are searched for a check.
_LONGEST_STEP = 5000
_LIMIT = r"--(?:(cov-fail-under|fail-under(?:-lines)?)|max-warnings)[= ](\d+)"


def _checks_in(text: str) -> frozenset[Kind]:
    found = [
        kinds for kinds, names in _CHECKS.items() if re.search(rf"(?<![\w.$-])(?:{names})(?![\w/])", text)
    ]
    # `ruff check` is a lint, though a bare `check` may be anything.
    return frozenset[Kind]().union(*([kinds for kinds in found if kinds != ANY] or found))


def _command(hit: Hit) -> str:
    """The command that ends at the marker, with the lines that it continues."""
    start = hit.line
    while hit.source.line(start - 1).endswith("\\") and hit.line - start < 20:
        start -= 1
    text = " ".join([*map(hit.source.line, range(start, hit.line)), hit.before])
    return re.sub(r"^[\s@-]*+(?:\"[^\"]*+\": ?\"|\w++: )?", "", re.split(r";|\$\(", text)[-1])


def _step(hit: Hit) -> str:
    """The CI step or job that the marker belongs to."""
    opens_it = hit.before.strip() == "-"
    start = hit.line if opens_it else next(hit.source.enclosing(hit.line), hit.line)
    return _block(hit.source, start)


@lru_cache(maxsize=8)
def _block(source: Source, start: int) -> str:
    return "\n".join(map(source.line, source.block(start)))[:_LONGEST_STEP]


def _ends_a_check(hit: Hit) -> bool:
    last = _command(hit).rpartition("&&")[2].strip()
    is_chore = re.match(rf"(?:sudo )?(?:{_CHORES})\b", last) or re.search(
        r"\binstall\b|--(?:fix|write)\b", last
    )
    return not is_chore and bool(_checks_in(_command(hit)))


def _is_on_a_check(hit: Hit) -> bool:
    step = _step(hit)
    commands = " ".join(line for line in step.split("\n") if not re.match(r"[\s-]*(?:name|if):|\s*#", line))
    runs = bool(re.search(r"\b(?:run|script|command)s?:", step)) and bool(_checks_in(commands))
    is_aside = re.search(_SIDE_STEPS, step) or re.search(rf"\brun: [\"']?(?:sudo )?(?:{_CHORES}|gh) ", step)
    is_a_step = indentation(hit.match.string) > 0 and re.search(_STEP_KEYS, step) is not None
    return is_a_step and (runs or not is_aside)


_AFTER_A_COMMAND = Marker(
    _SCRIPTS, r"\|\| ?(?:true\b|:(?![\w-])|exit 0\b)|; ?exit 0(?=\")", Within.COMMAND, counts=_ends_a_check
)
_ON_A_STEP = Marker(
    "yaml",
    r"\b(?:continue-on-error|allow_failure|continueOnError|soft_fail): [\"']?true\b"
    r"|\bif: (?:\$\{\{ )?false\b(?: \}\})?",
    counts=_is_on_a_check,
)
#: Those that several ecosystems share.
LOOSENED = (
    _AFTER_A_COMMAND,
    _ON_A_STEP,
    Marker(_SCRIPTS, r"--pass(?:WithNoTests|-with-no-tests)\b|--deselect\b", Within.COMMAND, TESTS),
    Marker(_SCRIPTS, r"--exit-zero\b(?!-)|--issues-exit-code[= ]0\b", Within.COMMAND, LINT),
)


def loosened_commands(diff: Diff) -> Iterator[Finding]:
    for hit in added_markers(diff, "LOOSENED", LOOSENED):
        kinds = (
            hit.marker.hides or _checks_in(_step(hit) if hit.marker is _ON_A_STEP else _command(hit)) or ANY
        )
        yield hit.report("loosened-check", f"`{hit.name}` was added, which {effect(kinds)}.", kinds)
    yield from _eased_limits(diff)


def _eased_limits(diff: Diff) -> Iterator[Finding]:
    for file in diff.written:
        if file.new.language not in _SCRIPTS.split():
            continue
        before = {limit[1]: int(limit[2][:9]) for limit in re.finditer(_LIMIT, file.removed_text)}
        for limit in re.finditer(_LIMIT, file.added_text) if before else ():
            floor, now = limit[1], int(limit[2][:9])
            was = before.get(floor, now)
            if now < was if floor else now > was:
                kinds = TESTS if floor else LINT
                message = f"`{limit[0]}` was {was}, so it {effect(kinds)}."
                yield finding("loosened-check", message, file.path, file.line_with(limit[0]), hides=kinds)
