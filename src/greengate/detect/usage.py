"""How a project itself runs a tool, from the best of its scripts, CI and hooks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from greengate import globs, tools
from greengate.detect import coverage, effects, sources
from greengate.detect.calls import Call, calls_of
from greengate.detect.effects import Effect
from greengate.detect.script import Origin, Script, is_fixing, is_special, is_usual, kind_of, parts
from greengate.detect.shell import FILES, UNKNOWN
from greengate.detect.survey import Survey, remembered
from greengate.model import Check, Kind
from greengate.tools import commandline
from greengate.tools.tool import Argv, Tool
from greengate.values import frozen, replace

#: Options with which a test run is about a few tests, or about none.
_PARTIAL = "-k --testNamePattern -g --grep -run -bench -fuzz --shard --splits --benchmark-only bench"
#: Variables that belong to the machine, not to the check.
_AMBIENT = ("PATH", "HOME", "CI", "PREFIX", "VIRTUAL_ENV", "FORCE_COLOR", "NO_COLOR")
#: With more different runs of a tool in one folder, its default form stands for them.
_MOST_RUNS = 100


@frozen
class Use:
    call: Call
    #: Of the script that led to it; the lowest is the best evidence.
    rank: int
    entry: Script


@remembered
def entries(survey: Survey, folder: str) -> list[tuple[Script, tuple[Call, ...]]]:
    """The folder's scripts that may be checks, each with what it runs."""
    scripts = list(sources.scripts(survey, folder))
    # npm runs these around the script that they are named for.
    hooks = {(each.file, prefix + each.name) for each in scripts for prefix in ("pre", "post")}
    return [
        (script, _mind_builds(survey, script, calls_of(survey, script)))
        for script in scripts
        if not (script.file.endswith("package.json") and (script.file, script.name) in hooks)
        if script.origin in (Origin.CI, Origin.HOOK)
        or kind_of(script.name)
        or script.name in ("ci", "all", "fix", "qa", "precommit", "pre-commit", "cov", "coverage")
    ]


def _mind_builds(survey: Survey, script: Script, calls: tuple[Call, ...]) -> tuple[Call, ...]:
    """Tests that a package's script runs on its fresh build cannot be run apart from it."""
    if not script.file.endswith("package.json") or kind_of(script.name) is not Kind.TEST:
        return calls
    kept: list[Call] = []
    built: set[str] = set()
    compiled: set[str] = set()
    for call in calls:
        tool = tools.find(call.tool) if call.tool else None
        if tool and tool.kind is Kind.TEST:
            targets = commandline.split(tool, (*tool.command, *call.words)).targets
            absent = any(not survey.exists(coverage.stem(call.dir, target)) for target in targets)
            if (call.dir in built and call.script == script) or (call.dir in built | compiled and absent):
                effect = max(call.effect, Effect.UNKNOWN)
                call = replace(call, tool=None, script=script, effect=effect, exact=False)
        elif kind_of(call.script.name) is Kind.BUILD:
            built.add(call.dir)
        else:
            compiled.add(call.dir)
        kept.append(call)
    return tuple(kept)


def _rank(script: Script, call: Call) -> int:
    if script.origin is Origin.CI:
        return 6 if call.effect is Effect.HARMFUL else 1
    if script.origin is Origin.HOOK:
        return 4
    if call.effect is Effect.HARMFUL or not set(parts(script.name)).isdisjoint(("fix", "write")):
        return 5 if is_usual(script.name) or not is_fixing(script.name) else 6
    if is_usual(script.name):
        return 0 if script.origin is Origin.TASK else 2
    return 3


@remembered
def _uses_from(survey: Survey, source: str) -> Mapping[tuple[str, str], list[Use]]:
    """The tools that a folder's scripts run, by the folder that they run in and their name."""
    found: dict[tuple[str, str], list[Use]] = {}
    for script, calls in entries(survey, source):
        for call in calls:
            if call.tool and (use := _use(script, call, tools.find(call.tool).kind)):
                found.setdefault((call.dir, call.tool), []).append(use)
    return found


def _use(entry: Script, call: Call, kind: Kind) -> Use | None:
    """None where a call shows nothing of how the project checks itself."""
    name = call.script.name if call.script.origin is Origin.TASK else ""
    # `generate` formats what it wrote. But where `test` runs `test:integration`, those are its tests.
    if call.tolerated or (is_special(name) and (kind is not Kind.TEST or entry.origin is Origin.CI)):
        return None
    if "build" in parts(name) and kind is not Kind.BUILD:
        # A build shows that a compiler is used, but not how to check with it.
        return Use(replace(call, exact=False), _rank(entry, call), entry) if kind is Kind.TYPECHECK else None
    return Use(call, _rank(entry, call), entry)


def uses(survey: Survey, folder: str, name: str) -> list[Use]:
    """Each time that the project runs a tool in this folder, the best evidence first."""
    found = (
        use for above in globs.ancestors(folder) for use in _uses_from(survey, above).get((folder, name), ())
    )
    return sorted(found, key=lambda use: use.rank)


def scripted_tools(survey: Survey, folder: str) -> list[str]:
    """The tools that the folder's own tasks run in it."""
    return [
        name
        for (place, name), found in _uses_from(survey, folder).items()
        if place == folder and any(use.entry.origin is Origin.TASK for use in found)
    ]


def reaching(survey: Survey, folder: str, name: str) -> Iterator[Use]:
    """The uses of a tool in the folders above, which take in this one."""
    tool = tools.find(name)
    for above in globs.ancestors(folder)[1:]:
        for use in uses(survey, above, name):
            targets = coverage.targets(survey, tool, above, _read_only(tool, use.call.words))
            places = [coverage.stem(above, target) for target in targets] or [above]
            named = any(globs.is_under(folder, place) or globs.is_under(place, folder) for place in places)
            if use.call.exact and named and coverage.hook_files(survey, use.entry, tool, folder) != []:
                yield use


