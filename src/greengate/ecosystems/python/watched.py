"""The files and folders whose times show any change of what `environment.py` finds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from greengate import globs
from greengate.ecosystems.python import managers
from greengate.ecosystems.python.environment import interpreter_of, sites


def paths(root: Path, dir: str, variables: Mapping[str, str], programs: Sequence[Path]) -> Iterator[Path]:
    prefixes = [python.parent.parent for each in programs if (python := interpreter_of(each.resolve()))]
    for folder in globs.ancestors(dir):
        yield from managers.stores(root / folder, variables)
        prefixes += managers.candidates(root / folder, variables)
    for prefix in prefixes:
        yield from (prefix, prefix / "lib")
        for site in sites(prefix):  # An install adds or removes a folder there.
            yield from (site, *site.glob("*.pth"))
