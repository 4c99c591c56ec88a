"""What a project's manifests name outside the repository, such as a crate at `../shared`."""

from __future__ import annotations

import os
import re
from pathlib import Path

from greengate import globs
from greengate.model import Files
from greengate.run.bind import Binding
from greengate.text import decode

_UPWARD_PATH = r"(?<![\w./-])(?:\./)?(?:\.\./){1,16}[\w@][\w.@-]*"


def named_for(binding: Binding, files: Files, root: Path) -> list[str]:
    """The files and folders beside the repository or above it that the check may read, as paths from its root."""
    check = binding.check
    names = {name for ecosystem in binding.ecosystems for name in ecosystem.manifests}
    names = {name for name in names.union(binding.tool.configs if binding.tool else ()) if "*" not in name}
    folders = {*globs.ancestors(check.dir), *check.reads}
    texts = [(check.dir, check.command)]
    texts += [
        (folder, decode(files.read(globs.join(folder, name)) or b"")) for folder in folders for name in names
    ]
    paths = {
        globs.join(folder, path)
        for folder, text in texts
        if "../" in text
        for path in re.findall(_UPWARD_PATH, text)
    }
    places = {path: Path(os.path.normpath(root / path)) for path in paths if path.startswith("../")}
    return sorted(
        path
        for path, place in places.items()
        if place.exists()
        and not (root.is_relative_to(place.resolve()) or place.resolve().is_relative_to(root))
    )
