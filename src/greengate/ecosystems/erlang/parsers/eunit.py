"""EUnit, as rebar3 reports it."""

from __future__ import annotations

import re

from greengate.ecosystems.erlang.parsers import erlc
from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_FAILURE = r"(?m)^  \d+\) (\w+):(.+)\n((?:(?!  \d+\) |Finished in |Pending:| +Output:).*\n)*+)"
_TOTALS = r"(?m)^(\d+) tests, (\d+) failures(.*)"


def parse(output: Output) -> ParsedOutput:
    if not (totals := re.search(_TOTALS, output.stdout)):
        return erlc.parse(output)
    places = Places(output)
    findings = [
        _finding(module, title, body, output, places)
        for module, title, body in re.findall(_FAILURE, output.stdout)
    ]
    if cancelled := "cancelled" in totals[3]:
        pending = output.stdout.partition("\nPending:")[2].partition("\nFinished in")[0]
        findings.append(failure(None, None, "(cancelled)", re.sub(r"\{line,\d+\}", "", pending), "cancelled"))
    stopped = (
        "a failed set-up or a timeout cancelled tests"
        if cancelled or len(findings) < int(totals[2])
        else None
    )
    return explained(output, ParsedOutput(tuple(findings), stopped, tests_run=int(totals[1])))


def _finding(module: str, title: str, body: str, output: Output, places: Places) -> Finding:
    path = places.find(f"{module}.erl")
    # A generated test is named for its generator, its place among those and its line.
    named = re.match(r"-?'?(\w+)[^:]*+(?::(\d+))?(.*)", title)
    function, line, label = named.groups("") if named else (title, "", "")
    source = (output.files.read(path) or b"") if path and not line else b""
    start = re.search(rb"(?m)^%s\(" % re.escape(function.encode()), source)
    at = number(line) or (source.count(b"\n", 0, start.start()) + 1 if start else None)
    told = re.sub(r"(?m)^ +%%.*|\{line,\d+\}", "", body.replace("Failure/Error:", ""))
    return failure(path, at, f"{module}:{function}{label.partition(': module ')[0]}", told, "failed")
