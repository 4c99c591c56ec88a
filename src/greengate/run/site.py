"""Where a check runs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from pathlib import Path

from greengate.detect import leaks
from greengate.detect.ecosystem import Placement
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.run.bind import Binding
from greengate.values import frozen


@frozen
class Site:
    """The work tree, or a mirror that holds another tree."""

    root: Path
    tree: Tree
    #: For what tools keep from one run to the next.
    cache: Path
    #: For a mirror: the work tree and the environments that lead into it, each with its stand-in.
    moves: Mapping[Path, Path] = field(default_factory=dict)
    #: Variables that it sets for the check, with the catalogue's placeholders.
    variables: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def in_place(cls, repository: Repository, tree: Tree) -> Site:
        return cls(repository.root, tree, repository.cache_dir / "tools")

    def retarget(self, text: str) -> str:
        return leaks.retarget(text, self.moves) if self.moves else text

    def place(self, binding: Binding) -> Placement:
        variables = {name: self.retarget(value) for name, value in binding.variables.items()}
        variables |= self.variables
        variables["PWD"] = str(self.root / binding.check.dir)
        program = Path(self.retarget(binding.program[0])) if binding.program else self.root / "-"
        return Placement(self.root, binding.check.dir, program, variables, self.tree)
