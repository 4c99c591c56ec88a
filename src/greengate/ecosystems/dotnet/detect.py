""".NET. A solution is checked as a whole; a project that is in none, by itself."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks, markup
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_SOLUTIONS = ("*.slnx", "*.sln")
_PROJECTS = ("*.csproj", "*.fsproj", "*.vbproj")
_TESTS = r"Microsoft\.NET\.Test\.Sdk|<IsTestProject>true|MSTest|Include=\"(?i:xunit|nunit|tunit)"
_FRAMEWORKS = {
    "Microsoft.NET.Sdk.Web": "ASP.NET Core",
    "Components.WebAssembly": "Blazor",
    "<UseMaui>true": "MAUI",
    "<UseWPF>true": "WPF",
    "EntityFrameworkCore": "Entity Framework Core",
    "xunit": "xUnit",
    "NUnit": "NUnit",
    "MSTest": "MSTest",
}
_LANGUAGES = {"csproj": "C#", "fsproj": "F#", "vbproj": "Visual Basic"}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    own = [path for path in survey.within(dir, *_PROJECTS) if markup.load(survey, path) is not None]
    solutions = [path for path in survey.within(dir, *_SOLUTIONS) if _listed(survey, path)]
    solved = survey.remember(_listed, lambda: _in_solutions(survey))
    # The solution with the most projects; the others are mostly views of it.
    target = max(solutions, key=lambda path: len(_listed(survey, path)), default=None)
    target = target or next((path for path in own if path not in solved), None)
    members = _listed(survey, target) if target in solutions else own
    if not members:
        return None
    shared = survey.text(survey.nearest(dir, "Directory.Build.props"))
    text = "\n".join([shared, *map(survey.text, members)])
    settings = survey.load(survey.nearest(dir, "global.json"))
    version = settings.table("sdk").text("version")
    project = Project(
        dir,
        "dotnet",
        "nuget",
        depends_on=tuple({globs.parent(each): None for each in _references(survey, members)}),
        commands={
            "install": "dotnet restore",
            "lock": "dotnet restore --force-evaluate",
            "test one": "dotnet test --filter 'FullyQualifiedName~<name>'",
        },
        facts={
            "stack": (
                *sorted({_LANGUAGES[path.rpartition(".")[2]] for path in members}),
                *(label for sign, label in _FRAMEWORKS.items() if sign in text),
            ),
            "conventions": ("nullable reference types",) if "<Nullable>enable" in text else (),
        },
        runtimes={"dotnet": f">={version}"} if version else {},
    )
    if not target:
        return Found(project)
    tested = re.search(_TESTS, text) or any(re.search(r"Tests?\.\w+proj$", path) for path in members)
    runner = settings.table("test").text("runner")
    return Found(project, tuple(_checks(folder, target, members, runner if tested else None)))


def _checks(folder: Folder, target: str, members: list[str], runner: str | None) -> list[Check]:
    name = globs.relative(target, folder.dir)
    homes = (globs.relative(globs.parent(path), folder.dir) for path in members)
    writes = [f"{home}/{output}/" for home in homes for output in ("bin", "obj")]

    def check(verb: str, evidence: str, *options: str) -> Check:
        return folder.fixed_check(f"dotnet-{verb}", evidence, "dotnet", verb, name, *options, writes=writes)

    checks = [check("build", target)]
    if evidence := folder.runs("dotnet-format") or _style_settings(folder):
        checks.append(check("format", evidence, "--verify-no-changes"))
    if runner == "Microsoft.Testing.Platform":
        # It takes none of VSTest's options, and writes a report only with an extension.
        option = "--solution" if name.endswith((".sln", ".slnx")) else "--project"
        argv = ("dotnet", "test", option, name, "--no-restore")
        quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "TESTINGPLATFORM_TELEMETRY_OPTOUT": "1"}
        checks.append(replace(check("test", target), argv=argv, tool=None, env=quiet))
    elif runner is not None:
        checks.append(check("test", target))
    return checks


def _style_settings(folder: Folder) -> str | None:
    path = folder.survey.nearest(folder.dir, ".editorconfig")
    return path if re.search(r"(?m)^(?:csharp_|dotnet_style)", folder.survey.text(path)) else None


def _listed(survey: Survey, solution: str) -> list[str]:
    """The projects of a solution."""
    text = survey.text(solution)
    if solution.endswith(".slnx"):
        text = "" if markup.load(survey, solution) is None else text
    elif "Microsoft Visual Studio Solution File" not in text:
        survey.complain(solution, "it lacks the first line of a solution file")
    return _named_in(survey, solution, re.findall(r'"([^"\n]++)(?<=\.(?:cs|fs|vb)proj)"', text))


def _in_solutions(survey: Survey) -> set[str]:
    folders = survey.folders_with(*_SOLUTIONS)
    return {
        path for dir in folders for each in survey.within(dir, *_SOLUTIONS) for path in _listed(survey, each)
    }


def _references(survey: Survey, projects: list[str]) -> list[str]:
    pattern = r'<ProjectReference\s+Include="([^"]+)"'
    found = (
        each for path in projects for each in _named_in(survey, path, re.findall(pattern, survey.text(path)))
    )
    return [*projects, *found]


def _named_in(survey: Survey, file: str, names: list[str]) -> list[str]:
    paths = (globs.join(globs.parent(file), name.replace("\\", "/")) for name in names)
    return [path for path in paths if survey.has(path)]


def declared(path: str, text: str) -> object:
    if not path.endswith("proj"):
        return None
    references = markup.parse(text).iter("PackageReference")
    return sorted(
        [each.get("Include", ""), each.get("Version") or each.findtext("Version", "")] for each in references
    )


ECOSYSTEM = Ecosystem(
    name="dotnet",
    manifests=(*_SOLUTIONS, *_PROJECTS),
    detect=detect,
    lockfiles=("packages.lock.json",),
    declared=declared,
    caches=("bin", "obj", ".vs", "TestResults", "artifacts"),
    stamps=("*.user", "appsettings.*.json"),
    audit=leaks.manifest_audit(*_SOLUTIONS, *_PROJECTS, "*.props", "*.targets", local=("*.user", "*.props")),
    resolves_per_tree=True,
)
