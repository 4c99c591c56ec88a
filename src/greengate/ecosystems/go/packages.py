"""Where a Go module's packages are."""

from __future__ import annotations

import re

from greengate.globs import join, parent
from greengate.model import Files
from greengate.text import decode


def modules(files: Files) -> dict[str, str]:
    """Each module's path, by its folder."""
    manifests = (path for path in files.paths if path.rpartition("/")[2] == "go.mod")
    found = (
        (path, re.search(r'(?m)^module\s+"?([^\s"]+)', decode(files.read(path) or b""))) for path in manifests
    )
    return {parent(path): name[1] for path, name in found if name}


def folder_of(package: str, known: dict[str, str]) -> str | None:
    """The folder of an import path, if one of these modules holds it."""
    owners = [(name, folder) for folder, name in known.items() if f"{package}/".startswith(f"{name}/")]
    if not owners:
        return None
    name, folder = max(owners, key=lambda owner: len(owner[0]))
    return join(folder, package[len(name) + 1 :])
