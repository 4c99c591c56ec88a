"""`dune runtest`. Alcotest and OUnit are read test by test, and expectations line by line."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.ecosystems.ocaml.parsers import dune
from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.diagnostics import squash
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_ALCOTEST = r"(?m)^│ \[FAIL\] ++(.*)│\n└.*\n((?:(?!Logs saved to|┌).*\n)*+)"
_OUNIT = r"(?m)^={20,}\nError: (.+)\.\n((?:(?!-{20}).*\n)*+)"
_TOTALS = r"\b(\d+) tests? run\.|^Ran: (\d+) tests"
_NOISE = r'(?m)^ *+(?:Raised |Called from|Re-raised|ASSERT |File "|Error: .*\(in the log\)).*'
#: Before each action that failed: Dune 2 names it, and Dune 3 quotes its stanza.
_ACTION = r'(?m)^(?= *+\S+ alias \S+ \(exit \d+\)$|File "[^"\n]*dune(?:\.inc)?", line)'


def parse(output: Output) -> ParsedOutput:
    text = f"{output.printed}\n"
    if output.exit_code and lacking(text):
        return trouble(output)
    findings = dune.errors(output) if output.exit_code else []
    stopped = build.STOPPED if findings else None
    for action in re.split(_ACTION, text)[1:] if output.exit_code else ():
        found = list(_tests(action))
        failures = re.search(r"\b(\d+) failures?! in", action)
        if not found and (dune.errors(replace(output, stdout=action, stderr="")) or "\n+++ " in action):
            continue
        if not found or (failures and int(failures[1]) > len(found)):
            fatal = re.search(r"(?m)^Fatal error: exception .*", action)
            place = Places(output).first(fatal[0] if fatal else action)
            words = re.sub(r", line \d++[^:]{0,100}+:", "", fatal[0]) if fatal else "it failed"
            found.append(failure(*place, "(program)", words, "failed"))
            stopped = "a test program ends at its first failure"
        findings += found
    findings += (
        replace(each, rule="expected", message="differs from what the test printed")
        for each in dune.differences(output)
    )
    # A test that is only a program or an expectation prints no count.
    counts = [int(first or second) for first, second in re.findall(_TOTALS, text, re.M)]
    return explained(
        output, ParsedOutput(tuple(findings), stopped, tests_run=sum(counts) if counts else None)
    )


def _tests(action: str) -> Iterator[Finding]:
    suite = re.search(r"(?m)^Testing `(.*)'", action)
    for title, told in re.findall(_ALCOTEST, action):
        # Its number changes when a test is added before it.
        name = re.sub(r" \d+ ", " ", squash(title), count=1).removesuffix(".")
        yield failure(None, None, f"{suite[1]} {name}" if suite else name, re.sub(_NOISE, "", told), "failed")
    for title, told in re.findall(_OUNIT, action):
        yield failure(None, None, re.sub(r":\d+(?=:)", "", title), re.sub(_NOISE, "", told), "failed")
