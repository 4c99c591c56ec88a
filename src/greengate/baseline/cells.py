"""A change to notebooks, seen as a change to the text of their cells."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from greengate import notebooks
from greengate.model import Change, Edit, Files, Finding, Hunk
from greengate.values import replace


class Cells:
    """Some notebooks of a tree, each as a plain file: its code, or else all of its text, cell after cell."""

    def __init__(self, files: Files, paths: Iterable[str | None], *, code_only: bool) -> None:
        #: For each file's lines, the notebook's. None stands for the mark that starts a cell.
        self.lines: dict[str, list[notebooks.Line | None]] = {}
        self._suffixes: dict[str, str] = {}
        for path in filter(None, paths):
            if files.size(path) <= notebooks.SIZE_LIMIT and (
                notebook := notebooks.read(files.read(path) or b"")
            ):
                self._suffixes[path] = notebook.suffix if code_only else ".txt"
                lines = self.lines[self.name_of(path)] = []
                cell = 0
                for line in notebook.lines:
                    if line.is_code or not code_only:
                        lines += [line] if line.cell == cell else [None, line]
                        cell = line.cell

    def name_of(self, path: str) -> str:
        """The notebook's name with its language's ending, by which the review picks a lexer."""
        return path + self._suffixes.get(path, "")

    @property
    def paths(self) -> Collection[str]:
        return self.lines

    def texts(self, name: str) -> list[str]:
        return [line.text if line else "# %%" for line in self.lines.get(name, ())]

    def read(self, path: str) -> bytes | None:
        text = "".join(f"{line}\n" for line in self.texts(path))
        return text.encode(errors="replace") if path in self.lines else None

    def size(self, path: str) -> int:
        return len(self.read(path) or b"")

    def into(self, finding: Finding) -> Finding:
        """A finding in a notebook, at its place in the plain file."""
        name, place = self.name_of(finding.path or ""), (finding.cell, finding.cell_line)
        numbered = enumerate(self.lines.get(name, ()), 1)
        number = next((at for at, line in numbered if line and (line.cell, line.in_cell) == place), None)
        return replace(finding, path=name, line=number, end_line=None, cell=None, cell_line=None)

    def out_of(self, finding: Finding) -> Finding:
        """A finding in the plain file, at its place in the notebook."""
        path = (finding.path or "").rpartition(".")[0]
        line = next(filter(None, self.lines.get(finding.path or "", [])[(finding.line or 1) - 1 :]), None)
        if line is None:
            return replace(finding, path=path, line=None, column=None)
        return replace(
            finding, path=path, line=line.in_file, column=None, cell=line.cell, cell_line=line.in_cell
        )


def cell_change(
    change: Change, unedited: Iterable[str | None] = (), *, code_only: bool = True
) -> tuple[Change, Cells, Cells]:
    """The change to the edited notebooks as plain files, with its base and its candidate."""
    edits = [edit for edit in change.edits if edit.regular and edit.path.endswith(notebooks.SUFFIX)]
    others = set(unedited)
    old = Cells(change.base, others | {edit.old for edit in edits}, code_only=code_only)
    new = Cells(change.candidate, others | {edit.new for edit in edits}, code_only=code_only)
    plain = []
    for edit in edits:
        before, after = edit.old and old.name_of(edit.old), edit.new and new.name_of(edit.new)
        if (after is None and before not in old.lines) or (after and after not in new.lines):
            continue
        before = before if before in old.lines else None
        steps = (
            SequenceMatcher(None, old.texts(before), new.texts(after)).get_opcodes()
            if before and after
            else ()
        )
        hunks = (
            Hunk(range(a + 1, b + 1), range(c + 1, d + 1)) for step, a, b, c, d in steps if step != "equal"
        )
        plain.append(Edit(before, after, tuple(hunks)))
    return Change(old, new, tuple(plain)), old, new
