"""The edits between two trees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from greengate.errors import CannotJudgeError
from greengate.model import Edit, Hunk
from greengate.repo.git import Git, GitError
from greengate.repo.objects import Objects

#: The most that the changed lines of modified files may hold.
DIFF_LIMIT = 1024 * 1024 * 1024
# The histogram diff follows moved code best, but takes quadratic time on a long file with many edits.
_HISTOGRAM_LIMIT = 512 * 1024
# Renames are paired by similarity among this many files, which takes quadratic time; exact ones always.
_OPTIONS = ("-r", "-M", "-l3000", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
_HUNK = rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@"


def edits_between(objects: Objects, old_tree: str, new_tree: str) -> tuple[Edit, ...]:
    git = objects.git
    if old_tree == new_tree:
        return ()
    listed = list(_raw(git.records("diff-tree", *_OPTIONS, "-z", "--raw", "--no-abbrev", old_tree, new_tree)))
    modified = [(edit, blobs) for edit, blobs in listed if edit.old and edit.new and blobs[0] != blobs[1]]
    large = any(edit.regular and len(objects.read(blobs[1])) > _HISTOGRAM_LIMIT for edit, blobs in modified)
    hunks = _hunks(git, old_tree, new_tree, "myers" if large else "histogram") if modified else {}
    return tuple(Edit(edit.old, edit.new, hunks.get(blobs, ()), edit.regular) for edit, blobs in listed)


def _raw(records: list[str]) -> Iterator[tuple[Edit, tuple[str, str]]]:
    fields = iter(records)
    for header in fields:
        old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
        old = next(fields)
        new = next(fields) if status.startswith("R") else old
        regular = (old_mode if status == "D" else new_mode).startswith("100")
        if status == "T":  # A link that became a file has no line in common with it.
            yield Edit(old, None, regular=old_mode.startswith("100")), (old_blob, "")
        edit = Edit(None if status in ("A", "T") else old, None if status == "D" else new, regular=regular)
        yield edit, (old_blob, new_blob)


def _hunks(git: Git, old_tree: str, new_tree: str, algorithm: str) -> dict[tuple[str, str], tuple[Hunk, ...]]:
    """Each pair of blobs' hunks. Keyed so, no quoted file name needs reading."""
    # --text: an attribute that calls a file binary must not hide its lines.
    shape = (
        "-p",
        "-U0",
        "--inter-hunk-context=0",
        f"--diff-algorithm={algorithm}",
        "--text",
        "--full-index",
        "--diff-filter=MR",
    )
    found: dict[tuple[str, str], list[Hunk]] = {}
    current: list[Hunk] = []
    size = 0
    with git.start("diff-tree", *_OPTIONS, *shape, old_tree, new_tree) as process:
        assert process.stdout
        assert process.stderr
        for line in process.stdout:
            size += len(line)
            if size > DIFF_LIMIT:
                process.kill()
                raise CannotJudgeError("The change's diff is over 1 GiB.", "Split it into smaller commits.")
            if line.startswith(b"index "):
                old, new = line.split()[1].decode().split("..")
                current = found[old, new] = []
            elif line.startswith(b"@@") and (match := re.match(_HUNK, line)):
                current.append(Hunk(_lines(match[1], match[2]), _lines(match[3], match[4])))
        said = process.stderr.read().decode(errors="replace").strip()
    if process.returncode:
        raise GitError("diff-tree", said)
    return {blobs: tuple(hunks) for blobs, hunks in found.items()}


def hunks_between(git: Git, old: bytes, new: bytes) -> tuple[Hunk, ...]:
    """For two texts that no tree holds."""
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "old"), Path(folder, "new")
        for file, data in zip(files, (old, new), strict=True):
            file.write_bytes(data)
        shape = ("--no-index", "--no-ext-diff", "--no-color", "--text", "-U0", "--inter-hunk-context=0")
        printed = git.attempt("diff", *shape, *map(str, files)).stdout
    found = re.findall(rb"(?m)^" + _HUNK, printed)
    return tuple(Hunk(_lines(each[0], each[1] or None), _lines(each[2], each[3] or None)) for each in found)


def _lines(start: bytes, count: bytes | None) -> range:
    length = 1 if count is None else int(count)
    first = int(start) + (length == 0)
    return range(first, first + length)
