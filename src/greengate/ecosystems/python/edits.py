"""What an edit of a Python module changes: the bodies of functions, the meaning of names, or the module."""

from __future__ import annotations

import ast
import builtins
import symtable
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from greengate.ecosystems.python.mentions import (
    FUNCTIONS,
    Function,
    is_for_typing,
    is_plain,
    last_name,
    own_nodes,
)

#: Classes that do nothing with a subclass but make it.
_PLAIN_BASES = {*dir(builtins), "ABC", "Generic", "Protocol", "NamedTuple", "TypedDict"} | {
    *("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")
}
#: Calls that only make a value.
_PLAIN_CALLS = {"frozenset", "set", "tuple", "list", "dict", "object", "range", "compile", "getLogger"} | {
    *("TypeVar", "ParamSpec", "NewType", "Path", "Decimal", "timedelta", "namedtuple", "field", "auto")
}


@dataclass
class Edits:
    #: The qualified names of the functions that now run differently.
    bodies: set[str] = field(default_factory=set)
    #: Names that are new, gone or bound to something else; and those that matter in this module alone.
    names: set[str] = field(default_factory=set)
    local_names: set[str] = field(default_factory=set)
    #: Those of `names` that are variables of the module.
    constants: set[str] = field(default_factory=set)
    #: The functions whose docstring or annotations changed. Empty names stand for the module's docstring.
    described: set[str] = field(default_factory=set)
    #: For each import that is new in the file, and not of the standard library: the parts of its name.
    imports: list[set[str]] = field(default_factory=list)
    #: True if whatever uses the module may be affected, and if even what does not use it may be.
    module: bool = False
    process: bool = False


@dataclass
class _Part:
    """A statement that runs at import, without the bodies of its functions and classes."""

    owner: ast.ClassDef | None
    scope: str
    node: ast.stmt

    def __post_init__(self) -> None:
        self.key = (self.scope, ast.dump(self.node))


