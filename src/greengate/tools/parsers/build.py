"""The errors that compilers and build systems print, whichever build tool started them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number, squash
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import lacking, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_PATH = r"(?P<path>(?:file://)?(?:[A-Za-z]:)?[^:\s][^:]*?)"
_POSITION = r":(?P<line>\d+)(?::(?P<column>\d+))?"
_FORMS = (
    # GCC, Clang, javac, swiftc and Meson.
    rf"{_PATH}{_POSITION}: (?:fatal )?(?:error|ERROR): (?P<message>.+)",
    # Bazel, Kotlin and Scala 2.
    rf"(?:ERROR:|e:|\[error\]|\[ERROR\]) {_PATH}{_POSITION}:? (?P<message>.+)",
    # Maven.
    rf"\[ERROR\] {_PATH}: ?[\[(](?P<line>\d+)(?:, ?(?P<column>\d+))?[\])] (?P<message>.+)",
    # Scala 3, whose message follows the quoted source.
    rf"\[error\] -- (?P<message>[^:]+): {_PATH}{_POSITION}",
    # MSBuild and MSVC.
    rf"{_PATH}\((?P<line>\d++)(?:,(?P<column>\d++))?[\d,]*+\) ?: (?:fatal )?error (?P<rule>\w+): (?P<message>.+)",
    rf"CMake Error at {_PATH}{_POSITION}(?P<message> \(\w+\)):",
)
_LINKER = r"undefined reference to .+|multiple definition of [^;]+|undefined symbol: .+"
_LONGEST_LINE = 2000
STOPPED = "what depends on a failed step of the build is never compiled"


def parse(output: Output) -> ParsedOutput:
    return failed(output) if output.exit_code else ParsedOutput()


def failed(output: Output, tests: Sequence[Finding] = ()) -> ParsedOutput:
    """A run that a failed build cut short, with the tests that failed in the part that was built."""
    text = output.printed
    findings = () if lacking(text) else tuple(errors(output))
    return (
        ParsedOutput((*findings, *tests), stopped=STOPPED) if findings else trouble(output, _complaints(text))
    )


def errors(output: Output, forms: tuple[str, ...] = _FORMS) -> Iterator[Finding]:
    """Each once: build tools repeat them in a summary, and for each target framework."""
    places = Places(output)
    lines = [line.strip()[:_LONGEST_LINE] for line in output.printed.split("\n")]
    seen = set()
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        finding = _finding(line, forms, places)
        if finding and line.startswith("CMake Error"):
            finding = replace(finding, message=following or finding.message)
        if finding and finding not in seen:
            seen.add(finding)
            yield finding


def _finding(line: str, forms: tuple[str, ...], places: Places) -> Finding | None:
    for form in forms if ":" in line else ():
        if (found := re.match(form, line)) and (path := places.find(found["path"])):
            message = re.sub(r" \[(?=[^\[\]]*proj(?:::|\]))[^\[\]]++\]$", "", squash(found["message"]))
            rule = found.groupdict().get("rule") or "error"
            return Finding("", rule, message, path, number(found["line"]), number(found["column"]))
    linker = re.search(_LINKER, line)
    return linker and Finding("", "link", linker[0], *places.first(line))


def _complaints(text: str) -> str | None:
    """The lines that say what went wrong, in a log that is mostly progress."""
    if lacking(text):
        return None
    told = re.search(
        r"(?m)^(?:\* What went wrong:\n|\[ERROR\] |\[error\] |ERROR: |CMake Error|error: )", text
    )
    return text[told.start() :][:2000] if told else None
