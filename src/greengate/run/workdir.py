"""A check's command and variables, moved to the folder that it runs in."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from greengate.detect import leaks
from greengate.detect.ecosystem import Workdir
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.run.bind import Binding


def in_place(
    binding: Binding, repository: Repository, tree: Tree, ours: Mapping[str, str] | None = None
) -> Workdir:
    return placed(binding, repository.root, tree, repository.cache_dir / "tools", {}, ours or {})


def placed(
    binding: Binding, root: Path, tree: Tree, cache: Path, moves: Mapping[Path, Path], ours: Mapping[str, str]
) -> Workdir:
    variables = {name: leaks.retarget(value, moves) for name, value in binding.variables.items()}
    variables |= {**ours, "PWD": str(root / binding.check.dir)}
    program = Path(leaks.retarget(binding.program[0], moves)) if binding.program else root / "-"
    return Workdir(root, binding.check.dir, program, variables, tree, cache, moves, ours)
