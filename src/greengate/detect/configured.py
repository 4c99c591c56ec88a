"""The detected checks, as the user's `[[checks]]` add to them, change them and turn them off."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from greengate import globs, tools
from greengate.config.settings import CheckSettings
from greengate.detect import not_run
from greengate.detect.calls import calls_of
from greengate.detect.script import Origin, Script
from greengate.detect.shell import commands
from greengate.detect.survey import Survey
from greengate.errors import GreengateError, nearest
from greengate.model import Check, Files, Grant, Kind, Profile
from greengate.tools import reading
from greengate.tools.commandline import read_only
from greengate.values import replace

_CONDITIONS = ("test", "[", "[[", "false", "exit", "ls", "cat", "find", "which", "command", "type", "hash")


def configure(profile: Profile, entries: Sequence[CheckSettings], files: Files) -> Profile:
    checks: dict[str, tuple[Check, ...]] = {check.id: (check,) for check in profile.checks}
    survey = Survey(files, ())
    for entry in entries:
        detected = checks[entry.id][0] if entry.id in checks else None
        if not entry.enabled:
            checks[entry.id] = ()
        elif entry.command:
            checks[entry.id] = tuple(
                _as_catalogued(_changed(_written(entry, detected), entry), survey, profile)
            )
        elif detected:
            checks[entry.id] = (_changed(detected, entry),)
        else:
            raise GreengateError(
                f"[[checks]]: `{entry.id}` has no `command`, and no check of that id was detected.",
                f"Give it a command, or correct its id. {nearest(entry.id, checks)}",
            )
    needs = {each.id: (each.needs,) if isinstance(each.needs, str) else each.needs for each in entries}
    resolved = _with_needs(checks, needs)
    left = [each for each in profile.not_run if each.id not in checks]
    if left and any(entry.command for entry in entries):
        still = {(each.name, each.evidence) for each in not_run.find(survey, profile.projects, resolved)}
        left = [each for each in left if (each.name, each.evidence) in still]
    manual = tuple(check for check in profile.manual if check.id not in checks)
    return replace(profile, checks=resolved, not_run=tuple(left), manual=manual)


def _written(entry: CheckSettings, detected: Check | None) -> Check:
    command = entry.command or ()
    return Check(
        id=entry.id,
        kind=detected.kind if detected else Kind.LINT,
        argv=(command,) if isinstance(command, str) else command,
        dir=detected.dir if detected else ".",
        evidence="configured",
        reads=detected.reads if detected else (),
        configured=True,
        shell=isinstance(command, str),
    )


def _changed(check: Check, entry: CheckSettings) -> Check:
    folder = globs.join(".", entry.dir.replace("\\", "/")) if entry.dir else check.dir
    if folder.startswith(("/", "../")) or folder == "..":
        raise GreengateError(
            f"[[checks]]: the `dir` of `{entry.id}` is outside the repository.",
            "Write it relative to the repository's root.",
        )
    if entry.format and entry.format not in (known := reading.parsers()):
        raise GreengateError(
            f"[[checks]]: the `format` of `{entry.id}` is not a known output format.",
            nearest(entry.format, known),
        )
    if entry.kind is Kind.SYNTAX or entry.id in ("syntax", "review"):
        raise GreengateError(
            f"[[checks]]: `{entry.id}` uses an id or a kind that greengate reserves.", "Choose another."
        )
    is_in_a_word = not check.shell and any("{files}" in word and word != "{files}" for word in check.argv)
    if is_in_a_word and (entry.kind or check.kind) is not Kind.MESSAGE:
        raise GreengateError(
            f"[[checks]]: the `command` of `{entry.id}` has {{files}} inside a longer item, where it is not replaced.",
            """Make it an item of its own, as in ["sh", "-c", 'COMMAND "$@"', "sh", "{files}"].""",
        )
    report = entry.coverage and globs.join(".", entry.coverage.replace("\\", "/"))
    if report and (entry.kind or check.kind) is not Kind.TEST:
        raise GreengateError(
            f"[[checks]]: `{entry.id}` has a `coverage`, and is not a test check.", 'Add `kind = "test"`.'
        )
    if report and globs.join(folder, report).startswith(("/", "../")):
        raise GreengateError(
            f"[[checks]]: the `coverage` of `{entry.id}` is outside the repository.",
            "Write it relative to the check's `dir`.",
        )
    return replace(
        check,
        coverage=report,
        writes=(*check.writes, report) if report else check.writes,
        kind=entry.kind or check.kind,
        dir=folder,
        paths=entry.paths or check.paths,
        parser=entry.format or check.parser,
        advisory=check.advisory if entry.advisory is None else entry.advisory,
        timeout=entry.timeout or check.timeout,
        cache=bool(entry.cache),
        fix=entry.fix,
    )


def _as_catalogued(check: Check, survey: Survey, profile: Profile) -> Iterator[Check]:
    """A command that runs only tools that we know gets their parsers, and a check for each."""
    line = check.command if check.shell else shlex.join(check.argv)
    calls = calls_of(survey, Script("", check.dir, "", Origin.INLINE, (line,)))
    plain = all(call.tool and call.exact and not (call.wildcards or call.tolerated) for call in calls)
    # `test -f schema.sql` leads to no call, and yet may fail.
    has_condition = any(each.words[0] in _CONDITIONS for each in commands(line))
    if (
        check.parser
        or check.coverage
        or not calls
        or not plain
        or has_condition
        or re.search(r"[|<>]|! ", line)
    ):
        yield check
        return
    for number, call in enumerate(calls, 1):
        tool = tools.find(call.tool or "")
        family = tools.family_of(tool.name)
        yield replace(
            check,
            id=check.id if len(calls) == 1 else f"{check.id}/{number}-{tool.name}",
            argv=read_only(tool, (*tool.command, *call.words)),
            dir=call.dir,
            tool=tool.name,
            ecosystem=family if any(project.ecosystem == family for project in profile.projects) else None,
            env=call.env,
            shell=False,
        )


def _with_needs(
    checks: Mapping[str, tuple[Check, ...]], needs: Mapping[str, Sequence[str] | None]
) -> tuple[Check, ...]:
    """The checks, with each entry's `needs` parted into grants and checks. Another check's id names that check."""

    def is_grant(name: str, of: str) -> bool:
        if name not in (*Grant, *checks):
            raise GreengateError(
                f"[[checks]]: `{of}` needs `{name}`, which is neither a grant nor a check.",
                nearest(name, [*Grant, *checks]),
            )
        named = checks.get(name, ()) if name != of else ()
        return name in tuple(Grant) and (not named or any(name in each.grants for each in named))

    def resolve(check: Check, key: str) -> Check:
        names = needs.get(key)
        if names is not None:
            grants = tuple(Grant(name) for name in names if is_grant(name, key))
            others = tuple(name for name in names if name in checks and not (name == key and name in grants))
            check = replace(check, extra_grants=grants, after=others)
        return replace(check, after=tuple(part.id for name in check.after for part in checks.get(name, ())))

    resolved = tuple(resolve(check, key) for key, group in checks.items() for check in group)
    try:
        TopologicalSorter({check.id: check.after for check in resolved}).prepare()
    except CycleError as error:
        raise GreengateError(
            f"[[checks]]: these checks need each other: {', '.join(error.args[1])}.", "Remove one of them."
        ) from None
    return resolved
