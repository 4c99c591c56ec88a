"""Reading a file of any size in pieces, for the rules that only search it."""

from __future__ import annotations

import codecs
import json
from collections.abc import Iterator

from greengate.model import Files
from greengate.repo.tree import Tree
from greengate.text import is_binary

#: A larger text file is not searched, and the run says so.
SEARCH_LIMIT = 256 * 1024 * 1024
_PIECE = 4 * 1024 * 1024
#: Each piece repeats this much of the one before, so that whatever is no longer stands whole in one of them.
OVERLAP = 16 * 1024


def pieces(files: Files, path: str | None) -> Iterator[tuple[int, str]]:
    """Each piece of a text file with the number of its first line. A binary file has none."""
    assert isinstance(files, Tree)
    if not (path and files.is_file(path)) or files.size(path) > SEARCH_LIMIT:
        return
    with files.open(path) as stream:
        data = stream.read(_PIECE)
        decoder = codecs.getincrementaldecoder(json.detect_encoding(data))(errors="replace")
        line, text = 1, ""
        if is_binary(data):
            return
        while data:
            line += text.count("\n", 0, max(len(text) - OVERLAP, 0))
            text = text[-OVERLAP:] + decoder.decode(data)
            yield line, text
            data = stream.read(_PIECE)


def is_text_past_the_limit(tree: Tree, path: str) -> bool:
    if tree.size(path) <= SEARCH_LIMIT:
        return False
    with tree.open(path) as stream:
        return not is_binary(stream.read(OVERLAP))
