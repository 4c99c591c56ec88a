"""Go modules. `./...` stops at a nested module, so each has its own checks, in a workspace too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect.ecosystem import Ecosystem, Found, Runtime
from greengate.detect.folder import Argv, Folder, reaches
from greengate.ecosystems.go import environment
from greengate.model import Check, Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_FRAMEWORKS = {
    "github.com/gin-gonic/gin": "Gin",
    "github.com/labstack/echo": "Echo",
    "github.com/gofiber/fiber": "Fiber",
    "github.com/go-chi/chi": "chi",
    "github.com/spf13/cobra": "Cobra",
    "google.golang.org/grpc": "gRPC",
    "gorm.io/gorm": "GORM",
    "github.com/stretchr/testify": "testify",
}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, text = folder.path("go.mod"), folder.text("go.mod")
    name = next((words[0] for words in _directives(text, "module")), None)
    # Where there is code, go's own error blocks the change that broke the file.
    if not (name or _sources(folder)):
        survey.complain(manifest, "it has no `module` line")
        return None

    version = next((words[0] for words in _directives(text, "go")), None)
    project = Project(
        dir,
        "go",
        name=name,
        depends_on=tuple(_local_modules(folder)),
        commands={
            "install": "go mod download",
            "lock": "go mod tidy",
            "test one": "go test ./<package> -run '^<name>$'",
        },
        facts={"stack": ("Go", *(label for key, label in _FRAMEWORKS.items() if _requires(text, key)))},
        runtimes={"go": f">={version}"} if version else {},
    )
    sources = _sources(folder)
    # A module that only pins the versions of tools has nothing to build.
    if all(name.endswith("tools.go") for name in sources):
        return Found(project)
    tested = any(path.endswith("_test.go") for path in sources)
    linted = survey.nearest(dir, ".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json")
    checks = [
        *folder.checks("go-build", manifest, revise=lambda _: None),
        *folder.checks("go-vet", manifest, revise=_whole),
        *folder.checks("golangci-lint", linted),
        *folder.checks("staticcheck", survey.nearest(dir, "staticcheck.conf")),
        *_gofmt(folder),
        *(folder.checks("go-test", manifest, revise=_whole) if tested else ()),
    ]
    return Found(project, tuple(checks))


def _gofmt(folder: Folder) -> list[Check]:
    # Unlike the go command, it goes into vendor/ and testdata/.
    targets = folder.cover(folder.find("*.go"), "*.go")

    def revise(argv: Argv) -> Argv:
        return ("gofmt", "-l", *(["-s"] if "-s" in argv else []), *targets)

    return folder.checks("gofmt", folder.path("go.mod"), targets=targets, revise=revise, per_file=True)


def _sources(folder: Folder) -> list[str]:
    """The module's own files, as the go command picks them."""
    modules = {globs.parent(path) for path in folder.find("go.mod")} - {"."}
    return [
        path
        for path in folder.find("*.go")
        if not re.search(r"(^|/)[_.]", path) and modules.isdisjoint(globs.ancestors(globs.parent(path)))
    ]


def _whole(argv: Argv) -> Argv | None:
    """The project's command if it covers the module, less what only CI's machine may support."""
    if "./..." not in argv or any(word.startswith(("-exec", "-vettool")) for word in argv):
        return None
    if re.search(r"-mod[ =]mod\b", " ".join(argv)):  # It rewrites go.mod.
        return None
    return tuple(word for word in argv if word.lstrip("-") != "race")


def _directives(text: str, keyword: str) -> Iterator[list[str]]:
    """The words of each line of this kind, whether it stands alone or in a block."""
    block = ""
    for line in text.split("\n"):
        words = line.partition("//")[0].replace('"', "").replace("(", " ( ").split()
        if words[1:] == ["("] or words == [")"]:
            block = words[0].strip(")")
        elif words and (block or words[0]) == keyword and (rest := words if block else words[1:]):
            yield rest


def _requires(text: str, module: str) -> bool:
    return any(
        module in line and "indirect" not in line and "module " not in line for line in text.split("\n")
    )


def _local_modules(folder: Folder) -> Iterator[str]:
    survey = folder.survey
    for words in _directives(folder.text("go.mod"), "replace"):
        if words[-1].startswith(".") and survey.is_folder(folder.path(words[-1])):
            yield folder.path(words[-1])
    if work := survey.nearest(folder.dir, "go.work"):
        used = [globs.join(globs.parent(work), words[0]) for words in _directives(survey.text(work), "use")]
        # In a workspace a module can import any other without requiring it.
        yield from (each for each in used if folder.dir in used and survey.is_folder(each))


def declared(path: str, text: str) -> object:
    if not path.endswith("go.mod"):
        return None
    replaced = list(_directives(text, "replace"))
    return sorted(words[:2] for words in _directives(text, "require")), sorted(replaced)


ECOSYSTEM = Ecosystem(
    name="go",
    manifests=("go.mod",),
    detect=detect,
    runtimes={"go": Runtime(("version",))},
    replaces=lambda survey, outer, inner: inner.tool == "gofmt" and reaches(survey, outer, inner),
    lockfiles=("go.sum",),
    declared=declared,
    environment=environment.environment,
    probe=environment.probe,
    installed=environment.INSTALLED,
    caches=environment.CACHES,
    stamps=environment.STAMPS,
    audit=environment.audit,
    resolves_per_tree=True,
)
