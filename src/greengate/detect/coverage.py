"""Which files a command line covers, and whether one run makes another needless."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from greengate import globs, tools
from greengate.detect import patterns
from greengate.detect.script import Script, parts
from greengate.detect.shell import FILES
from greengate.detect.survey import Survey, remembered
from greengate.detect.workspaces import matches
from greengate.model import Check
from greengate.tools import commandline
from greengate.tools.tool import Argv, Tool

#: Options whose value chooses the settings or the code, and so makes a run a different one.
_CHOOSING = "-c --config --config-file --rcfile -p --project --tsconfig --package --root --rootDir --dir"
#: These read a pattern themselves, as its author meant it.
_EXPANDING = ("eslint", "prettier", "stylelint", "mocha")
_MOST_TARGETS = 60
_EXCLUSIONS = r"""(?i)(?:exclude|ignore)\w{0,12}["']?\s{0,9}[:=(]\s{0,9}\[([^\]]{0,5000})"""


def stem(folder: str, target: str) -> str:
    """The path that a target names, up to its first wildcard."""
    path = target.partition("::")[0].removesuffix("...") or "."
    plain = re.split(r"[*?{\[(]", path)[0]
    return globs.join(folder, path if plain == path else plain.rpartition("/")[0] or ".")


def targets(survey: Survey, tool: Tool, folder: str, argv: Argv) -> Argv:
    """Its targets, with any path that follows an option which the catalogue does not know."""
    line = commandline.split(tool, argv)
    doubtful = [
        word
        for before, word in pairwise(("", *line.options))
        if not word.startswith("-") and before not in tool.valued and survey.exists(stem(folder, word))
    ]
    return (*doubtful, *line.targets)


def choices(tool: Tool, argv: Argv) -> Argv:
    """The settings files and packages that its options choose."""
    words = [piece for word in argv for piece in (word.split("=", 1) if word.startswith("-") else [word])]
    choosing = {*_CHOOSING.split()} - ({*tool.switches, *tool.dropped} - {*tool.valued})
    chosen = (globs.join(".", value) for option, value in pairwise(words) if option in choosing)
    return tuple(value for value in chosen if value not in (".", "tsconfig.json", "pyproject.toml"))


def names_absent_path(survey: Survey, tool: Tool, folder: str, argv: Argv) -> bool:
    """Whether it needs a path that only its CI job or its own environment has."""
    paths = (*commandline.split(tool, argv).targets, *choices(tool, argv))
    return any("/" in path and "//" not in path and not survey.exists(stem(folder, path)) for path in paths)


def expanded(survey: Survey, tool: Tool, folder: str, words: Argv, wildcards: Collection[str]) -> Argv:
    """The words as a shell would pass them. FILES stands for a list too long to spell out."""
    if tool.name in _EXPANDING:
        return words
    found: list[str] = []
    for word in words:
        paths = _matching(survey, folder, word) if word in wildcards and not word.startswith("-") else []
        found += (
            [FILES]
            if len(paths) > _MOST_TARGETS * 5
            else map(commandline.as_target, paths)
            if paths
            else [word]
        )
    return tuple(found)


def _matching(survey: Survey, folder: str, word: str) -> list[str]:
    if braces := re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", word):
        spelt = [braces[1] + each + braces[3] for each in braces[2].split(",")]
        return [path for each in spelt for path in _matching(survey, folder, each)]
    pattern = globs.join(folder, word).split("/")
    found = set()
    for path in survey.under(stem(folder, word)) or ([word] if survey.has(globs.join(folder, word)) else []):
        head = path.split("/") if "**" in pattern else path.split("/")[: len(pattern)]
        hidden = any(part.startswith(".") and part not in pattern for part in head) and "/." not in f"/{word}"
        if not hidden and matches(head, pattern):
            found.add(globs.relative("/".join(head), folder))
    return sorted(found)


def hook_files(survey: Survey, hook: Script, tool: Tool, folder: str) -> list[str] | None:
    """The sources in a folder that a hook's `files` and `exclude` let through; None if it has neither."""
    if not (hook.include or hook.exclude) or not tool.sources:
        return None
    wanted, unwanted = (
        list(filter(None, map(patterns.regex, each))) for each in (hook.include, hook.exclude)
    )
    if len(wanted) + len(unwanted) < len(hook.include) + len(hook.exclude):
        survey.complain(hook.file, f"the hook `{hook.name}` has a pattern that is not valid")
        return None
    return [
        path
        for path in code(survey, tool, folder)
        if all(each.search(path) for each in wanted) and not any(each.search(path) for each in unwanted)
    ]


def code(survey: Survey, tool: Tool, folder: str) -> list[str]:
    """Less the documents and settings that a tool can also read, but that its hook is not given."""
    if len(tool.sources) > 8:
        return survey.under(folder, *tool.sources)
    return [
        path for path in survey.under(folder, *tool.sources) if not path.endswith((".md", ".toml", ".typed"))
    ]


def hook_targets(survey: Survey, hook: Script, tool: Tool, folder: str) -> Argv | None:
    """Few targets that cover just the hook's files; None if it leaves none out, or if they are many."""
    chosen = hook_files(survey, hook, tool, folder)
    if chosen is None or len(chosen) == len(every := code(survey, tool, folder)):
        return None
    found = cover(folder, chosen, every)
    return found if len(found) <= _MOST_TARGETS else None


def beyond(survey: Survey, tool: Tool, folder: str, named: Argv) -> Argv:
    """Few targets for the code that these leave out."""
    places, every = {stem(folder, each) for each in named}, code(survey, tool, folder)
    return cover(folder, [path for path in every if places.isdisjoint((".", *globs.ancestors(path)))], every)


def cover(folder: str, chosen: Collection[str], every: Collection[str]) -> Argv:
    """The fewest folders and files, named from `folder`, that hold the chosen paths and none of the rest."""
    mixed = {
        above
        for parent in {globs.parent(path) for path in set(every) - set(chosen)}
        for above in globs.ancestors(parent)
    }
    highest = set()
    for place in {path if (parent := globs.parent(path)) in mixed else parent for path in chosen}:
        inside = (above for above in reversed(globs.ancestors(place)) if globs.is_under(above, folder))
        highest.add(next(above for above in inside if above not in mixed))
    return tuple(sorted(globs.relative(place, folder) for place in highest))


def distinct(survey: Survey, tool: Tool, folder: str, runs: Sequence[Argv]) -> list[int]:
    """The indexes of the runs that no other covers. Of two that cover the same, the plainer stays."""
    named = [
        {globs.join(folder, each.removesuffix("...")) for each in targets(survey, tool, folder, run)}
        or {folder}
        for run in runs
    ]
    chosen = [choices(tool, run) for run in runs]

    def covers(outer: int, inner: int) -> bool:
        return chosen[outer] == chosen[inner] and not any(
            named[outer].isdisjoint((".", *globs.ancestors(path))) for path in named[inner]
        )

    kept: list[int] = []
    for index in sorted(range(len(runs)), key=lambda at: len(runs[at])):
        if not any(covers(other, index) for other in kept):
            kept = [*(other for other in kept if not covers(index, other)), index]
    return sorted(kept)


def is_repeated_by(
    survey: Survey,
    tool: Tool,
    folder: str,
    words: Argv,
    checks: Sequence[Check],
    files: Sequence[str] | None = None,
) -> bool:
    """Whether these checks cover a run of a tool: with the same settings, on its targets or these files."""
    argv = (*tool.command, *(word for word in words if word != FILES))

    def settings(dir: str, command: Argv) -> set[str]:
        chosen = {globs.join(dir, each) for each in choices(tool, command)}
        return {
            path for path in chosen if survey.exists(path) and not _is_found_anyway(survey, tool, dir, path)
        }

    def places(dir: str, command: Argv) -> list[str]:
        named = [
            each for each in targets(survey, tool, dir, command) if each[:1] != "!" and each != "{files}"
        ]
        return [stem(dir, each) for each in named] or [dir]

    alike = [each for each in checks if each.tool == tool.name]
    alike = [each for each in alike if settings(each.dir, each.argv) == settings(folder, argv)]
    covered = {
        place for each in alike for place in each.covers or each.limited_to or places(each.dir, each.argv)
    }
    wanted = places(folder, argv) if files is None else files
    return bool(alike) and all(not covered.isdisjoint((".", *globs.ancestors(path))) for path in wanted)


def _is_found_anyway(survey: Survey, tool: Tool, folder: str, path: str) -> bool:
    """Whether the tool reads this file of settings without being told to."""
    usual = [name for name in tool.configs if "*" not in name.rpartition(".")[0]]
    return path in survey.within(folder, *usual)


def label(survey: Survey, tool: Tool, folder: str, argv: Argv) -> str:
    """What tells this run of a tool from the others; empty for the one with its usual settings and reach."""
    named = [*choices(tool, argv), *targets(survey, tool, folder, argv)]
    said = parts(re.sub(r"(?<=\w)\.\w+$", "", named[0])) if named else []
    common = {*parts(tool.name), "tsconfig", "config"}
    return "-".join([part for part in said if part not in common] or said)


def reaches(survey: Survey, check: Check, folder: str) -> bool:
    """Whether a check of a folder above takes in this one, as far as its targets and exclusions tell."""
    if not check.tool:
        return False
    tool = tools.find(check.tool)
    named = targets(survey, tool, check.dir, check.argv)
    deep = [stem(check.dir, each) for each in named if "*" not in each or "**" in each]
    if named and not any(globs.is_under(folder, place) for place in deep):
        return False
    if any(
        re.match(r"--(extend-)?(exclude|ignore)(-pattern|-path|-glob)?(=|$)", word) for word in check.argv
    ):
        return False
    return not patterns.selecting(_exclusions(survey, check.dir, tool.configs))(
        globs.relative(globs.join(folder, "x"), check.dir)
    )


def is_left_to(survey: Survey, check: Check, others: Sequence[Check]) -> bool:
    """Whether all its targets are in the checks of projects below it: `mypy api/app` and api's `mypy app`."""
    if not check.tool or choices(tools.find(check.tool), check.argv):
        return False
    tool = tools.find(check.tool)

    def places(each: Check) -> list[str]:
        return [stem(each.dir, target) for target in targets(survey, tool, each.dir, each.argv)]

    wanted = places(check)
    if not wanted or check.dir in wanted:
        return False
    inner = (each for each in others if each.dir != check.dir and globs.is_under(each.dir, check.dir))
    plain = (each for each in inner if not any("*" in word for word in each.argv))
    covered = {place for each in plain for place in places(each)}
    return all(not covered.isdisjoint(globs.ancestors(place)) for place in wanted)


@remembered
def _exclusions(survey: Survey, folder: str, configs: Argv) -> Argv:
    """Each pattern that these settings may exclude. One too many only leaves a check in place."""
    found: list[str] = []
    for path in survey.within(folder, *configs):
        if path.endswith("ignore"):
            found += [] if path.endswith(".gitignore") else survey.text(path).split("\n")
        else:
            lists = " ".join(re.findall(_EXCLUSIONS, survey.text(path)))
            found += re.findall(r"""["']([^"'\n]++)["']""", lists)
            found += re.findall(r'"!++([^"\n]++)"', survey.text(path))
    return tuple(each.removeprefix("./") for each in found if re.fullmatch(r"[\w*/.@-]*[\w*/]", each))
