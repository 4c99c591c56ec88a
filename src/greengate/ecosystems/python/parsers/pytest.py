"""pytest's JUnit report, with what only its terminal output tells."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from xml.etree.ElementTree import Element

from greengate.ecosystems.python.parsers.tracebacks import (
    DEEPEST_MODULE,
    lacks_package,
    last_exception,
    other_exceptions,
)
from greengate.globs import ancestors, join
from greengate.model import Finding
from greengate.tools.parsers import junit
from greengate.tools.parsers.diagnostics import report, squash
from greengate.tools.parsers.failures import coverage_floors, failure, line_in, spanning
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_INTERRUPTED, _NO_TESTS = 2, 5


def parse(output: Output) -> ParsedOutput:
    if conftest := re.search(r"while loading conftest '(.+)'", output.stderr):
        return _unloadable(output, output.locate(conftest[1]))
    document = report(output)
    if not document or output.exit_code not in (0, 1, _INTERRUPTED, _NO_TESTS):
        return trouble(output)
    stated = re.findall(r"(?m)^rootdir: ([^,\n]+)", output.stdout)[:1]
    roots = [
        *("." if root == output.root else output.locate(root) for root in stated),
        *ancestors(output.dir),
    ]
    reading = junit.read([document], partial(_place, output, roots), _describe)
    reading = replace(reading, findings=tuple(_with_subtests(reading.findings, output.stdout)))
    if output.exit_code == _NO_TESTS:
        return reading
    floors = coverage_floors(output.stdout) if output.exit_code else []
    banner = re.search(r"(?m)^!{3,} (.+) !{3,}$", output.stdout)
    stopped = None
    if output.exit_code == _INTERRUPTED or (output.exit_code and banner and "stopping after" in banner[1]):
        stopped = f"pytest stopped early ({banner[1] if banner else 'interrupted'})"
    return explained(output, replace(reading, findings=(*reading.findings, *floors), stopped=stopped))


def _with_subtests(findings: Sequence[Finding], printed: str) -> Iterator[Finding]:
    """The report names no subtest. The headings of the failures do, in the same order."""
    labels: dict[str, list[str]] = {}
    for test, label in re.findall(r"(?m)^_+ ([\w.]+(?:\[.*?\])?)(?: ([\[(].*[\])]))? _+$", printed):
        labels.setdefault(test, []).append(re.sub(r" at 0x\w+", "", label))
    for each in findings:
        own = labels.get((each.test or "").replace("::", "."))
        if own and (label := own.pop(0)):
            name = f"{each.test} {label}"
            yield replace(each, test=name, message=name + each.message.removeprefix(each.test or ""))
        elif not re.fullmatch(r"contains \d+ failed subtests?", each.details):
            yield each


def _unloadable(output: Output, conftest: str) -> ParsedOutput:
    exception = last_exception(output.stderr)
    if lacks_package(output, exception):
        return ParsedOutput(trouble=exception, missing=True)
    finding = failure(conftest, line_in(conftest, output.stderr), None, exception)
    return ParsedOutput((finding,), stopped=f"{conftest} did not load, so no test ran", tests_run=0)


def _place(output: Output, roots: list[str], case: Element) -> junit.Place:
    """`classname` tells where a test was collected; `file`, where it was defined, which may be elsewhere."""
    name, owner, defined = case.attrib["name"], case.get("classname", ""), case.get("file", "")
    parts = (owner or name).split(".")
    module = defined.removesuffix(".py").replace("/", ".").split(".")
    guesses = [(defined, len(module))] if parts[: len(module)] == module else []
    guesses += [
        ("/".join(parts[:count]) + ".py", count) for count in range(min(len(parts), DEEPEST_MODULE), 0, -1)
    ]
    path, guess, count = next(
        (
            (join(root, guess), guess, count)
            for root in roots
            for guess, count in guesses
            if join(root, guess) in output.files.paths
        ),
        (join(roots[0], defined), defined, len(module)),
    )
    line = int(case.attrib["line"]) + 1 if guess == defined and "line" in case.attrib else None
    return path, line, "::".join([*parts[count:], name]) if owner else None


def _describe(where: junit.Place, problem: Element) -> Finding:
    path, line, test = where
    trace = problem.text or ""
    message = problem.get("message", "")
    if not test:
        return failure(path, line_in(path, trace), None, last_exception(trace) or message)
    if phase := re.fullmatch(r'(?s)failed on \w+ with "(.*?)"?', message):
        # A missing fixture is told by quoting the test, with the cause on a marked line.
        marked = re.findall(r"(?m)^E +(fixture .*)", trace)
        message = marked[0] if marked else phase[1]
    if doctest := re.search(r"(?ms)^(?:Expected|UNEXPECTED EXCEPTION).*?(?=\n\n|^Traceback|\Z)", message):
        message = squash(doctest[0]) if re.match(r"\d{3} |EXAMPLE LOCATION", message) else message
    first = message.strip().partition("\n")[0]
    rule = "AssertionError" if first.startswith("assert ") else ""
    # Its hints depend on how much was cut short.
    whole = re.sub(r"(?m)^\s*(?:Omitting \d+ identical|Use -v|\.\.\.Full output truncated).*", "", message)
    whole = "\n".join([whole, *other_exceptions(trace)])
    in_set_up = problem.get("message", "").startswith("failed on setup")
    return spanning(replace(failure(path, line, test, first, rule, whole), in_set_up=in_set_up), trace)
