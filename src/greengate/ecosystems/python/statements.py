"""The statements of a Python module that a test could be expected to run."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Collection, Iterator

from greengate.ecosystems.python.mentions import FUNCTIONS, is_for_typing, last_name
from greengate.values import frozen

#: These compile a function from its bytecode, in which a probe would be an error.
_COMPILING = r"jit|script|compile|vectorize|kernel|cfunc|stencil"


@frozen
class Statement:
    line: int
    #: Its changed lines, less those of the statements within it.
    changed: tuple[int, ...]
    #: The qualified name of the function that runs it, or `<module>`.
    function: str


def changed_statements(source: bytes, lines: Collection[int]) -> list[Statement]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return []
    text = source.splitlines()

    def within(parent: ast.AST, function: str, scope: str) -> Iterator[Statement]:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, (ast.ExceptHandler, ast.match_case)):
                first = getattr(node, "pattern", node).lineno  # type: ignore[union-attr]
                if b"pragma: no cover" not in text[first - 1]:
                    yield from within(node, function, scope)
            if not isinstance(node, ast.stmt):
                continue
            last = node.end_lineno or node.lineno
            decorators = getattr(node, "decorator_list", [])
            first = min(each.lineno for each in (node, *decorators))
            if not any(line in lines for line in range(first, last + 1)):
                continue
            inner = getattr(node, "body", None) or [case.pattern for case in getattr(node, "cases", [])]
            own = range(first, (max(node.lineno, inner[0].lineno - 1) if inner else last) + 1)
            if _is_left_out(node) or any(b"pragma: no cover" in text[line - 1] for line in own):
                continue
            if (changed := tuple(line for line in own if line in lines)) and not _does_nothing(node):
                yield Statement(node.lineno, changed, function)
            if isinstance(node, FUNCTIONS):
                if not any(re.search(_COMPILING, last_name(each)) for each in decorators):
                    yield from within(node, scope + node.name, f"{scope}{node.name}.<locals>.")
            else:
                yield from within(
                    node, function, f"{scope}{node.name}." if isinstance(node, ast.ClassDef) else scope
                )

    return list(within(tree, "<module>", ""))


def _is_left_out(node: ast.stmt) -> bool:
    return is_for_typing(node) or (
        isinstance(node, ast.If) and "__name__ == '__main__'" in ast.unparse(node.test)
    )


def _does_nothing(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
    return is_constant or is_future or isinstance(node, (ast.Pass, ast.Global, ast.Nonlocal))
