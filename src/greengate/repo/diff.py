"""The edits between two trees."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from greengate.errors import CannotJudgeError
from greengate.model import Edit, Hunk
from greengate.repo.git import Git, GitError
from greengate.repo.objects import Objects
from greengate.values import replace

#: The most that the changed lines of modified files may hold.
DIFF_LIMIT = 1024 * 1024 * 1024
#: A larger file is never held in memory, nor compared line by line.
LINE_BY_LINE_LIMIT = 8 * 1024 * 1024
#: The files over this size share that limit, the smallest first.
_SMALL = 1024 * 1024
#: Nor is a file with more separate edits than this.
_MOST_HUNKS = 250_000
# The histogram diff follows moved code best, but takes quadratic time on a long file with many edits.
_HISTOGRAM_LIMIT = 512 * 1024
# Renames are paired by similarity among this many files, which takes quadratic time; exact ones always.
_OPTIONS = ("-r", "-M", "-l3000", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
_HUNK = rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@"


def edits_between(objects: Objects, old_tree: str, new_tree: str) -> tuple[Edit, ...]:
    git = objects.git
    if old_tree == new_tree:
        return ()
    listed = dict(_raw(git.records("diff-tree", *_OPTIONS, "-z", "--raw", "--no-abbrev", old_tree, new_tree)))
    sizes = {
        edit: max(objects.size(blob) for path, blob in zip((edit.old, edit.new), blobs, strict=True) if path)
        for edit, blobs in listed.items()
        if edit.regular
    }
    large = _too_large(sizes)
    modified = [
        e for e, blobs in listed.items() if e.old and e.new and blobs[0] != blobs[1] and e not in large
    ]
    algorithm = "myers" if any(sizes.get(edit, 0) > _HISTOGRAM_LIMIT for edit in modified) else "histogram"
    left_out = [f":(exclude,literal){path}" for edit in large for path in {edit.old, edit.new} if path]
    hunks = _hunks(git, (old_tree, new_tree, "--", *left_out), algorithm) if modified else {}
    large.update(edit for edit in modified if len(hunks.get(listed[edit], ())) > _MOST_HUNKS)
    return tuple(
        replace(edit, is_large=True)
        if edit in large
        else Edit(edit.old, edit.new, hunks.get(blobs, ()), edit.regular)
        for edit, blobs in listed.items()
    )


def _too_large(sizes: Mapping[Edit, int]) -> set[Edit]:
    sharing = sorted((edit for edit in sizes if sizes[edit] > _SMALL), key=sizes.__getitem__)
    totals = accumulate(sizes[edit] for edit in sharing)
    return {edit for edit, total in zip(sharing, totals, strict=True) if total > LINE_BY_LINE_LIMIT}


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


def _hunks(git: Git, compared: Sequence[str], algorithm: str) -> dict[tuple[str, str], tuple[Hunk, ...]]:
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
    with git.start("diff-tree", *_OPTIONS, *shape, *compared) as process:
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
            elif line.startswith(b"@@") and len(current) <= _MOST_HUNKS and (match := re.match(_HUNK, line)):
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
