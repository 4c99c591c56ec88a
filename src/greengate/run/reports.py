"""The reports that one run wrote. One that an earlier run left in the tree is never read."""

from __future__ import annotations

from pathlib import Path

from greengate import globs
from greengate.detect.ecosystem import Workdir
from greengate.repo.snapshot import Stamp, stamp
from greengate.run.bind import Binding


def reports_in(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def stamps(binding: Binding, workdir: Workdir) -> dict[Path, Stamp]:
    """The reports that now lie in the tree, for a tool that cannot be told to write them elsewhere."""
    patterns = binding.tool.collects if binding.tool else ()
    if not patterns:
        return {}
    parents = {globs.parent(path) for path in workdir.files.paths}
    folders = {above for parent in parents for above in globs.ancestors(parent)}
    own = sorted(workdir.root / folder for folder in folders if globs.is_under(folder, binding.check.dir))
    return {
        path: stamp(path) for folder in own for pattern in patterns for path in sorted(folder.glob(pattern))
    }


def written_since(earlier: dict[Path, Stamp], binding: Binding, workdir: Workdir) -> dict[str, Path]:
    """By their path from the root."""
    fresh = (path for path, now in stamps(binding, workdir).items() if now != earlier.get(path))
    return {path.relative_to(workdir.root).as_posix(): path for path in fresh}
