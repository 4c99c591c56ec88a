"""Which of the changed statements run. Each gets a probe as its module is imported, so the rest cost nothing.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import ast
import builtins
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from .recorder import Recorder

_NAME = "_greengate_ran"


class LineProbes:
    def __init__(self, recorder: Recorder, lines: dict[str, list[int]]) -> None:
        """`lines` holds the first line of each statement to watch, by its file."""
        self._recorder, self._lines = recorder, lines
        self._ran: dict[tuple[str, int], bool] = {}
        self._compiled: list[CodeType] = []
        if not lines:
            return
        setattr(builtins, _NAME, self._ran)
        plain = SourceFileLoader.get_code

        def get_code(loader: Any, name: str) -> CodeType | None:
            path = recorder.own(loader.path) if type(loader) is SourceFileLoader else ""
            return self._compile(loader.path, path) if path in lines else plain(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[assignment]

    def _compile(self, file: str, path: str) -> CodeType:
        """The result is never written to `__pycache__`."""
        with open(file, "rb") as source:
            tree = ast.parse(source.read(), file)
        wanted = set(self._lines[path])
        for node in list(ast.walk(tree)):
            for field in ("body", "orelse", "finalbody"):
                block = getattr(node, field, None)
                if isinstance(block, list):
                    block[:] = [each for old in block for each in (*_probe(old, path, wanted), old)]
        self._compiled.append(compile(tree, file, "exec", dont_inherit=True))
        return self._compiled[-1]

    def result(self) -> dict[str, list[int] | None]:
        """The lines that ran; None for a file that was also loaded in some other way, or from a copy."""
        own, probed = self._recorder.own, set(map(id, self._compiled))
        unprobed = {own(code.co_filename) for code in self._recorder.executed if id(code) not in probed}
        imported = {own(code.co_filename) for code in self._compiled}
        found: dict[str, list[int] | None] = {}
        for path, lines in self._lines.items():
            name = "." + path[: -len(".py")].replace("/__init__", "").replace("/", ".")
            is_copied = path not in imported and any(name.endswith(f".{each}") for each in list(sys.modules))
            ran = [line for line in lines if (path, line) in self._ran]
            found[path] = None if path in unprobed or is_copied else ran
        return found


def _probe(statement: ast.stmt, path: str, wanted: set[int]) -> list[ast.stmt]:
    if statement.lineno not in wanted:
        return []
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    if is_docstring or getattr(statement, "module", None) == "__future__":  # These must stay first.
        return []
    probe = ast.parse(f"{_NAME}[{path!r}, {statement.lineno}] = True").body
    for node in ast.walk(probe[0]):
        ast.copy_location(node, statement)
    return probe
