"""Common Test, as rebar3 reports it."""

from __future__ import annotations

import re

from greengate.ecosystems.erlang.parsers import erlc
from greengate.tools.parsers.failures import SET_UP_FAILED, failure
from greengate.tools.parsers.patterns import CONTINUED
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_FAILURE = rf"(?m)^%%% (\w+) ==> (.+): FAILED\n%%% \w+ ==> ({CONTINUED})"


def parse(output: Output) -> ParsedOutput:
    text, places = output.stdout, Places(output)
    if not (passed := re.search(r"(?m)(?:^All|Passed) (\d+) tests", text)):
        return erlc.parse(output)
    findings = []
    for suite, case, reason in re.findall(_FAILURE, text):
        path = places.find(f"{suite}.erl")
        own = re.search(rf'(?:\b{suite}\.erl"\}},|\{{module,{suite}\}},)\s*+\{{line,(\d+)', reason)
        told = re.split(r",\s*+\[\{\w++,\s*+[\w'/-]++,\s*+[\d\[]", re.sub(r"\{line,\d+\}", "", reason))[0]
        findings.append(failure(path, int(own[1]) if own else None, f"{suite}:{case}", told, "failed"))
    stopped = SET_UP_FAILED if "tc_auto_skip" in text else None
    skipped = tuple(map(":".join, re.findall(r"(?m)^%%% (\w+) ==> (.+): SKIPPED", text)))
    return explained(
        output,
        ParsedOutput(tuple(findings), stopped, tests_run=int(passed[1]) + len(findings), skipped=skipped),
    )
