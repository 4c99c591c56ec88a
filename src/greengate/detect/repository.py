"""From a repository's files to its profile."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from greengate import globs, tools
from greengate.detect import coverage, ecosystems, facts, hook_checks, not_run, usage
from greengate.detect.ecosystem import Found
from greengate.detect.folder import Folder
from greengate.detect.survey import Survey
from greengate.model import Check, Files, Grant, Kind, Profile, Project, Tier
from greengate.values import replace

#: In another letter case these are the names of scripts.
_ALSO_SCRIPTS = ("WORKSPACE", "Build.PL")


def detect(files: Files, ignore: tuple[str, ...] = ()) -> Profile:
    """A pure function of the paths listed and of the files that it reads."""
    survey = Survey(files, ignore)
    found = list(_projects(survey))
    _mind_letter_case(survey)
    projects = _with_dependencies([each.project for each in found])
    checks = [
        replace(check, ecosystem=check.ecosystem or each.project.ecosystem)
        for each in found
        for check in each.checks
    ]
    checks = _without_duplicates(survey, [*checks, *_borrowed(survey, projects, checks)])
    checks = _linked(_named(list(map(_as_its_tool_asks, checks))), projects)
    checks = hook_checks.with_hooks(survey, checks)
    about = facts.of_repository(survey)
    problems = survey.problems  # A file that is read only for the list below costs no check.
    listed, manual = not_run.find(survey, projects, checks), hook_checks.manual_checks(survey, checks)
    return Profile(tuple(projects), tuple(checks), problems, about, listed, manual)


def _projects(survey: Survey) -> Iterator[Found]:
    for ecosystem in ecosystems.every():
        folders = survey.folders_with(*ecosystem.manifests)
        if ecosystem.loose and "." not in folders and survey.find(".", *ecosystem.loose):
            folders.insert(0, ".")
        yield from filter(None, (ecosystem.detect(survey, folder) for folder in folders))


def _mind_letter_case(survey: Survey) -> None:
    """`cargo.toml` serves on Windows and macOS and nowhere else, so it is said and not passed over."""
    known = [name for ecosystem in ecosystems.every() for name in ecosystem.manifests]
    spelt = {name.lower(): name for name in known if name not in _ALSO_SCRIPTS}
    for path in survey.within(".", "*"):
        right = spelt.get(path.lower())
        if right and path not in known and not survey.has(right) and path in survey.find(".", path):
            survey.complain(path, f"its name should be spelt `{right}`")


def _with_dependencies(projects: Sequence[Project]) -> list[Project]:
    """The projects, each with all that it depends on. An ecosystem names only the direct ones."""
    direct = {(project.ecosystem, project.dir): project.depends_on for project in projects}

    def reached(project: Project) -> tuple[str, ...]:
        seen, pending = {project.dir}, [project.dir]
        while pending:
            fresh = set(direct.get((project.ecosystem, pending.pop()), ())) - seen
            seen |= fresh
            pending += fresh
        return tuple(sorted(seen - {project.dir}))

    return [replace(project, depends_on=reached(project)) for project in projects]


def _borrowed(survey: Survey, projects: Sequence[Project], checks: Sequence[Check]) -> Iterator[Check]:
    """Checks for another ecosystem's tools that a folder's tasks run, where no project there claims them."""
    near = {(project.ecosystem, above) for project in projects for above in globs.ancestors(project.dir)}
    claimed = {(check.tool, above) for check in checks for above in globs.ancestors(check.dir)}
    for folder in sorted({project.dir for project in projects}):
        for name in usage.scripted_tools(survey, folder):
            family = tools.family_of(name)
            if (family, folder) not in near and (name, folder) not in claimed:
                yield from (replace(check, ecosystem=family) for check in Folder(survey, folder).checks(name))


def _without_duplicates(survey: Survey, checks: Sequence[Check]) -> list[Check]:
    unique = list({(check.dir, check.argv): check for check in reversed(checks)}.values())[::-1]
    runs: dict[tuple[str, str | None], list[Check]] = {}
    for check in unique:
        runs.setdefault((check.dir, check.tool), []).append(check)
    served = {(check.dir, check.kind) for check in unique if check.ecosystem != "make"}
    served |= {(folder, Kind.BUILD) for folder, _ in served}

    def is_needless(check: Check) -> bool:
        if not check.tool:
            # `make test` beside a test run that we know is that run again, with worse output.
            known = check.kind in (Kind.TEST, Kind.BUILD) and (check.dir, check.kind) in served
            return check.ecosystem == "make" and known
        replaces = ecosystems.find(check.ecosystem or "").replaces
        outer = (
            each for above in globs.ancestors(check.dir)[1:] for each in runs.get((above, check.tool), ())
        )
        return any(replaces(survey, each, check) for each in outer)

    kept = [check for check in unique if not is_needless(check)]
    by_tool: dict[str | None, list[Check]] = {}
    for check in kept:
        by_tool.setdefault(check.tool, []).append(check)
    return [check for check in kept if not coverage.is_left_to(survey, check, by_tool[check.tool])]


def _as_its_tool_asks(check: Check) -> Check:
    if "{files}" in check.argv and not check.covers:
        check = replace(check, covers=(check.dir,))
    if check.tool and tools.find(check.tool).builds and check.kind not in (Kind.TEST, Kind.BUILD):
        return replace(check, extra_grants=(*check.extra_grants, Grant.BUILD))
    return check


def _named(checks: Sequence[Check]) -> list[Check]:
    """The checks by folder and tier, each with an id of its own."""
    named: dict[str, Check] = {}
    for check in sorted(checks, key=lambda each: (each.dir != ".", each.dir, list(Tier).index(each.tier))):
        prefix = "" if check.dir == "." else f"{check.dir}:"
        identity, count = prefix + check.id, 1
        while identity in named:
            count += 1
            identity = f"{prefix}{check.id}-{count}"
        named[identity] = replace(check, id=identity, after=tuple(prefix + name for name in check.after))
    return list(named.values())


def _linked(checks: Sequence[Check], projects: Sequence[Project]) -> list[Check]:
    """Each check with the folders that it reads; each build after the builds whose outputs it reads."""
    known: Mapping[tuple[str | None, str], Project] = {(each.ecosystem, each.dir): each for each in projects}
    builds = {(check.ecosystem, check.dir): check.id for check in checks if check.kind is Kind.BUILD}

    def linked(check: Check) -> Check:
        project = known.get((check.ecosystem, check.dir))
        if not project or check.per_file:
            return check
        outside = [folder for folder in project.depends_on if not globs.is_under(folder, check.dir)]
        used = (known.get((check.ecosystem, folder)) for folder in project.depends_on)
        before = [
            builds[key]
            for each in (used if check.kind is Kind.BUILD else ())
            if each and each.outputs and check.dir not in each.depends_on
            if (key := (check.ecosystem, each.dir)) in builds
        ]
        return replace(check, reads=tuple(sorted({*check.reads, *outside})), after=(*check.after, *before))

    return list(map(linked, checks))
