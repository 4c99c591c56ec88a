"""The JUnit reports of Gradle, Maven and sbt, which name a test's class but not its file."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from greengate.model import Finding
from greengate.tools.parsers import build, junit
from greengate.tools.parsers.failures import failure, line_in
from greengate.tools.parsers.places import Places
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_SUFFIXES = ("java", "kt", "scala", "groovy")
#: Maven passes over a crash along with the failures that it is told to ignore.
_CRASH = (
    r"The forked VM terminated without properly saying goodbye|There was (?:an error|a timeout) in the fork"
)
#: All that sbt has to say when tests fail and nothing else does.
_ONLY_TESTS = r"sbt\.TestsFailedException"


def parse(output: Output) -> ParsedOutput:
    places = Places(output)
    parts = [_report(name, text, places) for name, text in output.reports.items() if name.endswith(".xml")]
    reading = ParsedOutput(
        tuple(dict.fromkeys(finding for part in parts for finding in part.findings)),
        tests_run=sum(part.tests_run or 0 for part in parts),
        skipped=tuple(name for part in parts for name in part.skipped),
    )
    text = output.printed
    if crash := re.search(_CRASH, text):
        findings = (*reading.findings, Finding("", "crash", crash[0]))
        return replace(reading, findings=findings, stopped="the JVM that ran the tests ended early")
    tasks = re.findall(r"(?m)^\[error\] \([^()\n]{1,200}\) (.*)", text)
    if output.exit_code == 0 or (reading.findings and tasks and all(re.match(_ONLY_TESTS, t) for t in tasks)):
        return reading
    return build.failed(output, reading.findings)


def _report(name: str, document: str, places: Places) -> ParsedOutput:
    def place(case: Element) -> junit.Place:
        owner = case.get("classname", "")
        trace = "".join(child.text or "" for child in case if child.tag in ("failure", "error"))
        path = _source(owner.partition("$")[0], trace, name, places)
        test = case.get("name", "").removesuffix("()")
        return path, line_in(path, trace), ".".join(filter(None, (owner.rpartition(".")[2], test)))

    def describe(where: junit.Place, problem: Element) -> Finding:
        kind = problem.get("type", "")
        text = (problem.get("message") or problem.text or "").strip().removeprefix(f"{kind}: ")
        # An object with no `toString` is shown by its hash, which differs from run to run.
        text = re.sub(r"(?<=\w)@[0-9a-f]{5,8}\b", "", text.partition("\n\tat ")[0])
        return failure(*where, text, kind.rpartition(".")[2])

    return junit.read([document], place, describe)


def _source(owner: str, trace: str, report: str, places: Places) -> str | None:
    """Of the files that may hold a class, the one in its package's folder and in the report's module."""
    package, _, simple = owner.rpartition(".")
    framed = re.findall(rf"{re.escape(owner)}[.$][^(\n]{{0,200}}\((\w+\.\w+):", trace)
    names = framed[:1] or [f"{simple}.{suffix}" for suffix in _SUFFIXES]

    def fit(path: str) -> tuple[bool, int]:
        module = path.partition("src/")[0]
        shared = len(module) if f"/{module}" in f"/{report}" else -1
        return path.rpartition("/")[0].endswith(package.replace(".", "/")), shared

    return max((path for name in names for path in places.named(name)), key=fit, default=None)
