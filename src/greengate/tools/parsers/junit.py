"""JUnit XML, from a report or from stdout."""

from __future__ import annotations

from collections.abc import Callable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: A case's file, line and name. One with no name stands for a file that did not load.
Place = tuple[str | None, int | None, str | None]


def parse(output: Output) -> ParsedOutput:
    def place(case: Element) -> Place:
        path = case.get("file")
        name = ".".join(filter(None, (case.get("classname"), case.get("name"))))
        return path and output.locate(path), number(case.get("line")), name

    def describe(where: Place, problem: Element) -> Finding:
        text = (problem.get("message") or problem.text or "").strip()
        return failure(*where, text.partition("\n")[0], problem.get("type", ""), whole=text)

    documents = [text for text in (*output.reports.values(), output.stdout) if text.lstrip().startswith("<")]
    return explained(output, read(documents, place, describe)) if documents else trouble(output)


def read(
    documents: list[str], place: Callable[[Element], Place], describe: Callable[[Place, Element], Finding]
) -> ParsedOutput:
    findings: list[Finding] = []
    skipped, unread = [], []
    passed: list[tuple[str | None, str]] = []
    ran = 0
    for document in documents:
        for case in ElementTree.fromstring(document.lstrip()).iterfind(".//testcase[@name]"):
            problems = [child for child in case if child.tag in ("failure", "error")]
            path, _, name = where = place(case)
            if not problems and case.find("skipped") is None:
                ran += 1
                passed += [(path, name)] if name else []
                continue
            own = [describe(where, problem) for problem in problems]
            findings += own
            if name and problems:
                ran += not any(each.in_set_up for each in own)
            elif name:
                skipped.append(name)
            elif path and problems:
                unread.append(path)
    return ParsedOutput(
        tuple(findings), unread=tuple(unread), tests_run=ran, skipped=tuple(skipped), passed=tuple(passed)
    )
