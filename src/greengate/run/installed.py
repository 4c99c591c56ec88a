"""A tree's own dependencies, installed in the cache."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from greengate import globs
from greengate.values import frozen


@frozen
class Installed:
    ecosystem: str
    key: str
    #: The checkout that they were installed in, and the folder of ours that holds it.
    root: Path
    slot: Path
    #: The files and folders that the install made there.
    made: tuple[str, ...]
    #: The user's folders of dependencies that these stand in for, whether they exist or not.
    replaced: tuple[str, ...]
    #: Set for a check; None removes a variable.
    variables: Mapping[str, str | None]

    def replaces(self, path: str) -> bool:
        return any(globs.is_under(path, folder) for folder in self.replaced)


def overlaid(variables: Mapping[str, str], changes: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in {**variables, **changes}.items() if value is not None}
