"""ExUnit's own formatter."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.ecosystems.elixir.parsers import mix_compile
from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.failures import failure, line_in
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_FAILURE = (
    r"(?m)^ *+\d+\) (?:(?:test|doctest|property) (.+) \(([\w.]+)\)|([\w.]+): failure on setup_all.*)\n"
    r"((?: {5}.*\n|\n(?= {5}))*+)"
)
_TOTALS = r"(?m)^(?:\d+ [a-z]+, ){1,4}?\d+ failures?.*|^Result: .*passed.*"


def parse(output: Output) -> ParsedOutput:
    if "There are no tests to run" in output.stdout and not re.search(_TOTALS, output.stdout):
        return ParsedOutput(tests_run=0)
    # An umbrella has a summary for each application.
    if not (totals := " ".join(re.findall(_TOTALS, output.stdout))):
        reading = mix_compile.parse(output)
        return replace(reading, stopped=build.STOPPED) if reading.findings else reading
    places = Places(output)
    findings = tuple(_findings(output.stdout, places))
    counts = re.findall(r"\b(\d+) ([a-z]+)", totals)
    ran = sum(int(count) for count, word in counts if re.fullmatch(r"(?:doc)?tests?|propert\w+", word))
    unrun = sum(int(count) for count, word in counts if word in ("skipped", "excluded", "invalid"))
    stopped = "a failed `setup_all` kept tests from running" if "invalid" in totals else None
    if "== Compilation error" in output.stdout:
        findings, stopped = (*findings, *mix_compile.failed(output).findings), build.STOPPED
    if "Result: " in totals:
        ran, unrun = sum(map(int, re.findall(r"Result: (?:\d+/)?(\d+) passed", totals))), 0
    elif "(" in totals:
        unrun -= sum(map(int, re.findall(r"\((\d+) excluded\)", totals)))  # These are not in the total.
    return explained(output, ParsedOutput(findings, stopped, tests_run=max(ran - unrun, 0)))


def _findings(text: str, places: Places) -> Iterator[Finding]:
    for name, module, set_up, body in re.findall(_FAILURE, f"{text}\n"):
        told, _, trace = body.partition("stacktrace:")
        path, declared = places.first(body)
        told = told.partition("\n")[2] if name else told
        raised = re.match(r"\s*\*\* \(([\w.]+)\)", told)
        test = f"{module} {name}" if name else f"{set_up} setup_all"
        # A process has another number on each run.
        told = re.sub(r"#(PID|Reference|Port)<[\d.]+>", r"#\1", told)
        yield failure(path, line_in(path, trace) or declared, test, told, raised[1] if raised else "failed")
