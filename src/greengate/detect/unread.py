"""Checks for the scripts that could not be read through. They wait for permission."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from greengate import tools
from greengate.detect import usage
from greengate.detect.calls import Call, calls_of
from greengate.detect.effects import Effect, only_checks
from greengate.detect.script import Origin, Script, inline, is_fixing, is_special, is_usual, kind_of, parts
from greengate.detect.survey import Survey
from greengate.model import Check, Kind
from greengate.tools import commandline

#: Programs that often stand in a script which is named for another kind of check.
_KINDS = {
    **dict.fromkeys(("standard", "knip", "publint", "attw", "markdownlint", "codespell"), Kind.LINT),
    **dict.fromkeys(("tsd", "tsgo", "flow"), Kind.TYPECHECK),
}
#: A script with more unknown commands is only ever run whole.
_MOST_APART = 100


def checks(survey: Survey, folder: str, file: str) -> list[Check]:
    """For each of this file's scripts that is named like a check and runs something that we do not know."""
    entries = [
        (script, calls)
        for script, calls in usage.entries(survey, folder)
        if script.file == file and script.origin is Origin.TASK and kind_of(script.name)
    ]
    found: dict[str, Check] = {}
    for kind in Kind:
        of_kind = [entry for entry in entries if kind_of(entry[0].name) is kind]
        of_kind = [(script, calls) for script, calls in of_kind if calls and not _fixes(script, calls)]
        # `test:ci` and `test:coverage` are mostly `test` again.
        usual = [entry for entry in of_kind if is_usual(entry[0].name)]
        for script, calls in usual or (of_kind[:1] if kind is Kind.TEST else of_kind):
            for check in _build(script, calls) if kind is Kind.BUILD else _unknown(survey, script, calls):
                found.setdefault(check.command, check)
    return list(found.values())


def _build(script: Script, calls: Sequence[Call]) -> Iterator[Check]:
    # One that only starts the packages' builds is left to them.
    if _is_safe(calls) and any(call.script.dir == script.dir for call in calls):
        yield _launched(script, Kind.BUILD, calls)


def _unknown(survey: Survey, entry: Script, calls: Sequence[Call]) -> Iterator[Check]:
    unknown = [call for call in calls if not call.tool and call.effect is Effect.UNKNOWN]
    if all(not call.tool and call.effect is Effect.PREPARES for call in calls):
        unknown = list(calls)
    unknown = [call for call in unknown if call.script.dir == entry.dir]
    if len(unknown) > _MOST_APART:
        yield from [_launched(entry, kind_of(entry.name) or Kind.LINT, calls)] if _is_safe(calls) else []
        return
    for call in unknown:
        holder = call.script
        if is_special(holder.name) or kind_of(holder.name) is Kind.BUILD:
            continue
        own = (
            holder.launch
            and kind_of(holder.name)
            and holder.name not in (f"pre{entry.name}", f"post{entry.name}")
        )
        script = holder if own else entry
        kind, beside = kind_of(script.name) or Kind.LINT, calls_of(survey, script)
        if kind is Kind.TEST and call.argv[0] not in _KINDS and _sets_up_a_runner(call, beside):
            continue
        shared = any(each.tool for each in beside) or not _is_safe(beside)
        before = takewhile(call.__ne__, beside)
        prepared = any(
            each.effect is Effect.PREPARES or kind_of(each.script.name) is Kind.BUILD for each in before
        )
        plain = call.exact and "/" not in call.argv[0] and call.dir == script.dir
        if shared and plain and not prepared and not _fixes(script, [call]):
            kind = _KINDS.get(call.argv[0], kind)
            # Apart from its script, which would run the known tools a second time, or write.
            name = "-".join(parts(" ".join(word for word in call.argv[:2] if not word.startswith("-"))))
            env = usage.variables(call)
            yield Check(name, kind, call.argv, call.dir, script.evidence, env=env, understood=False)
        elif _is_safe(beside) and not _fixes(script, beside):
            yield _without_linters(survey, script) or _launched(script, kind, beside)


def _without_linters(survey: Survey, script: Script) -> Check | None:
    """`xo && npm run build && ava` as the tests after their build: an old lint error must not stop them."""
    line = "\n".join((*script.lines, *script.afterwards))
    if kind_of(script.name) is not Kind.TEST or not re.fullmatch(r"(?:[\w@:./=, -]|&&)++", line):
        return None
    steps = [tuple(step.split()) for step in line.split("&&")]
    *earlier, last = (calls_of(survey, inline(step, script.dir)) for step in steps)
    before = tuple(step for step, calls in zip(steps, earlier, strict=False) if not _only_lint(calls))
    if len(before) == len(earlier) or any(step[:1] != script.launch[:1] for step in before):
        return None
    if len(last) != 1 or last[0].argv != steps[-1] or last[0].effect is not Effect.NONE or not last[0].tool:
        return None
    tool = tools.find(last[0].tool)
    if tool.kind is not Kind.TEST:
        return None
    argv = commandline.read_only(tool, (*tool.command, *last[0].words))
    return Check(
        tool.name, tool.kind, argv, script.dir, script.evidence, tool.name, understood=False, before=before
    )


def _only_lint(calls: Sequence[Call]) -> bool:
    kinds = {call.tool and tools.find(call.tool).kind for call in calls}
    return bool(kinds) and kinds <= {Kind.LINT, Kind.FORMAT}


def _sets_up_a_runner(call: Call, calls: Sequence[Call]) -> bool:
    """What a script does before it starts a test runner is no test, and may alter what is installed."""
    after = dropwhile(call.__ne__, calls)
    return any(each.tool and tools.find(each.tool).kind is Kind.TEST for each in after)


def _fixes(script: Script, calls: Sequence[Call]) -> bool:
    """A script named `format` or `lint:fix` is taken to write, unless each command says that it checks."""
    return is_fixing(script.name) and not all(only_checks(call.argv) for call in calls)


def _is_safe(calls: Sequence[Call]) -> bool:
    return not any(call.effect is Effect.HARMFUL or call.fetches for call in calls)


def _launched(script: Script, kind: Kind, calls: Sequence[Call]) -> Check:
    name = "-".join([script.launch[0], *parts(script.name)])
    chained = sum(call.effect is not Effect.PREPARES for call in calls) > 1
    return Check(name, kind, script.launch, script.dir, script.evidence, understood=False, chained=chained)