class _Module:
    def __init__(self, source: bytes) -> None:
        self._lines = source.splitlines(keepends=True)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        self.has_functions = False
        self.bodies: dict[str, list[object]] = {}
        self.descriptions: dict[str, list[object]] = {}
        self.statements = list(self._statements(tree.body, None, ""))

    def _statements(
        self, block: list[ast.stmt], owner: ast.ClassDef | None, scope: str
    ) -> Iterator[tuple[ast.ClassDef | None, str, ast.stmt, bytes]]:
        for node in block:
            if isinstance(node, ast.ClassDef):
                body, node.body = node.body, []
                yield owner, scope, node, b""
                yield from self._statements(body, node, f"{scope}{node.name}.")
            elif isinstance(node, FUNCTIONS):
                self.has_functions = True
                first = min(each.lineno for each in (node, *node.decorator_list))
                yield owner, scope, node, b"".join(self._lines[first - 1 : node.end_lineno])
            elif isinstance(node, ast.Import):
                yield from ((owner, scope, ast.Import([each]), b"") for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (
                    (owner, scope, ast.ImportFrom(node.module, [each], node.level), b"")
                    for each in node.names
                )
            elif not isinstance(node, ast.Pass) and not (is_for_typing(node) and not vars(node)["orelse"]):
                yield owner, scope, node, b""

    def functions(self) -> dict[tuple[str, str], list[bytes]]:
        """The text of each definition of each function that lies in no block."""
        found: dict[tuple[str, str], list[bytes]] = {}
        for _, scope, node, text in self.statements:
            if isinstance(node, FUNCTIONS):
                found.setdefault((scope, node.name), []).append(text)
        return found

    def parts(self, same: set[tuple[str, str]]) -> list[_Part]:
        """The functions in `same` have one text in both versions, and are not looked into."""
        found = []
        for owner, scope, node, _ in self.statements:
            if isinstance(node, FUNCTIONS) and (scope, node.name) in same:
                found.append(_Part(owner, scope, ast.Global([node.name])))  # It only keeps its place.
                continue
            if isinstance(node, FUNCTIONS) and is_plain(node):
                self._take_description(node, scope + node.name)
            self._take_bodies(node, scope)
            found.append(_Part(owner, scope, node))
        return found

    def _take_description(self, node: Function, name: str) -> None:
        text = ast.get_docstring(node, clean=False)
        node.body = node.body[text is not None :]
        arguments = [each for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        types = [each and ast.dump(each) for each in (node.returns, *(one.annotation for one in arguments))]
        self.descriptions.setdefault(name, []).append((text, types))
        node.returns = None
        for argument in arguments:
            argument.annotation = None

    def _take_bodies(self, node: ast.AST, scope: str) -> None:
        """What is left of a function is what can be seen without running it."""
        if isinstance(node, FUNCTIONS):
            name = scope + node.name
            yields = any(isinstance(each, (ast.Yield, ast.YieldFrom)) for each in own_nodes(node))
            for child in node.body:
                self._take_bodies(child, f"{name}.<locals>.")
            self.bodies.setdefault(name, []).append(list(map(ast.dump, node.body)))
            node.body = [ast.Expr(ast.Constant(f"{yields} {ast.get_docstring(node, clean=False)}"))]
        elif not isinstance(node, ast.expr):
            for inner in ast.iter_child_nodes(node):
                self._take_bodies(inner, f"{scope}{node.name}." if isinstance(node, ast.ClassDef) else scope)


def edits_between(old: bytes, new: bytes) -> Edits:
    try:
        before, after = _Module(old), _Module(new)
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(new, "", "exec")  # type: ignore[arg-type]
        theirs = before.functions()
        same = {name for name, texts in after.functions().items() if theirs.get(name) == texts}
        old_parts, new_parts = before.parts(same), after.parts(same)
    except (SyntaxError, ValueError, RecursionError):
        return Edits(module=True, process=True)
    found = Edits(bodies=_differing(before.bodies, after.bodies))
    shared = before.descriptions.keys() & after.descriptions.keys()
    found.described = _differing(before.descriptions, after.descriptions) & shared
    old_keys, new_keys = (Counter(part.key for part in parts) for parts in (old_parts, new_parts))
    kept = {key for key, count in old_keys.items() if new_keys[key] == count}
    orders = [[part.key for part in parts if part.key in kept] for parts in (old_parts, new_parts)]
    found.module = orders[0] != orders[1]
    for parts, others, source in ((old_parts, new_parts, old), (new_parts, old_parts, new)):
        for part in parts:
            if part.key in kept:
                continue
            if isinstance(part.node, (ast.Import, ast.ImportFrom)):
                _note_import(found, part.node, others, source, is_new=parts is new_parts)
            else:
                _note(found, part)
    # A module of settings is read by a library, whoever else names them.
    found.module |= bool(found.constants and old and not after.has_functions)
    return found


def _differing(old: dict[str, list[object]], new: dict[str, list[object]]) -> set[str]:
    return {name for name in {*old, *new} if old.get(name) != new.get(name)}


def _note(found: Edits, part: _Part) -> None:
    node, owner = part.node, part.owner
    if isinstance(node, FUNCTIONS):
        found.names.add(node.name)
        found.bodies.add(part.scope + node.name)
        is_called_unnamed = node.name.startswith(("__", "pytest_"))
        found.module |= not is_plain(node) or (is_called_unnamed and not owner)
        if owner and (is_called_unnamed or owner.bases or owner.keywords or owner.decorator_list):
            found.names.add(owner.name)
    elif isinstance(node, ast.ClassDef):
        found.names.update({node.name, *([owner.name] if owner else [])})
        found.module |= not _is_plain_class(node) or bool(owner and not _is_plain_class(owner))
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        found.described.add("")
        found.names.update([owner.name] if owner and not _is_plain_class(owner) else [])
    elif names := _assigned(node):
        calls = {last_name(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
        found.names.update({*names, *([owner.name] if owner else [])})
        found.constants.update(() if owner else names)
        is_read_unnamed = not _is_plain_class(owner) if owner else any(name[:2] == "__" for name in names)
        found.module |= is_read_unnamed or not calls <= _PLAIN_CALLS
    else:
        found.module = found.process = True


def _note_import(
    found: Edits, node: ast.Import | ast.ImportFrom, others: list[_Part], source: bytes, *, is_new: bool
) -> None:
    alias, module = node.names[0], _module_of(node)
    name = alias.asname or alias.name.partition(".")[0]
    (found.local_names if is_new else found.names).add(name)
    if name == "*" or module == "__future__":
        found.module = True
    elif module.partition(".")[0] not in sys.stdlib_module_names:
        # Importing a module runs it. One that is imported and never named is there for that alone.
        is_also_imported = any(_module_of(part.node) == module for part in others)
        found.module |= source.count(name.encode()) == 1 or not (is_new or is_also_imported)
        if is_new and not is_also_imported:
            found.imports.append({module.rpartition(".")[2], alias.name})
        found.names.add(name)


def _module_of(node: ast.stmt) -> str:
    if isinstance(node, ast.ImportFrom):
        return "." * node.level + (node.module or node.names[0].name)
    return node.names[0].name if isinstance(node, ast.Import) else ""


def _assigned(node: ast.stmt) -> list[str]:
    """The names that a statement binds, if it does nothing else."""
    targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
    names = [each.id for each in targets if isinstance(each, ast.Name)]
    return names if isinstance(node, (ast.Assign, ast.AnnAssign)) and len(names) == len(targets) else []


def _is_plain_class(node: ast.ClassDef) -> bool:
    decorators = set(map(last_name, node.decorator_list)) - {"dataclass", "final", "unique", "total_ordering"}
    return not decorators and not node.keywords and set(map(last_name, node.bases)) <= _PLAIN_BASES
