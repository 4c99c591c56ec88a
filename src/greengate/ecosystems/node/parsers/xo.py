"""`xo --reporter=json`: ESLint's report, on standard output."""

from __future__ import annotations

import json

from greengate.ecosystems.node.parsers import eslint
from greengate.tools.parsers.diagnostics import json_in
from greengate.tools.parsers.trouble import trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    results = json_in(output.stdout)
    if results is None:
        return trouble(output)
    return eslint.parse(replace(output, stdout="", reports={"report": json.dumps(results)}))
