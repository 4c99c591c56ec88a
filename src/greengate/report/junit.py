"""JUnit XML: a suite for each check, and a case for each finding."""

from __future__ import annotations

from collections import Counter, defaultdict
from xml.etree import ElementTree

from greengate.model import CheckStatus, Finding, Severity, Verdict
from greengate.report.entries import findings, located, message, remarks, text

_REMARKS = {"failed": "failure", "incomplete": "error", "unavailable": "error"}


def render(verdict: Verdict) -> str:
    cases: defaultdict[str, list[ElementTree.Element]] = defaultdict(list)
    for finding in findings(verdict):
        cases[finding.source].append(_case(finding, "failure"))
    for remark in remarks(verdict):
        cases[remark.source].append(_case(remark, _REMARKS.get(remark.rule, "")))
    # CI systems refuse a report with no case in it.
    green = [check.id for check in verdict.checks if check.status in (CheckStatus.PASSED, CheckStatus.KNOWN)]
    for name in green if green or cases else ["greengate"]:
        cases[name].append(ElementTree.Element("testcase", classname=text(name), name=text(name)))

    root = ElementTree.Element("testsuites", name="greengate")
    seconds = {check.id: check.seconds for check in verdict.checks}
    for name, members in cases.items():
        suite = ElementTree.SubElement(root, "testsuite", name=text(name), time=f"{seconds.get(name, 0):.3f}")
        suite.extend(members)
        _number_namesakes(members)
        _count(suite)
    _count(root)
    ElementTree.indent(root)
    # As a character reference, `#` reads back the same, and no runner sees a command in it.
    document = ElementTree.tostring(root, encoding="unicode").replace("##", "#&#35;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def _case(finding: Finding, when_an_error: str) -> ElementTree.Element:
    name = " ".join(filter(None, (finding.place, finding.test or finding.rule))) or finding.source
    case = ElementTree.Element("testcase", classname=text(finding.source), name=text(name))
    if finding.path:
        case.set("file", text(finding.path))
    # JUnit has no warnings. A skipped case is seen, and fails nothing.
    outcome = when_an_error if finding.severity is Severity.ERROR else "skipped"
    detail = ElementTree.SubElement(case, outcome, message=message(finding).partition("\n")[0])
    detail.text = f"{finding.severity}: {located(finding)}".replace("\n", "\n| ")
    return case


def _number_namesakes(cases: list[ElementTree.Element]) -> None:
    """GitLab shows only the first of the cases that share a name."""
    seen: Counter[str] = Counter()
    for case in cases:
        name = case.attrib["name"]
        seen[name] += 1
        if seen[name] > 1:
            case.set("name", f"{name} ({seen[name]})")


def _count(element: ElementTree.Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
