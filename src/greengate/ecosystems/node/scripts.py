"""The scripts of a package.json, and the programs that run them in one package or in many."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from greengate import globs
from greengate.detect import patterns
from greengate.detect.script import Origin, Script, inline, kind_of
from greengate.detect.shell import UNKNOWN, Command, enter
from greengate.detect.sources.options import Options, read_options
from greengate.detect.survey import Survey, remembered
from greengate.ecosystems.node import workspaces

_FOLDER = "-C --dir --prefix --cwd"
_FILTER = "-F --filter --workspace --scope"
_VALUED = f"{_FOLDER} {_FILTER} --loglevel --reporter --workspace-concurrency"
_EVERY = "-r --recursive --workspaces -ws --ws --parallel"
#: The managers' own commands, which a script of the same name does not replace.
_BUILT_IN = "install i ci add remove up update upgrade publish pack link audit config dedupe version set dlx"
_NX_VALUED = "--exclude -p --projects --base --head -c --configuration --output-style"


def scripts(survey: Survey, folder: str) -> list[Script]:
    return list(_scripts(survey, folder).values())


@remembered
def _scripts(survey: Survey, folder: str) -> Mapping[str, Script]:
    path = globs.join(folder, "package.json")
    table = survey.load(path).table("scripts")
    bodies = {name: table.get(name) for name in table if isinstance(table.get(name), str)}
    for name in (name for name in table if name not in bodies and kind_of(name)):
        survey.complain(path, f"`scripts.{name}` should be a string")
    manager = workspaces.node_manager(survey, folder) if bodies else ""

    def around(name: str) -> tuple[str, ...]:
        return inline(["npm", "run", name], folder).lines if name in bodies else ()

    return {
        name: Script(
            name,
            folder,
            path,
            Origin.TASK,
            (*around(f"pre{name}"), body),
            launch=(manager, "run", name),
            afterwards=around(f"post{name}"),
        )
        for name, body in bodies.items()
    }


def follow(survey: Survey, command: Command) -> list[Script] | None:
    program, *words = command.words
    folder = command.dir
    if program in ("npm", "pnpm", "yarn", "bun", "nr"):
        return _manager(survey, folder, program, words)
    if program == "node" and words[:1] == ["--run"]:
        return _manager(survey, folder, "npm", ["run", *words[1:]])
    if program in ("run-s", "run-p", "npm-run-all", "npm-run-all2"):
        wanted = [name.split() for name in read_options(words, "--max-parallel").names if name.strip()]
        return [each.given(_own(rest)) for name, *rest in wanted for each in _matching(survey, folder, name)]
    if program in ("concurrently", "conc"):
        return _concurrently(survey, folder, words)
    if program in ("turbo", "lerna"):
        options = read_options(words, f"{_FILTER} --concurrency --cache-dir --log-order --output-logs")
        names = [name for name in options.names if name != "run"]
        return _across(survey, folder, names, options, options.rest) if "watch" not in names else None
    if program == "nx":
        # Tasks that Nx infers are found in each project, from its tools' own settings.
        inferred = {"lint", "test", "typecheck", "workspace-lint", "format:check"} & {
            *re.split("[ ,=]", " ".join(words))
        }
        return _nx(survey, folder, words) or (
            [] if inferred and survey.find(folder, "project.json") else None
        )
    if program in ("cross-env-shell", "dotenv") and words:
        return [inline(words[words.index("--") + 1 :], folder)] if "--" in words[:-1] else None
    return None


def _own(arguments: Sequence[str]) -> Sequence[str]:
    return arguments[1:] if arguments and arguments[0] == "--" else arguments


def _manager(survey: Survey, folder: str, program: str, words: list[str]) -> list[Script] | None:
    valued = f"{_VALUED} -w" if program == "npm" else _VALUED
    options = read_options(words, valued, most_names=1)
    given, verb = list(options.given), "".join(options.names)
    if program == "yarn" and verb == "workspace" and options.rest and not options.has(_FILTER):
        return _manager(survey, folder, program, ["--filter", *options.rest])
    if program == "yarn" and verb == "workspaces" and not options.has(_EVERY):
        rest = read_options(options.rest, "--include --exclude --from -j --jobs", most_names=1).rest
        return _manager(survey, folder, program, ["-r", *rest])
    if verb in ("run", "run-script", "exec", "x"):
        # npm takes options from anywhere before `--`; the others stop at the script's name.
        options = read_options(options.rest, valued, None if program == "npm" and "run" in verb else 1)
    elif not verb or verb in _BUILT_IN.split() or (program, verb) in (("bun", "test"), ("bun", "build")):
        return None
    elif program == "npm":
        if verb not in ("test", "t"):
            return None
        options = read_options(["test", *options.rest], valued)
    options = Options((*given, *options.given), options.names, options.rest)
    said = [*options.names, *_own(options.rest)]
    folder = enter(folder, options.value(_FOLDER, "."))
    if not said or folder == UNKNOWN:
        return None
    if program == "pnpm" and options.has("-w --workspace-root"):
        folder = workspaces.node_root(survey, folder)
    filtered = options.values(f"{_FILTER} -w" if program == "npm" else _FILTER)
    if verb in ("exec", "x"):
        return [inline(said, each) for each in (_chosen(survey, folder, filtered) if filtered else [folder])]
    if filtered or options.has(_EVERY):
        packages = _chosen(survey, folder, filtered)
        return [each.given(said[1:]) for place in packages for each in _matching(survey, place, said[0])]
    home = globs.parent(survey.nearest(folder, "package.json") or ".")
    if found := _matching(survey, home, said[0]):
        return [script.given(said[1:]) for script in found]
    if options.has("--if-present"):
        return []
    # With no such script, all but npm run the program of that name.
    return None if program == "npm" else [inline(said, folder)]


def _matching(survey: Survey, folder: str, pattern: str) -> list[Script]:
    """The script of a name, or those that `lint:*` or pnpm's `/^lint:/` select."""
    defined = _scripts(survey, folder)
    if pattern in defined:
        return [defined[pattern]]
    if len(pattern) > 2 and pattern[0] == pattern[-1] == "/":
        chosen = patterns.regex(pattern[1:-1])
        return [script for name, script in defined.items() if chosen and chosen.search(name)]
    return [
        script
        for name, script in defined.items()
        if patterns.fits(name, pattern) and ("**" in pattern or name.count(":") == pattern.count(":"))
    ]


