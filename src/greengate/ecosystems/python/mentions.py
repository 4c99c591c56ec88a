"""The names that each part of a Python module mentions, and the shared state that each function writes."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterable, Iterator

from greengate.values import frozen

Function = ast.FunctionDef | ast.AsyncFunctionDef
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
#: Stands among a function's names if it looks names up that it does not spell out.
ANY_NAME = "*"
#: Decorators that neither run a function, keep its result, read its description nor register it.
_PLAIN_DECORATORS = {"staticmethod", "classmethod", "property", "setter", "deleter", "abstractmethod"} | {
    *("overload", "override", "final", "contextmanager", "asynccontextmanager", "wraps")
}
_LISTING = {"dir", "vars", "globals", "getmembers", "__subclasses__", "eval", "exec"}
_MUTATING = {"append", "add", "update", "setdefault", "extend", "insert", "register", "set"}


@frozen
class Mentions:
    """Of one function's body, or of one statement that runs at import."""

    #: A function's qualified name; empty for a statement.
    function: str
    names: frozenset[str]
    #: Those of the names that it does not just call, so that it may hand them to other code.
    passed: frozenset[str]
    #: For a statement: the names that it binds. None if it does more than that.
    binds: frozenset[str] | None = None
    is_import: bool = False
    #: For a statement: what it hands to a call, as in `fast = cache(slow)`.
    wrapped: frozenset[str] = frozenset()
    #: For a function that may keep a result from one test to the next: the names through which it is read.
    keeps: frozenset[str] | None = None
    #: The names on which what it keeps depends. None for all, where it may skip its work the second time.
    kept_from: frozenset[str] | None = None


def mentions_in(source: bytes) -> list[Mentions]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_in_block(ast.parse(source).body, "", frozenset()))
    except (SyntaxError, ValueError, RecursionError):
        words = frozenset(re.findall(r"\w+", source.decode(errors="replace")))
        return [Mentions("", words, words)]


