"""Go resolves modules from each tree's own `go.mod`, and keys its build cache by content."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from greengate import globs, system
from greengate.detect import leaks
from greengate.detect.ecosystem import Environment

INSTALLED = ("vendor",)
CACHES = ("*.test", "coverage.out", "coverage.txt")
STAMPS = ("go.work", "go.work.sum")
_SETTINGS = ("GOFLAGS", "GOOS", "GOARCH", "GOEXPERIMENT", "GOWORK", "GOTOOLCHAIN", "GODEBUG", "CGO_")

audit = leaks.manifest_audit("go.mod", "go.work")


def environment(root: Path, _dir: str, variables: Mapping[str, str]) -> Environment:
    # gofmt and golangci-lint follow the toolchain, which their own identity does not show.
    go = system.which("go", variables.get("PATH", ""))
    return Environment(
        marker=f"{go and go.stat().st_size}\n{leaks.variables_marker(variables, _SETTINGS, root)}"
    )


def probe(root: Path, dir: str) -> tuple[str, ...] | None:
    """Only Go knows which of the required modules this system's build imports."""
    if any((root / folder / "vendor/modules.txt").is_file() for folder in globs.ancestors(dir)):
        return None
    return ("go", "list", "-mod=readonly", "-buildvcs=false", "-deps", "-test", "./...")
