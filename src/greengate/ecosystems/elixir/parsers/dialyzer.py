"""Dialyzer's warnings: grouped by file as rebar3 prints them, or each with its path as Dialyxir does."""

from __future__ import annotations

import re

from greengate.ecosystems.elixir.parsers import mix_compile
from greengate.ecosystems.erlang.parsers import erlc
from greengate.tools.parsers.patterns import AT, CONTINUED, matching
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_GROUP = r"(?m)^(\S.*)\n((?:Line \d.*\n(?:[ \t].*\n)*+)++)"
_STARTED = r"Doing success typing analysis|Starting Dialyzer"


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    text = f"{output.printed}\n"
    if not (started := re.search(_STARTED, text)):
        return mix_compile.failed(output) if "--format" in output.argv else erlc.failed(output)
    text = re.sub(_GROUP, _with_paths, text[started.end() :])
    findings = matching(output, rf"^{AT}: (?P<message>{CONTINUED})", "dialyzer", text)
    return explained(output, ParsedOutput(tuple(findings)))


def _with_paths(group: re.Match[str]) -> str:
    def placed(line: re.Match[str]) -> str:
        return ":".join(filter(None, (group[1], line[1], line[2])))

    return re.sub(r"(?m)^Line (\d+)(?: Column (\d+))?", placed, group[2])
