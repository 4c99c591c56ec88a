"""`deno test`: its JUnit report, and from its text the modules that threw outside any test."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from greengate.ecosystems.deno.parsers import deno_check
from greengate.model import Finding
from greengate.tools.parsers import junit
from greengate.tools.parsers.diagnostics import number, report
from greengate.tools.parsers.failures import before_stack, failure, line_in
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_UNCAUGHT = r"(?m)^(\S.*) \(uncaught error\)\nerror: (?:\(in promise\) )?(.*)((?:\n.+)*+)"


def parse(output: Output) -> ParsedOutput:
    if "No test modules found" in output.stderr:
        return ParsedOutput(tests_run=0)
    if not (document := report(output)).strip():
        checked = deno_check.parse(replace(output, exit_code=output.exit_code or 1))
        return replace(checked, stopped="no test runs while the code does not pass its type check")
    places = Places(output)

    def place(case: Element) -> junit.Place:
        trace = "".join(case.itertext())
        # A test that a library declares, as `describe` does, has that library as its file.
        own = places.find(case.get("classname", ""))
        path = own or places.first(trace)[0]
        return path, line_in(path, trace) or (number(case.get("line")) if own else None), case.get("name")

    def describe(where: junit.Place, problem: Element) -> Finding:
        return failure(*where, before_stack(problem.get("message", "").removeprefix("Uncaught ")))

    reading = junit.read([document], place, describe)
    # A test fails with its steps, which are findings of their own.
    findings = [
        each for each in reading.findings if not re.search(r": \d+ test steps? failed$", each.message)
    ]
    unread = []
    for name, message, trace in re.findall(_UNCAUGHT, output.stdout):
        unread.append(path := output.locate(name))
        findings.append(failure(path, line_in(path, trace), None, message))
    stopped = f"{unread[0]} threw outside any test" if unread else None
    return explained(output, replace(reading, findings=tuple(findings), stopped=stopped))
