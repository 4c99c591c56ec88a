"""Finding the file that a compiler or a test means, from a path that starts somewhere else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate import globs
from greengate.tools.reading import Output

_POSITION = r"(?<![\w./+@-])([\w./+@-]{1,400}+)(?::|\(|, line |\", line |:line )(\d{1,9})"


class Places:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._by_name: dict[str, list[str]] = {}
        for path in output.files.paths:
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def find(self, printed: str) -> str | None:
        """The file at this path or, if it is relative to some build folder, the only one that ends so."""
        printed = printed.removeprefix("file://").replace("\\", "/")
        if (path := self._output.locate(printed)) in self._output.files.paths:
            return path
        tail = re.sub(r"^(?:\.\.?/)+", "/", printed)
        root = self._output.root
        # A path that climbs out of a build folder and down into the tree ends with the tree's own.
        fits = [
            path
            for path in self.named(tail.rpartition("/")[2])
            if f"{root}/{path}".endswith(tail if tail.startswith("/") else f"/{tail}")
        ]
        near = [path for path in fits if globs.is_under(path, self._output.dir)] or fits
        return near[0] if len(near) == 1 else None

    def positions(self, text: str) -> Iterator[tuple[str, int]]:
        """Each `path:line` in a message or a trace that lies in the tree."""
        for found in re.finditer(_POSITION, text.replace(f"{self._output.root}/", "/./")):
            name = found[1].removeprefix("//")
            known = name.removeprefix("/./") if name.startswith("/./") else None
            if path := known if known in self._output.files.paths else self.find(name):
                yield path, int(found[2])

    def first(self, text: str) -> tuple[str | None, int | None]:
        return next(self.positions(text), (None, None))
