"""The test cases that a source file defines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, takewhile

from greengate.review.languages import is_named_as_test, is_test
from greengate.review.source import COMMENT, STRING, Source, indentation

_TITLE = r"""(?:"((?:[^"\\\n]|\\.){1,300}+)"|'((?:[^'\\\n]|\\.){1,300}+)'|`([^`\n]{1,300}+)`)"""
#: Another annotation or a comment, or a further line of one: a line that opens no body.
_BETWEEN = r"\n[ \t]*+(?>[@\[#/][^\n]{0,300}+|[^\n{}]{1,300}+(?=\n))"
#: From a test's annotation, over the others and the modifiers, to its name.
_METHOD = (
    rf"\b(?:\]|\([^)\n]{{0,300}}+\)\]?)?(?:[^\n]{{0,300}}+(?:{_BETWEEN}){{0,30}}?)??\s{{1,80}}+"
    r"(?:[\w<>]++ ){1,4}(?:(\w++)|`([^`\n]++)`) ?[(<]"
)
_TABLE = r"(?:\((?s:.){0,1500}?\)|`[^`]{0,1500}`)"
_JVM = (rf"@(?:Test|ParameterizedTest|RepeatedTest){_METHOD}", r"public void (test\w++)\(\)")
_IT = rf"[xf]?(?:it|test|specify|scenario|testWidgets|prop|property|testCase)[ (]\s{{0,40}}{_TITLE}"
#: Each pattern starts a line, after its indentation. Its last group is the test's name.
_DEFINITIONS = {
    "python": (r"(?:async )?def (test\w*+)",),
    "typescript": (
        r"(?:await )?(?:Deno\.|QUnit\.|t\.)?[xf]?(?:it|test|specify)"
        r"(?:\.(?!describe|step|use|before|after)\w++)*+"
        rf"(?:(?<!\bit)(?<!\btest){_TABLE})??\(\s{{0,40}}{_TITLE}(?!\))",
    ),
    "go": (r"func (?:\([^)\n]{1,80}\) )?((?:Test(?!Main\b)|Fuzz)\w*+)\(", rf"[XPF]?It\({_TITLE}"),
    "rust": (rf"#\[(?:\w++::)?(?:test|rstest){_METHOD}",),
    "ruby": (r"def (test_\w++)", _IT),
    "java": _JVM,
    "kotlin": (*_JVM, _IT),
    "groovy": (*_JVM, rf"def {_TITLE}\("),
    "scala": (*_JVM, _IT, rf"(?:it (?:should|must) )?{_TITLE} (?:in|ignore) \{{"),
    "csharp": (rf"\[(?:Fact|Theory|Test|TestMethod){_METHOD}",),
    "vbnet": (
        r"<(?:Fact|Theory|Test|TestMethod)\b(?:[^\n]{0,300}+\n[ \t]*+(?=<)){0,30}+[^\n]{0,300}>\s{1,80}+"
        r"(?:\w++ ){0,3}(?:Sub|Function) (\w++)",
    ),
    "fsharp": (r"\[<(?:Fact|Theory|Test)\b[^\n]{0,200}\s{1,80}let (?:``([^`\n]++)``|(\w++))", _IT),
    "swift": (rf"@Test{_METHOD}", r"func (test\w++)\(", _IT),
    "php": (r"(?:public )?function (test\w++)\(", rf"#\[Test{_METHOD}", _IT),
    "elixir": (_IT,),
    "erlang": (r"(\w+_test_?)\(\) ->",),
    "gleam": (r"pub fn (\w+_test)\(",),
    "dart": (_IT,),
    "cpp": (r"(?:TYPED_)?TEST(?:_[FP])?\(\w++, ?(?:DISABLED_)?(\w++)", rf"(?:TEST_CASE|SCENARIO)\({_TITLE}"),
    "meson": (rf"test\(\s{{0,40}}{_TITLE}",),
    "zig": (rf"test {_TITLE}",),
    "haskell": (rf"(?:[\[,] )?{_IT}",),
    "ocaml": (rf"(?:let%(?:expect_)?test(?:_unit)?|(?:\[ )?(?:Alcotest\.)?test_case) {_TITLE}",),
    "terraform": (rf"run {_TITLE}",),
    "bash": (rf"@test {_TITLE}",),
    "lua": (_IT,),
    "perl": (rf"subtest[ (]{_TITLE}",),
}
#: Their markers mean a test wherever they stand.
_ANYWHERE = frozenset({"rust", "zig", "ocaml", "erlang", "csharp", "vbnet", "java", "cpp", "meson"})
#: Lines of decorators that are read above a test.
_LONGEST_TABLE = 500
#: Their runners find tests by the file's name alone.
_BY_NAME = frozenset({"python", "go"})


@dataclass(frozen=True, eq=False)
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
    collected = is_named_as_test if source.language in _BY_NAME else is_test
    if source.language not in _DEFINITIONS or not (source.language in _ANYWHERE or collected(source.path)):
        return []
    return list({case.name_line: case for case in _matches(source, _DEFINITIONS[source.language])}.values())


def _matches(source: Source, patterns: tuple[str, ...]) -> Iterator[Case]:
    text = "\n".join(source.lines)
    line, counted = 1, 0
    for match in re.finditer(rf"(?m)^[ \t]*+(?:{'|'.join(patterns)})", text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield Case(match[match.lastindex or 0], source, line, line + match[0].count("\n"))