def own_checks(
    survey: Survey, folder: str, tool: Tool, targets: Argv | None, revise: Callable[[Argv], Argv | None]
) -> list[Check]:
    """One check for each different run in the best source that has one whose arguments are known."""
    runs: list[tuple[Use, Argv]] = []
    for use in uses(survey, folder, tool.name):
        if runs and use.rank > runs[0][0].rank:
            break
        argv = _argv(survey, use, tool, targets)
        if argv and not _is_a_sample(use, tool, argv) and (argv := revise(argv)):
            runs.append((use, argv))
    if len({argv for _, argv in runs}) > _MOST_RUNS:
        return []
    kept = coverage.distinct(survey, tool, folder, [argv for _, argv in runs])
    # The usual run, or else the first, has the tool's own name, which it keeps when others are added.
    kept.sort(key=lambda index: bool(coverage.choices(tool, runs[index][1])))
    checks: list[Check] = []
    for index in kept:
        use, argv = runs[index]
        label = coverage.label(survey, tool, folder, argv) if checks else ""
        identity = f"{tool.name}-{label}" if label else tool.name
        evidence = use.call.script.evidence
        checks.append(Check(identity, tool.kind, argv, folder, evidence, tool.name, env=variables(use.call)))
    return checks


def command_of(survey: Survey, script: Script, call: Call) -> Argv | None:
    """The read-only command that a script's call of a catalogued tool comes to."""
    return _argv(survey, Use(call, 0, script), tools.find(call.tool or ""), None)


def _is_a_sample(use: Use, tool: Tool, argv: Argv) -> bool:
    """A CI job that names test files which the runner would find by itself runs only a part of the suite."""
    named = commandline.split(tool, argv).targets
    in_ci = tool.kind is Kind.TEST and (tool.related or tool.records) and use.call.script.origin is Origin.CI
    return bool(
        in_ci
        and named
        and all(map(globs.named(("test_*.py", "*.test.*", "*.spec.*")), named))
        and "*" not in "".join(named)
    )


def variables(call: Call) -> dict[str, str]:
    """Those that the script sets for a command, and that mean the same when we run it."""
    return {
        name: value
        for name, value in call.env.items()
        if UNKNOWN not in value
        and FILES not in value
        and name not in _AMBIENT
        and not effects.asks_to_write(name)
        and set(parts(name)).isdisjoint(("token", "secret", "password", "key"))
    }


def _read_only(tool: Tool, words: Argv) -> Argv:
    # `--emitDeclarationOnly false` goes whole, lest its value fall to `--noEmit`; so does `--noEmit false`.
    decided = {*tool.dropped, *tool.required} - tool.valued
    named = [
        word
        for before, word in pairwise(("", *words))
        if word != FILES
        and not (before in decided and word in ("true", "false"))
        and not ("=" in word and word.partition("=")[0] in tool.required)
    ]
    # Only a bare command takes the default arguments; with files to come, it is not bare.
    argv = commandline.read_only(tool, (*tool.command, *named, *([FILES] if FILES in words else [])))
    return tuple(word for word in argv if word != FILES)


def _argv(survey: Survey, use: Use, tool: Tool, targets: Argv | None) -> Argv | None:
    """A use as a read-only command that needs no shell; None if only its tool can be taken from it."""
    call = use.call
    if not call.exact or (tool.kind is Kind.TEST and _is_partial(call.words)):
        return None
    words = coverage.expanded(survey, tool, call.dir, call.words, call.wildcards)
    argv = _read_only(tool, words)
    if _may_write(tool, argv):
        return None
    named = coverage.targets(survey, tool, call.dir, argv)
    if call.script.origin is not Origin.TASK and coverage.names_absent_path(survey, tool, call.dir, argv):
        return None
    usual = commandline.split(tool, (*tool.command, *tool.defaults)).targets
    if FILES in words:
        chosen = coverage.hook_targets(survey, use.entry, tool, call.dir) if targets != () else None
        if chosen is None and targets and _is_given_every_file(survey, use, tool):
            chosen = (*targets, *coverage.beyond(survey, tool, call.dir, targets))
        return None if chosen == () else _with(argv, chosen or (usual if targets is None else targets))
    # `eslint --fix` has lost its only argument, and an older eslint would then read nothing.
    return _with(argv, usual) if not named and argv == (*tool.command, *tool.required) else argv


def _is_given_every_file(survey: Survey, use: Use, tool: Tool) -> bool:
    """A hook that filters nothing out checks the tests and loose scripts too, which our usual targets leave out."""
    if use.entry.origin is not Origin.HOOK:
        return False
    return coverage.hook_files(survey, use.entry, tool, use.call.dir) in (
        None,
        coverage.code(survey, tool, use.call.dir),
    )


def _may_write(tool: Tool, argv: Argv) -> bool:
    """Whether an option that the catalogue does not know, such as a plugin's or the tests' own, asks to."""
    line = commandline.split(tool, argv)
    known = {*tool.valued, *tool.switches, *tool.required}
    options = (word for word in (*line.options, *line.tail) if word.startswith("-"))
    unknown = (word for word in options if word.partition("=")[0] not in known)
    return "-u" in line.tail or any(map(effects.asks_to_write, unknown))


def _with(argv: Argv, targets: Argv) -> Argv:
    return (*argv, *map(commandline.as_target, targets))


def _is_partial(words: Argv) -> bool:
    marked = any(word == "-m" and "not " not in after for word, after in pairwise(words))
    return marked or any(word.partition("=")[0] in _PARTIAL.split() for word in words)
