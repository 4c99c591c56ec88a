"""Running a check on one side's code with the other side's tests or settings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence

from greengate import globs
from greengate.baseline import wording
from greengate.baseline.lines import Base, LineMap
from greengate.baseline.runner import CheckRunner
from greengate.detect import manifest
from greengate.model import Edit, Files, Revision
from greengate.repo.tree import Tree
from greengate.review.languages import language_of, name_of
from greengate.text import decode
from greengate.values import frozen, replace

_DEFINED = (
    r"(?m)\b(?:def|function|func|fn|const|let|var|type|interface|struct|enum)\b[^=\n]*?\b{0}\b"
    r"|\bclass\s+{0}\b"
    r"|^\s*(?:self\.|this\.|export |async |static |readonly )*{0}\s*(?:[:(]|=(?!=))"
)
_DECLARED = r"\b(?:def|class|function|func|const|let|var|type)\s+(\w+)"
#: An import on several lines, or on one.
_IMPORT = (
    r"(?m)^[ \t]*+(?:(?:from \S+ )?import ?\([^)]*+\)|import [\w, ]*+\{[^}]*+\}"
    r"|(?:const|let|var) \{[^}]*+\} = require\("
    r"""|import\b|from\s+\S+\s+import\b|use\s|using\s|.*\brequire\(|.*\bfrom\s+["']).*"""
)
_IMPORT_WORDS = {"import", "from", "as", "require", "const", "let", "var", "type", "use", "using", "js", "ts"}


@frozen
class Refactoring:
    """What a change does to the code that its tests must follow."""

    #: The new name of each symbol and module.
    names: Mapping[str, str]
    #: The symbols that are now defined in another file.
    moved: frozenset[str]
    #: The words that an import may no longer find.
    taken_away: frozenset[str]


def on_mixture(runner: CheckRunner, tree: Tree, replaced: Mapping[str, str | bytes | None]) -> CheckRunner:
    """The same runner, for this tree with some of its files replaced."""
    context = runner.context
    mixed, base = context.repository.mixed(tree, replaced), context.bases[0]
    change = context.repository.change(mixed.id, context.candidate.tree)
    return replace(runner, base=Base(Revision(None, mixed.id), change, base.profile, base.began_ns))


def restored(edits: Sequence[Edit], base: Tree) -> dict[str, str | bytes | None]:
    """What undoes these edits."""
    undone: dict[str, str | bytes | None] = {edit.new: None for edit in edits if edit.new}
    return undone | {edit.old: base.entries[edit.old] for edit in edits if edit.old}


def changes_settings(runner: CheckRunner, edit: Edit) -> bool:
    """Whether it edits the tool's own settings. In a manifest that many tools share, only its own section counts."""
    inputs, tool, change = runner.inputs, runner.binding.tool, runner.context.bases[0].change
    paths = [path for path in (edit.old, edit.new) if path]
    if not (tool and any(inputs.is_config(path) and inputs.is_rule_file(path) for path in paths)):
        return any(path in runner.check.includes for path in paths) and not inputs.is_checked(edit.path)
    shared = globs.named(
        tuple(name for each in runner.binding.ecosystems for name in (*each.manifests, *each.lockfiles))
    )
    word = tool.name.partition("-")[0]
    if (
        not shared(edit.path)
        or word in name_of(edit.path)
        or not edit.path.endswith((".toml", ".json", ".cfg", ".ini"))
    ):
        return True
    return _sections(change.base, edit.old, word) != _sections(change.candidate, edit.new, word)


def _sections(files: Files, path: str | None, word: str) -> object:
    def within(table: object, depth: int) -> list[object]:
        items = table.items() if isinstance(table, dict) and depth else ()
        return [
            found
            for key, value in items
            for found in (
                [value] if word in str(key) and isinstance(value, dict) else within(value, depth - 1)
            )
        ]

    data = files.read(path) if path else None
    try:
        return within(manifest.parse(decode(data), manifest.format_of(path or "")), 2) if data else []
    except ValueError:
        return data


def refactoring_in(code: Sequence[Edit], lines: LineMap) -> Refactoring:
    words: set[str] = set()
    left: set[str] = set()
    arrived: set[str] = set()
    for edit in code:
        is_read = edit.hunks or language_of(edit.path)
        old, new = (lines.old_lines(edit.old), lines.new_lines(edit.new)) if is_read else ([], [])
        removed = "\n".join(old[at - 1] for hunk in edit.hunks for at in hunk.old)
        before, after = (set(re.findall(_DECLARED, "\n".join(text))) for text in (old, new))
        if edit.old != edit.new or re.search(r"\bexports?\b", removed):
            words.update(re.findall(r"\w+", f"{edit.old or ''} {removed}"))
        else:
            words |= set(re.findall(r"\w+", removed)) - after
        left |= before - after
        arrived |= after - before
    return Refactoring(_renamed_in(code, lines), frozenset(left & arrived), frozenset(words - _IMPORT_WORDS))


def as_refactored(edit: Edit, lines: LineMap, refactoring: Refactoring) -> str:
    """The base's version of a test file, with the change's renames, and with its paths to code that moved."""
    written, new = lines.old_lines(edit.old), lines.new_lines(edit.new)
    old = [wording.with_names(refactoring.names, line) for line in written]

    def unqualified(line: str) -> str:
        return re.sub(r"\b(?:\w++\.)++(\w+)", lambda it: it[1] if it[1] in refactoring.moved else it[0], line)

    for hunk in edit.hunks if refactoring.moved else ():
        spelt = {unqualified(new[at - 1]): new[at - 1] for at in hunk.new}
        for at in hunk.old:
            old[at - 1] = spelt.get(unqualified(old[at - 1]), old[at - 1])
    # Where the old imports still hold, new ones can only put something else in the code's place.
    if _words(written, _imports_in(written)) & refactoring.taken_away or old != list(written):
        _take_imports(edit, old, new)
    return "".join(f"{line}\n" for line in old)


def _take_imports(edit: Edit, old: list[str], new: Sequence[str]) -> None:
    old_imports, new_imports = _imports_in(old), _imports_in(new)
    added = {at for hunk in edit.hunks for at in hunk.new}
    # An old import inside one function does not serve the others.
    imported = _words(new, (at for at, first in new_imports.items() if at in added or first[:1].strip()))
    used = _words(old, (at for at in range(1, len(old) + 1) if at not in old_imports))
    for hunk in reversed(edit.hunks):
        before, after = [old[at - 1] for at in hunk.old], [new[at - 1] for at in hunk.new]
        are_imports = set(hunk.old) <= old_imports.keys() and set(hunk.new) <= new_imports.keys()
        # An import that is only added is taken where the old tests use it: some compilers refuse an unused one.
        if are_imports and _names_in(before) & used <= imported and (before or _names_in(after) & used):
            old[hunk.old.start - 1 : hunk.old.stop - 1] = after


def _imports_in(lines: Sequence[str]) -> dict[int, str]:
    """The lines that are blank or part of an import, each with the text of that import."""
    text = "\n".join(lines)
    found = {at: "" for at, line in enumerate(lines, 1) if not line.strip()}
    for each in re.finditer(_IMPORT, text):
        first = text.count("\n", 0, each.start()) + 1
        found |= dict.fromkeys(range(first, first + each[0].count("\n") + 1), each[0])
    return found


def _words(lines: Sequence[str], numbers: Iterable[int]) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(lines[at - 1] for at in numbers)))


def _names_in(lines: Iterable[str]) -> set[str]:
    """What imports bind, without the modules that they come from."""
    return set(re.findall(r"\w+", re.sub(r"""\bfrom\s+\S+|require\(.*""", "", "\n".join(lines))))


def _renamed_in(code: Sequence[Edit], lines: LineMap) -> dict[str, str]:
    """The symbols and modules that these edits define under a new name."""
    removed = "\n".join(
        lines.old_lines(edit.old)[at - 1] for edit in code for hunk in edit.hunks for at in hunk.old
    )
    names = {
        old: new
        for old, new in wording.renamed_symbols(lines).items()
        if re.search(_DEFINED.format(re.escape(old)), removed)
    }
    stems = ([posixpath.splitext(name_of(path or ""))[0] for path in (edit.old, edit.new)] for edit in code)
    return {old: new for old, new in stems if old and new and old != new and old.isidentifier()} | names