def last_name(node: ast.AST) -> str:
    """`c` for `a.b.c`, `c(...)` and `c[...]`."""
    while isinstance(node, (ast.Call, ast.Subscript)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def is_plain(function: Function) -> bool:
    return set(map(last_name, function.decorator_list)) <= _PLAIN_DECORATORS


def is_for_typing(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING"


def own_nodes(function: Function) -> list[ast.AST]:
    return _nodes(function.body)


def _nodes(roots: Iterable[ast.AST]) -> list[ast.AST]:
    """All that lies below these, but for the bodies of functions."""
    found = list(roots)
    for node in found:
        if isinstance(node, FUNCTIONS):
            found += [*node.decorator_list, node.args, *filter(None, [node.returns])]
        elif not isinstance(node, (ast.Name, ast.Constant)):
            found += ast.iter_child_nodes(node)
    return found


def _in_block(block: Iterable[ast.AST], scope: str, owners: frozenset[str]) -> Iterator[Mentions]:
    for node in block:
        if isinstance(node, FUNCTIONS):
            defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
            header: list[ast.AST] = [*node.decorator_list, *defaults] if is_plain(node) else [node]
            if header:
                yield Mentions("", *_names(_nodes(header)), binds=frozenset({node.name}))
            yield from _in_function(node, scope)
        elif isinstance(node, ast.ClassDef):
            header = [*node.decorator_list, *node.bases, *node.keywords]
            yield Mentions("", *_names(_nodes(header)), binds=owners | {node.name})
            yield from _in_block(node.body, f"{scope}{node.name}.", owners | {node.name})
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                names = frozenset([*alias.name.split("."), *(getattr(node, "module", "") or "").split(".")])
                bound = frozenset(filter(None, [alias.asname]))
                yield Mentions("", names, frozenset(), binds=bound, is_import=True)
        elif isinstance(node, (ast.If, ast.Try, ast.ExceptHandler)):
            condition = [getattr(node, name) for name in ("test", "type") if getattr(node, name, None)]
            yield Mentions("", *_names(_nodes(condition)))
            is_skipped = is_for_typing(node) or any("__name__ == " in ast.unparse(each) for each in condition)
            for name in ("body", "handlers", "orelse", "finalbody")[is_skipped:]:
                yield from _in_block(getattr(node, name, ()), scope, owners)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            nodes = _nodes([node])
            targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
            is_binding = isinstance(node, (ast.Assign, ast.AnnAssign))
            is_binding = is_binding and all(isinstance(each, ast.Name) for each in targets)
            binds = owners | set(map(last_name, filter(None, targets))) if is_binding else None
            names, passed = _names(each for each in nodes if not (binds and each in targets))
            calls = (each for each in nodes if isinstance(each, ast.Call))
            handed = (each for call in calls for each in (*call.args, *(one.value for one in call.keywords)))
            yield Mentions("", names, passed, binds=binds, wrapped=frozenset(map(last_name, handed)))
            for each in nodes:
                if isinstance(each, FUNCTIONS):
                    yield from _in_function(each, scope)


def _in_function(
    function: Function, scope: str, enclosing: frozenset[str] = frozenset()
) -> Iterator[Mentions]:
    nodes = own_nodes(function)
    classes = (node for node in nodes if isinstance(node, ast.ClassDef))
    owners: dict[ast.AST, str] = {}
    for each_class in classes:  # The outer ones come first.
        owners |= dict.fromkeys(_nodes(each_class.body), f"{owners.get(each_class, '')}{each_class.name}.")
    keeps, kept_from = _kept_by(function, nodes)
    keeps = keeps and keeps - enclosing  # No other code can name the variables of a function around it.
    for node in nodes:
        if isinstance(node, FUNCTIONS):
            inner = f"{scope}{function.name}.<locals>.{owners.get(node, '')}"
            yield from _in_function(node, inner, enclosing | _variables(function, nodes))
    is_decorated = any(
        last_name(each) not in _PLAIN_DECORATORS and not ast.unparse(each).startswith(("pytest.", "mark."))
        for each in (() if "<locals>" in scope else function.decorator_list)
    )
    if is_decorated:
        keeps, kept_from = (keeps or frozenset()) | {function.name}, None
    has_docstring = ast.get_docstring(function, clean=False) is not None
    docstring = vars(function.body[0])["value"] if has_docstring else None
    names, passed = _names(each for each in nodes if each is not docstring)
    is_proxy = function.name in ("__getattr__", "__getattribute__")  # Its caller spells the name out.
    names -= {ANY_NAME} if is_proxy else set()
    yield Mentions(scope + function.name, names, passed, keeps=keeps, kept_from=kept_from)


def _names(nodes: Iterable[ast.AST]) -> tuple[frozenset[str], frozenset[str]]:
    """A parent comes before its children."""
    names: set[str] = set()
    passed: set[str] = set()
    called: set[ast.AST] = set()
    for node in nodes:
        if isinstance(node, (ast.Name, ast.Attribute)):
            name = node.id if isinstance(node, ast.Name) else node.attr
            (names if node in called else passed).add(name)
            if isinstance(node, ast.Attribute) and last_name(node.value) == "__dict__":
                names.update([ANY_NAME] if name in ("items", "values", "keys", "get") else [])
        elif isinstance(node, ast.Call):
            called.add(node.func)
            name = last_name(node.func)
            is_dynamic = name in ("getattr", "hasattr") and not isinstance(
                node.args[1:2] and node.args[1], ast.Constant
            )
            names.update([ANY_NAME] if is_dynamic or name in _LISTING else [])
        elif isinstance(node, (ast.Subscript, ast.For, ast.comprehension)):
            holder = node.value if isinstance(node, ast.Subscript) else node.iter
            names.update([ANY_NAME] if last_name(holder) == "__dict__" else [])
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and " " not in node.value:
            passed.update(re.findall(r"\w+", node.value))
        elif isinstance(node, ast.alias):
            passed.update(node.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            names.update((node.module or "").split("."))
    return frozenset(names | passed), frozenset(passed)


def _variables(function: Function, nodes: list[ast.AST]) -> set[str]:
    """Those that last for one call."""
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = zip(reversed(positional), reversed(arguments.defaults), strict=False)
    local = {each.arg for each in ast.walk(arguments) if isinstance(each, ast.arg)} - {"cls"}
    local -= {argument.arg for argument, value in defaults if isinstance(value, (ast.Dict, ast.List))}
    local |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    local |= {
        node.name
        for node in nodes
        if isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler)) and node.name
    }
    return local - {name for node in nodes if isinstance(node, ast.Global) for name in node.names}


def _kept_by(function: Function, nodes: list[ast.AST]) -> tuple[frozenset[str] | None, frozenset[str] | None]:
    """`keeps` and `kept_from`. The first is empty for an attribute that it fills on first use."""
    kept = {name for node in nodes if isinstance(node, (ast.Global, ast.Nonlocal)) for name in node.names}
    local = _variables(function, nodes)
    filled = set()
    for node in nodes:
        if isinstance(node, (ast.Subscript, ast.Attribute)) and isinstance(node.ctx, ast.Store):
            target: ast.AST = node
        elif (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Attribute)
            and node.func.attr in _MUTATING
        ):
            target = node.func.value
        else:
            continue
        root = _root(target)
        if isinstance(root, ast.Name) and root.id == "self":
            filled.update([last_name(target)] if target is node else [])
        elif isinstance(root, ast.Name) and root.id not in local:
            kept.add(last_name(target).replace("__dict__", root.id))
    if not kept and (not filled or function.name == "__init__"):
        return None, None
    returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    asked = [node.test for node in nodes if isinstance(node, (ast.If, ast.IfExp))]
    tried = [node.body[0] for node in nodes if isinstance(node, ast.Try) and _expects_a_miss(node)]
    read = _names(_nodes([*returned, *asked, *tried]))[0]
    if not kept:
        return frozenset() if filled & read else None, None
    local -= {"self", *(node.name for node in nodes if isinstance(node, ast.ExceptHandler))}
    is_lazy = kept & (read | _sources_of(local & read, nodes, local))
    return frozenset(kept), None if is_lazy else _sources_of(kept, nodes, local)