def _chosen(survey: Survey, folder: str, filters: Sequence[str]) -> list[str]:
    """The workspace's packages that the filters name; all of them if a filter is more than a name."""
    root = workspaces.node_root(survey, folder)
    members = workspaces.node_members(survey, root)
    named = [
        member
        for member in members
        for wanted in filters
        if patterns.fits(survey.manifest(member, "package.json").text("name"), wanted)
        or patterns.fits(member, globs.join(root, wanted))
    ]
    return list(dict.fromkeys(named) or members)


def _across(
    survey: Survey, folder: str, names: Sequence[str], options: Options, arguments: Sequence[str] = ()
) -> list[Script] | None:
    """The packages' scripts of these names. With none, the runner has tasks of its own."""
    packages = _chosen(survey, folder, options.values(_FILTER))
    found = [_scripts(survey, package).get(name) for name in names for package in packages]
    return [script.given(arguments) for script in found if script] or None


def _concurrently(survey: Survey, folder: str, words: list[str]) -> list[Script]:
    found: list[Script] = []
    valued = "-n --names -c --prefix-colors -p --prefix -m --max-processes -s --success"
    for line in read_options(words, valued).names:
        if short := re.fullmatch(r"(?:npm|pnpm|yarn|bun):([^\s(]+)(?:\(!(.*)\))?", line):
            chosen = _matching(survey, folder, short[1].replace("*", "**"))
            found += [script for script in chosen if not short[2] or short[2] not in script.name]
        else:
            found.append(Script("", folder, "", Origin.INLINE, (line,)))
    return found


def _nx(survey: Survey, folder: str, words: list[str]) -> list[Script] | None:
    options = read_options(words, f"{_NX_VALUED} -t --target --targets")
    verb, *names = options.names or ("",)
    if verb in ("run-many", "affected"):
        targets = [name for value in options.values("-t --target --targets") for name in value.split(",")]
        return _across(survey, folder, [*targets, *names], options)
    if verb == "run" and names:
        return _across(survey, folder, [names[0].partition(":")[2]], options)
    return _across(survey, folder, [verb], options) if verb not in ("watch", "release") else None
