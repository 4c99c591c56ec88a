"""The test cases that a source file defines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import chain, takewhile

from greengate.review.languages import is_named_as_test, is_test, patterns
from greengate.review.source import COMMENT, STRING, Source, indentation
from greengate.values import frozen, mutable

TITLE = r"""(?:"((?:[^"\\\n]|\\.){1,300}+)"|'((?:[^'\\\n]|\\.){1,300}+)'|`([^`\n]{1,300}+)`)"""
#: Another annotation or a comment, or a further line of one: a line that opens no body.
_BETWEEN = r"\n[ \t]*+(?>[@\[#/][^\n]{0,300}+|[^\n{}]{1,300}+(?=\n))"
#: From a test's annotation, over the others and the modifiers, to its name.
METHOD = (
    rf"\b(?:\]|\([^)\n]{{0,300}}+\)\]?)?(?:[^\n]{{0,300}}+(?:{_BETWEEN}){{0,30}}?)??\s{{1,80}}+"
    r"(?:[\w<>]++ ){1,4}(?:(\w++)|`([^`\n]++)`) ?[(<]"
)
JUNIT = (rf"@(?:Test|ParameterizedTest|RepeatedTest){METHOD}", r"public void (test\w++)\(\)")
IT = rf"[xf]?(?:it|test|specify|scenario|testWidgets|prop|property|testCase)[ (]\s{{0,40}}{TITLE}"
#: Lines of decorators that are read above a test.
_LONGEST_TABLE = 500


class Found(Enum):
    """Which files a language's tests are found in."""

    ANYWHERE = auto()
    BY_FILE_NAME = auto()
    BY_FILE_OR_FOLDER_NAME = auto()


@frozen
class TestSyntax:
    language: str
    #: Each pattern starts a line, after its indentation. Its last group is the test's name.
    definitions: tuple[str, ...]
    found: Found = Found.BY_FILE_OR_FOLDER_NAME


@mutable
class Case:
    name: str
    source: Source
    #: Where its definition starts, and the line of its name.
    line: int
    name_line: int

    @property
    def is_code(self) -> bool:
        """False in a string or a comment. It lexes the file."""
        role = self.source.roles(self.line)[self._column]
        # A Scala test may open with its title.
        return role != COMMENT and (role != STRING or self.source.language == "scala")

    @cached_property
    def lines(self) -> range:
        """With the decorators above it, which may hold its table of examples."""
        above = range(self.line - 1, max(self.line - _LONGEST_TABLE, 0), -1)
        start = min(takewhile(self._is_a_decorator, above), default=self.line)
        return range(start, max(self._end(line) for line in (self.line, self.name_line)))

    @property
    def _column(self) -> int:
        return indentation(self.source.line(self.line))

    def _end(self, line: int) -> int:
        """A string's own lines may stand further left than the test."""
        return self.source.block(line, lambda number: self.source.roles(number).startswith(STRING)).stop

    def _is_a_decorator(self, line: int) -> bool:
        """Or a further line of one."""
        if self.source.line(line).strip() in ("", "}", "})", "});", "end"):
            return False
        around = map(self.source.line, chain([line], self.source.enclosing(line)))
        opener = next((text for text in around if text[self._column : self._column + 1].strip()), "")
        return opener.startswith(("@", ")"), self._column) and not opener.endswith("}")


def cases_in(source: Source) -> list[Case]:
    """What reads as a test's definition, in order, without lexing: see `Case.is_code`."""
    for syntax in patterns(source.language, "TEST_SYNTAX"):
        collected = is_named_as_test if syntax.found is Found.BY_FILE_NAME else is_test
        if syntax.language == source.language and (syntax.found is Found.ANYWHERE or collected(source.path)):
            return list({case.name_line: case for case in _matches(source, syntax.definitions)}.values())
    return []


def _matches(source: Source, definitions: tuple[str, ...]) -> Iterator[Case]:
    text = "\n".join(source.lines)
    line, counted = 1, 0
    for match in re.finditer(rf"(?m)^[ \t]*+(?:{'|'.join(definitions)})", text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield Case(match[match.lastindex or 0], source, line, line + match[0].count("\n"))
