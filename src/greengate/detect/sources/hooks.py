"""The hooks of a `.pre-commit-config.yaml`, as the commands that they would run."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from greengate.detect.manifest import Table
from greengate.detect.script import Origin, Script
from greengate.detect.shell import FILES
from greengate.detect.survey import Survey

#: What a published hook runs, where that is not its id followed by the files.
_ENTRIES = {
    "ruff": f"ruff check --force-exclude {FILES}",
    "ruff-check": f"ruff check --force-exclude {FILES}",
    "ruff-format": f"ruff format --force-exclude {FILES}",
    "black-jupyter": f"black {FILES}",
    "isort": f"isort --filter-files {FILES}",
    "ty": "ty check",
    "pyrefly-check": "pyrefly check",
    "prettier": f"prettier --write --ignore-unknown {FILES}",
    "biome-check": f"biome check {FILES}",
    "biome-ci": f"biome check {FILES}",
    "biome-lint": f"biome lint {FILES}",
    "biome-format": f"biome format {FILES}",
    "golangci-lint": "golangci-lint run",
    "golangci-lint-full": "golangci-lint run",
    "go-fmt": f"gofmt -l {FILES}",
    "go-vet": "go vet ./...",
    "fmt": "cargo fmt",
    "cargo-fmt": "cargo fmt",
    "cargo-check": "cargo check",
    "clippy": "cargo clippy",
    "cargo-clippy": "cargo clippy",
    "shfmt-src": f"shfmt {FILES}",
    "buildifier-lint": f"buildifier {FILES}",
    "terraform_fmt": "terraform fmt",
    "terraform_validate": "terraform validate",
    "terraform_tflint": "tflint",
    "stylua-github": f"stylua {FILES}",
}


def scripts(survey: Survey, folder: str) -> Iterator[Script]:
    path = survey.first(folder, ".pre-commit-config.yaml", ".pre-commit-config.yml")
    settings = survey.load(path).lenient()
    for hook in (hook for repository in settings.tables("repos") for hook in repository.tables("hooks")):
        if path and hook.texts("stages") != ["manual"]:
            yield Script(
                hook.text("id"),
                folder,
                path,
                Origin.HOOK,
                (_line(hook),),
                include=tuple(filter(None, (settings.text("files"), hook.text("files")))),
                exclude=tuple(filter(None, (settings.text("exclude"), hook.text("exclude")))),
            )


def _line(hook: Table) -> str:
    name, arguments = hook.text("id"), hook.texts("args")
    entry = f"{hook.text('entry')} {FILES}" if "entry" in hook else _ENTRIES.get(name, f"{name} {FILES}")
    if name == "mypy" and "entry" not in hook and "args" not in hook:
        arguments = ["--ignore-missing-imports"]
    if name.startswith("terraform_"):
        # These hooks take options of their own, which wrap the tool's.
        arguments = [word.removeprefix("--args=") for word in arguments if word.startswith("--args=")]
    files = FILES if FILES in entry and hook.text("pass_filenames").lower() != "false" else ""
    return f"{entry.removesuffix(FILES).strip()} {shlex.join(arguments)} {files}"