def _root(node: ast.AST) -> ast.AST:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node


def _expects_a_miss(node: ast.Try) -> bool:
    caught = _names(_nodes(each.type for each in node.handlers if each.type))[0]
    return bool(caught & {"KeyError", "LookupError", "AttributeError", "NameError"})


def _sources_of(state: set[str], nodes: list[ast.AST], local: set[str]) -> frozenset[str]:
    """The names that can flow into the state: through its statements, their conditions and local variables."""
    flows = []
    for node in nodes:
        if isinstance(node, (ast.If, ast.While, ast.For, ast.AsyncFor, ast.With, ast.AsyncWith, ast.Match)):
            head = [
                each
                for each in ast.iter_child_nodes(node)
                if not isinstance(each, (ast.stmt, ast.match_case))
            ]
            flows.append((_written(_nodes([node]), local), _names(_nodes(head))[0]))
        elif isinstance(node, ast.stmt) and not isinstance(node, ast.Try):
            within = list(ast.walk(node))
            flows.append((_written(within, local), _names(within)[0]))
    found = set(state)
    while more := {
        name for written, read in flows if written & found & (state | local) for name in read - found
    }:
        found |= more
    return frozenset(found)


def _written(nodes: list[ast.AST], local: set[str]) -> set[str]:
    """What they assign, define or add to, and each local variable in a call that is made for its effect."""
    found: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Expr):
            found |= _names(_nodes([node]))[0] & local
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            found |= {last_name(node), last_name(_root(node))}
        elif isinstance(node, FUNCTIONS):
            found.add(node.name)
        elif isinstance(node, ast.Call) and last_name(node) in _MUTATING:
            found |= _names(_nodes([node.func]))[0]
    return found
