"""The JUnit report of PHPUnit or Pest."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from greengate import globs
from greengate.model import Finding
from greengate.tools.parsers import junit
from greengate.tools.parsers.diagnostics import number, report
from greengate.tools.parsers.failures import failure, line_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    if not (document := report(output)).strip():
        return ParsedOutput(tests_run=0) if "No tests executed" in output.stdout else _fatal(output)

    def place(case: Element) -> junit.Place:
        # Pest puts the test's name after its file's.
        file = case.get("file", "").partition("::")[0]
        path = output.locate(file) if file else None
        owner = case.get("class", "").rpartition("\\")[2]
        name = ".".join(filter(None, (owner, case.get("name"))))
        return path, line_in(path, "".join(case.itertext())) or number(case.get("line")), name

    def describe(where: junit.Place, problem: Element) -> Finding:
        # The first line repeats the test's name, and the last ones are the trace.
        heading, _, rest = (problem.text or "").strip().partition("\n")
        said = re.sub(r"(?m)^(?:at )?\S.*\.php:\d+$", "", rest if "::" in heading else f"{heading}\n{rest}")
        return failure(*where, said, problem.get("type", "").rpartition("\\")[2])

    reading = junit.read([document], place, describe)
    # Its settings can stop it at the first failure, and no option undoes that.
    finished = re.search(r"\(100%\)|(?m:^ +Tests: (?!.*pending))", output.stdout)
    cut = reading.findings and not finished and _stops_early(output)
    return explained(output, replace(reading, stopped="its settings stop it at a failure" if cut else None))


def _fatal(output: Output) -> ParsedOutput:
    """PHP's fatal error ends the run before any report is written."""
    pattern = r"(?:Fatal|Parse) error: ++(?:Uncaught )?(.{1,1000}?) in (\S{1,1000}?)(?::| on line )(\d+)"
    error = re.search(pattern, f"{output.stderr}\n{output.stdout}")
    if not error or (path := output.locate(error[2])) not in output.files.paths:
        return trouble(output)
    return ParsedOutput(
        (failure(path, int(error[3]), None, error[1]),), stopped="a fatal error ended the run"
    )


def _stops_early(output: Output) -> bool:
    settings = filter(globs.named(("*phpunit*.xml", "*phpunit*.xml.dist")), output.files.paths)
    return any(re.search(rb"\bstopOn\w+\s*=\s*.true", output.files.read(path) or b"") for path in settings)
