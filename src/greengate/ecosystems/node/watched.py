"""The files and folders whose times show any change of what `environment.py` finds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from greengate import globs, system
from greengate.ecosystems.node.environment import RECEIPTS, generated


def paths(root: Path, dir: str, variables: Mapping[str, str], _programs: Sequence[Path]) -> Iterator[Path]:
    yield from filter(None, [system.which("node", variables.get("PATH", ""))])
    for folder in globs.ancestors(dir):
        install = root / folder / "node_modules"
        receipts = [install / name for name in RECEIPTS]
        yield from (root / folder / ".pnp.cjs", install, *receipts, *install.glob("@*"))
        clients = generated(install)
        yield from (
            *clients,
            *{file.parent for file in clients},
            *install.glob(".pnpm/@prisma+client*/node_modules"),
        )
        if not any(map(Path.is_file, receipts)):
            yield from (*install.glob("*/package.json"), *install.glob("@*/*/package.json"))
