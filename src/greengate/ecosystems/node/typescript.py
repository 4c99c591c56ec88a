"""What a tsconfig covers, and the projects that it refers to."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from greengate import globs
from greengate.detect.folder import Folder
from greengate.detect.manifest import Table
from greengate.detect.patterns import selecting
from greengate.detect.survey import Survey
from greengate.model import Check, Kind
from greengate.values import replace

_SOURCES = ("*.ts", "*.tsx", "*.mts", "*.cts", "*.vue")


def checks(folder: Folder, tool: str, evidence: str | None) -> Iterator[Check]:
    """The runs of tsc or vue-tsc. Only `--build` reads the projects that a tsconfig refers to."""
    survey = folder.survey
    if evidence and not folder.find(*_SOURCES) and "checkJs" not in folder.text("tsconfig.json"):
        evidence = None
    for check in folder.checks(tool, evidence):
        config = config_of(survey, check)
        building = bool({"-b", "--build"} & set(check.argv))
        if not survey.has(config):
            # It is generated, or tsc is given files.
            yield from [check] if len(check.argv) > 2 and not building else []
        elif not building and _has_inputs(survey.load(config)):
            yield check
        elif any(_references(survey, each) for each in _parts(survey, config)):
            # A project reads the declarations that building the others writes.
            argv = tuple(word for word in check.argv if word != "--noEmit")
            argv = argv if building else (tool, "--build", globs.relative(config, folder.dir))
            yield replace(check, id=f"{check.id}-build", kind=Kind.BUILD, argv=argv, tool=None)
            leaves = (each for each in _parts(survey, config) if not _references(survey, each))
            yield from (_alone(check, each) for each in leaves if _is_own(folder, each))
        else:
            yield from (_alone(check, each) for each in _parts(survey, config))


def _is_own(folder: Folder, config: str) -> bool:
    """False for the tsconfig of another package, which has its own checks."""
    manifest = folder.survey.nearest(globs.parent(config), "package.json", "project.json")
    return globs.parent(manifest or ".") == folder.dir


def config_of(survey: Survey, check: Check) -> str:
    words = [piece for word in check.argv for piece in word.split("=", 1)]
    options = ("-p", "--project", "-b", "--build")
    at = next((index for index, word in enumerate(words) if word in options), len(words))
    named = next((word for word in words[at:] if not word.startswith("-")), ".")
    return _file(survey, globs.join(check.dir, named))


def includes(survey: Survey, config: str, folder: str) -> bool:
    """Whether a tsconfig surely takes in all the TypeScript of a folder."""
    chain = {each: survey.load(each).lenient() for each in _extended(survey, config)}

    def listed(key: str) -> list[str] | None:
        """From the nearest tsconfig that has the key, as patterns from the root."""
        owner = next((each for each, settings in chain.items() if key in settings), None)
        if owner is None:
            return None
        paths = (globs.join(globs.parent(owner), each.replace("\\", "/")) for each in chain[owner].texts(key))
        return ["**" if path == "." else f"/{path}" for path in paths]

    included = listed("include")
    wanted = selecting(included or (["**"] if included is None and listed("files") is None else []))
    unwanted = selecting(listed("exclude") or ())
    return all(wanted(path) and not unwanted(path) for path in survey.find(folder, *_SOURCES))


def _extended(survey: Survey, config: str) -> Iterator[str]:
    """A tsconfig and those in the tree that it extends, each before those that it overrides."""
    pending, seen = [config], set()
    while pending:
        if (config := pending.pop()) not in seen:
            seen.add(config)
            yield config
            named = (each for each in survey.load(config).lenient().texts("extends") if each.startswith("."))
            pending += (
                globs.join(globs.parent(config), each.removesuffix(".json") + ".json") for each in named
            )


def _file(survey: Survey, path: str) -> str:
    return path if path.endswith(".json") or survey.has(path) else globs.join(path, "tsconfig.json")


def _references(survey: Survey, config: str) -> list[str]:
    named = (each.text("path") for each in survey.load(config).tables("references"))
    return [
        path for each in named if survey.has(path := _file(survey, globs.join(globs.parent(config), each)))
    ]


def _has_inputs(settings: Table) -> bool:
    return bool(settings.texts("include") or settings.texts("files")) or not {"files", "include"} & set(
        settings
    )


def _parts(survey: Survey, config: str) -> list[str]:
    """The tsconfigs with code of their own that building this one would build."""
    found = {config: None}
    pending = [config]
    while pending:
        fresh = [each for each in _references(survey, pending.pop()) if each not in found]
        found |= dict.fromkeys(fresh)
        pending += fresh
    return [each for each in found if _has_inputs(survey.load(each))]


def _alone(check: Check, config: str) -> Check:
    from greengate.detect.script import parts

    name = globs.relative(config, check.dir)
    label = [part for part in parts(name) if part not in ("tsconfig", "json")]
    argv = (check.argv[0], "--noEmit", *(("-p", name) if name != "tsconfig.json" else ()))
    return replace(check, id="-".join([check.argv[0], *label]), argv=argv)


def aliased(survey: Survey, folder: str, packages: Collection[str]) -> Iterator[str]:
    """The packages that `paths` and `references` lead to, in a folder's tsconfig or those it extends."""
    for config in _extended(survey, globs.join(folder, "tsconfig.json")):
        settings, base = survey.load(config).lenient(), globs.parent(config)
        options = settings.table("compilerOptions")
        paths = options.table("paths")
        start = globs.join(base, options.text("baseUrl"))
        places = [globs.join(start, each) for alias in paths for each in paths.texts(alias)]
        for place in (*places, *_references(survey, config)):
            yield from (above for above in globs.ancestors(place) if above in packages)
