"""`large-file` and `debug-statement`: what is mostly committed by accident."""

from __future__ import annotations

from collections.abc import Iterator

from greengate import globs
from greengate.model import Files, Finding
from greengate.review.diff import Diff, finding, read
from greengate.review.markers import added_markers

_MIB = 1024 * 1024


def large_files(diff: Diff) -> Iterator[Finding]:
    for file in diff.files:
        if file.edit.old is None and file.size > _MIB and not _is_for_lfs(file.path, diff.change.candidate):
            message = (
                f"This new file takes {file.size / _MIB:.1f} MiB, and stays in every clone once it is committed. "
                "Have git ignore it, or track it with Git LFS."
            )
            yield finding("large-file", message, file.path)


def _is_for_lfs(path: str, files: Files) -> bool:
    """By the last line that sets its `filter`, in the nearest .gitattributes that has one."""
    from greengate.detect.patterns import selecting

    for folder in globs.ancestors(globs.parent(path)):
        for line in reversed(read(files, globs.join(folder, ".gitattributes")).lines):
            pattern, *attributes = line.split() or [""]
            setting = [each for each in attributes if each.lstrip("-!").partition("=")[0] == "filter"]
            # `git lfs track` writes a space in a name this way.
            if setting and selecting([pattern.replace("[[:space:]]", " ")])(globs.relative(path, folder)):
                return setting[-1] == "filter=lfs"
    return False


def debug_statements(diff: Diff) -> Iterator[Finding]:
    for hit in {(hit.file, hit.line): hit for hit in added_markers(diff, "DEBUG_STATEMENTS")}.values():
        yield hit.report("debug-statement", f"`{hit.name}` is for debugging. Remove it before you commit.")
