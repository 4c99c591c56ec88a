"""One version of a text file: its lines, its nesting, and which of it is code, comment or string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from greengate.review.languages import language_of

CODE, COMMENT, STRING = " ", "#", '"'
#: Lexers can be slow on very long lines, so they see only this much of each end of one.
_LINE_END = 1000
_MARKUP = (".jsx", ".tsx", ".vue", ".svelte", ".astro")


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.language = language_of(path, text)

    @cached_property
    def lines(self) -> list[str]:
        """Without the middle of very long ones."""
        lines = self.text.removesuffix("\n").split("\n") if self.text else []
        return [x if len(x) <= 2 * _LINE_END else x[:_LINE_END] + x[-_LINE_END:] for x in lines]

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else ""

    def roles(self, number: int) -> str:
        """`CODE`, `COMMENT` or `STRING` for each character of a line. The first call lexes the file."""
        return self._roles[number - 1]

    def comment_at(self, number: int, column: int) -> str | None:
        """What precedes this column (from 0) in its comment; None if it is in no comment."""
        before = self.roles(number)[: column + 1]
        if not before.endswith(COMMENT):
            return None
        return self.line(number)[len(before.rstrip(COMMENT)) : column]

    def enclosing(self, number: int) -> Iterator[int]:
        """The lines that open the blocks around this one, innermost first, going by indentation."""
        depth = indentation(self.line(number))
        for above in range(number - 1, 0, -1):
            if not depth:
                return
            line = self.line(above)
            if line.strip() and indentation(line) < depth and not re.match(r"\s*(?:[)\]#]|//|\{\s*$)", line):
                depth = indentation(line)
                yield above

    def block(self, number: int) -> range:
        """This line and those nested under it."""
        depth, end = indentation(self.line(number)), number + 1
        while end <= len(self.lines):
            line = self.line(end)
            if line.strip() and indentation(line) <= depth and not line.lstrip().startswith((")", "{")):
                break
            end += 1
        return range(number, end)

    @cached_property
    def _roles(self) -> list[str]:
        roles = _lex(self._lexable(), self.language)
        by_line, start = [], 0
        for line in self.lines:
            by_line.append(roles[start : start + len(line)].ljust(len(line)))
            start += len(line) + 1
        return by_line

    def _lexable(self) -> str:
        """The text at the same length, less the markup that would open a JavaScript string or regex."""
        text = "\n".join(self.lines) + "\n"
        if self.language == "typescript":
            text = re.sub(r"(?<=[A-Za-z])'(?=[a-z])", "_", text)
        if self.path.endswith(_MARKUP):
            text = re.sub(r"</(?=[\w.]*+>)|(?<=[\s}\"])/>", "  ", text)
        if self.path.endswith(_MARKUP[2:]):
            text = text.replace("<!--", "/*  ").replace("-->", " */")
        return text


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _lex(text: str, language: str | None) -> str:
    if language is None:
        return ""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Literal

    # Gleam has no lexer before pygments 2.19, and its comments and strings are Zig's.
    lexer = get_lexer_by_name("zig" if language == "gleam" else language)
    roles = [CODE] * len(text)
    tokens: Iterator[tuple[int, Any, str]] = lexer.get_tokens_unprocessed(text)
    for start, token, value in tokens:
        if token in Comment or (language == "php" and token is Literal.String.Doc):
            role = CODE if token in Comment.Preproc else COMMENT
        else:
            role = STRING if token in Literal.String else CODE
        roles[start : start + len(value)] = role * len(value)
    return "".join(roles)
