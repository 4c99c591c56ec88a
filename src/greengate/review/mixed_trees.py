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
from greengate.review.languages import name_of
from greengate.text import decode
from greengate.values import replace

_DEFINED = (
    r"(?m)\b(?:def|function|func|fn|const|let|var|type|interface|struct|enum)\b[^=\n]*?\b{0}\b"
    r"|\bclass\s+{0}\b"
    r"|^\s*(?:self\.|this\.|export |async |static |readonly )*{0}\s*(?:[:(]|=(?!=))"
)
_IMPORT = (
    r"""\s*(?:import\b|from\s+\S+\s+import\b|use\s|using\s|.*\brequire\(|.*\bfrom\s+["']"""
    r"""|(?:\w+ )?"[\w./-]+"$|$)"""
)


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


def as_refactored(edit: Edit, lines: LineMap, names: Mapping[str, str]) -> str:
    """The base's version of a test file, with the change's renames, and with its imports of code that moved."""
    old = [wording.with_names(names, line) for line in lines.old_lines(edit.old)]
    new = lines.new_lines(edit.new)
    added = {at for hunk in edit.hunks for at in hunk.new}
    # An old import inside one function does not serve the others.
    serving = (line for at, line in enumerate(new, 1) if at in added or not line[:1].isspace())
    imported = set(re.findall(r"\w+", "\n".join(line for line in serving if re.match(_IMPORT, line))))
    used = set(re.findall(r"\w+", "\n".join(line for line in old if not re.match(_IMPORT, line))))
    for hunk in reversed(edit.hunks):
        before, after = (
            old[hunk.old.start - 1 : hunk.old.stop - 1],
            new[hunk.new.start - 1 : hunk.new.stop - 1],
        )
        are_imports = all(re.match(_IMPORT, line) for line in (*before, *after))
        # An import that is only added is taken where the old tests use it: some compilers refuse an unused one.
        if are_imports and _names_in(before) & used <= imported and (before or _names_in(after) & used):
            old[hunk.old.start - 1 : hunk.old.stop - 1] = after
    return "".join(f"{line}\n" for line in old)


def _names_in(lines: Iterable[str]) -> set[str]:
    """What imports bind, without the modules that they come from."""
    return set(re.findall(r"\w+", re.sub(r"""\bfrom\s+\S+|require\(.*""", "", "\n".join(lines))))


def renamed_in(code: Iterable[Edit], lines: LineMap) -> dict[str, str]:
    """The symbols and modules that these edits define under a new name."""
    code = list(code)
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
