"""`tsc --pretty false`, and vue-tsc's."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_ERROR = r"(?m)^(?:(\S.*?)\((\d+),(\d+)\): )?error (TS\d+): (.*)"
# Most codes from 1000 to 1999 are the parser's. These common ones come from the type checker.
_CHECKED = (
    *(1015, 1016, 1029, 1036, 1038, 1039, 1046, 1055, 1064, 1117, 1155, 1183, 1192, 1202, 1203, 1205),
    *(1206, 1208, 1219, 1238, 1239, 1240, 1241, 1252, 1254, 1259, 1270, 1272, 1286, 1287, 1294, 1295),
    *(1308, 1309, 1320, 1323, 1337, 1340, 1343, 1345, 1355, 1360, 1361, 1362, 1371, 1375, 1378, 1470),
    *(1471, 1479, 1484, 1485, 1501, 1503, 1541, 1542, 1543),
)
# The parser's and the program's codes outside that range.
_EARLY = (2657, 2688, 2754, 2809, 2819, 6053, 6059, 6188, 6189, 6307, 18009, 18016, 18026)


def parse(output: Output) -> ParsedOutput:
    findings = tuple(
        Finding("", rule, message, output.locate(path) if path else None, number(line), number(column))
        for path, line, column, rule, message in dict.fromkeys(re.findall(_ERROR, output.stdout))
    )
    if usage := [f for f in findings if not f.path and re.fullmatch(r"TS(?:5\d{3}|6053|18003)", f.rule)]:
        return ParsedOutput(trouble=usage[0].message)
    if any(each.rule == "TS5069" and "'tsBuildInfoFile'" in each.message for each in findings):
        return ParsedOutput(trouble="it takes `tsBuildInfoFile` only in an incremental project")
    early = [finding for finding in findings if not _is_type_error(finding)]
    # One type error proves that it got as far as checking types.
    halted = early and len(early) == len(findings)
    stopped = f"types are not checked until {early[0].rule} is fixed" if halted else None
    return explained(output, ParsedOutput(findings, stopped))


def _is_type_error(finding: Finding) -> bool:
    code = int(finding.rule[2:])
    if not finding.path or finding.path.endswith(".json") or code in _EARLY:
        return False
    return code in _CHECKED or not (
        code < 2000 or 8000 <= code < 8020 or (17000 <= code < 17022 and code != 17004)
    )
