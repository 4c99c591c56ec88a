"""The text that `python -m unittest` prints on stderr."""

from __future__ import annotations

import re

from greengate.ecosystems.python.parsers.tracebacks import DEEPEST_MODULE, last_exception, other_exceptions
from greengate.globs import is_under
from greengate.model import Finding
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_HEADER = r"(?:ERROR|FAIL|UNEXPECTED SUCCESS): (\S+) \(([^)\n]*)\)(.*)"
#: Told like a test, in place of those that it kept from running.
_SET_UPS = ("setUpClass", "setUpModule")
_RULER = "-" * 70 + "\n"


def parse(output: Output) -> ParsedOutput:
    totals = list(re.finditer(rf"{_RULER}Ran (\d+) tests? in .*\n\n(.*)", output.stderr))
    if not totals:
        return trouble(output)
    total = totals[-1]
    blocks = output.stderr[: total.start()].split("=" * 70 + "\n")[1:]
    findings = tuple(
        _finding(output, header, block.partition(_RULER)[2])
        for block in blocks
        for header in re.finditer(rf"(?m)^{_HEADER}", block.partition(_RULER)[0])
    )
    unread = tuple(finding.path for finding in findings if finding.path and not finding.test)
    skipped = re.search(r"skipped=(\d+)", total[2])
    not_started = sum(each.in_set_up and not (each.test or "").endswith(_SET_UPS) for each in findings)
    ran = max(0, int(total[1]) - len(unread) - not_started - int(skipped[1] if skipped else 0))
    unreached = (each.path for each in findings if each.path and (each.test or "").endswith(_SET_UPS))
    reading = ParsedOutput(findings, unread=(*unread, *unreached), tests_run=ran)
    return reading if total[2].startswith("NO TESTS RAN") else explained(output, reading)


def _finding(output: Output, header: re.Match[str], trace: str) -> Finding:
    method, owner, parameters = header.groups()
    unloadable = "._FailedTest" in owner
    parts = (method if unloadable else owner.removesuffix(f".{method}")).split(".")
    frames = [
        (output.locate(path), int(line)) for path, line in re.findall(r'File "([^"\n]++)", line (\d+)', trace)
    ]
    nearby = [path for path, _ in frames if path in output.files.paths]
    path, classes = _module(nearby, parts) or _module(_sources(output), parts) or (None, parts)
    line = next((line for each, line in frames if each == path), None)
    test = None if unloadable else ".".join([*classes, method]) + parameters
    text = last_exception(trace) or "passed, though expected to fail"
    whole = trace[trace.rfind(text.partition("\n")[0]) :] if last_exception(trace) in trace else ""
    whole = "\n".join([whole or text, *other_exceptions(trace)])
    in_set_up = method in _SET_UPS or bool(re.search(r", in _?(?:setUp|asyncSetUp)\n", trace))
    return replace(failure(path, line, test, text, whole=whole), in_set_up=in_set_up)


def _sources(output: Output) -> list[str]:
    return [path for path in output.files.paths if path.endswith(".py") and is_under(path, output.dir)]


def _module(paths: list[str], parts: list[str]) -> tuple[str, list[str]] | None:
    """The file that a dotted name starts with, and the rest of the name."""
    for count in range(min(len(parts), DEEPEST_MODULE), 0, -1):
        stem = "/" + "/".join(parts[:count])
        if found := [path for path in paths if f"/{path}".endswith((f"{stem}.py", f"{stem}/__init__.py"))]:
            return min(found, key=len), parts[count:]
    return None
