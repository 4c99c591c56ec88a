"""One version of a text file: its lines, its nesting, and which of it is code, comment or string."""

from __future__ import annotations

import re
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from greengate.review.languages import language_of

CODE, COMMENT, STRING, UNREAD = " ", "#", '"', "?"
#: Lexers can be slow on very long lines, so they see only this much of each end of one.
_LINE_END = 1000
#: Lexers take quadratic time on text such as many unclosed comments. One is stopped once it has used this
#: many seconds of the processor, and so many more for each character read: some thirty times its usual need.
_PATIENCE, _PER_CHARACTER = 2.0, 100e-6
_MARKUP = (".jsx", ".tsx", ".vue", ".svelte", ".astro")


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.language = language_of(path, text)
        #: Whether its lexer ran, and was stopped.
        self.defeated_its_lexer = False

    @cached_property
    def lines(self) -> list[str]:
        """Without the middle of very long ones."""
        lines = self.text.removesuffix("\n").split("\n") if self.text else []
        return [line if len(line) <= 2 * _LINE_END else _ends(line) for line in lines]

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else ""

    def roles(self, number: int) -> str:
        """One of the four roles for each character of a line. The first call lexes the file."""
        return self._roles[number - 1]

    def comment_at(self, number: int, column: int) -> str | None:
        """What precedes this column (from 0) in its comment; None if it is in no comment."""
        before = self.roles(number)[: column + 1]
        if not before.endswith(COMMENT):
            return None
        return self.line(number)[len(before.rstrip(COMMENT)) : column]

    def without_comments(self, number: int) -> str:
        line, roles = self.line(number), self.roles(number)
        if COMMENT not in roles:
            return line
        return "".join(" " if role == COMMENT else each for each, role in zip(line, roles, strict=True))

    def enclosing(self, number: int) -> Iterator[int]:
        """The lines that open the blocks around this one, innermost first, going by indentation."""
        while number := self._openers.get(number, 0):
            yield number

    def block(self, number: int, continues: Callable[[int], bool] = lambda _number: False) -> range:
        """This line and those nested under it, which may include a line that `continues` vouches for."""
        depth, end = indentation(self.line(number)), number + 1
        while end <= len(self.lines):
            line = self.line(end)
            is_beside = (
                line.strip() and indentation(line) <= depth and not line.lstrip().startswith((")", "{"))
            )
            if is_beside and not continues(end):
                break
            end += 1
        return range(number, end)

    @cached_property
    def _openers(self) -> dict[int, int]:
        """For each nested line, the one that opens its block."""
        openers = {}
        depths: list[int] = []
        numbers: list[int] = []
        for number, line in enumerate(self.lines, 1):
            outside = bisect_left(depths, indentation(line))
            if outside:
                openers[number] = numbers[outside - 1]
            if line.strip() not in ("", "{") and not line.lstrip().startswith((")", "]", "#", "//")):
                depths[outside:], numbers[outside:] = [indentation(line)], [number]
        return openers

    @cached_property
    def _roles(self) -> list[str]:
        roles = _lex(self._lexable(), self.language)
        self.defeated_its_lexer = roles.endswith(UNREAD)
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


def _ends(line: str) -> str:
    """With a quote between them where the middle opens or closes a string."""
    middle = line[_LINE_END:-_LINE_END]
    quote = '"' if '"' in middle else "'"
    is_odd = (middle.count(quote) - middle.count("\\" + quote)) % 2
    return line[:_LINE_END] + quote * is_odd + line[-_LINE_END:]


def _lex(text: str, language: str | None) -> str:
    if language is None:
        return ""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Literal

    # Gleam has no lexer before pygments 2.19, and its comments and strings are Zig's.
    lexer = get_lexer_by_name("zig" if language == "gleam" else language)
    roles = [CODE] * len(text)
    tokens: Iterator[tuple[int, Any, str]] = lexer.get_tokens_unprocessed(text)
    deadline = time.thread_time() + _PATIENCE
    for count, (start, token, value) in enumerate(tokens):
        if count % 16 == 0 and time.thread_time() > deadline + start * _PER_CHARACTER:
            return "".join(roles[:start]).ljust(len(text), UNREAD)
        if token in Comment or (language == "php" and token is Literal.String.Doc):
            role = CODE if token in Comment.Preproc else COMMENT
        else:
            role = STRING if token in Literal.String else CODE
        roles[start : start + len(value)] = role * len(value)
    return "".join(roles)
