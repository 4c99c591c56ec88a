"""`go vet`'s lines."""

from __future__ import annotations

import re

from greengate.ecosystems.go.parsers import go_build
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput

_UNLOADED = r"(?m)^vet: |no required module provides|is not in std|import cycle not allowed|: pattern \S+: "


def parse(output: Output) -> ParsedOutput:
    if lacking(output.stderr):
        return trouble(output)
    # Before Go 1.26 vet's own findings stood under a header too, followed by a second in brackets.
    compiled = go_build.packages(re.sub(r"(?m)^# .*\n# \[.*", "", output.stderr))
    stopped = go_build.importers_unchecked(output, compiled, tests=True)
    if re.search(_UNLOADED, output.stderr):
        stopped = "go vet skips a package that does not compile"
    return explained(output, ParsedOutput(go_build.diagnostics(output, output.stderr, "vet"), stopped))
