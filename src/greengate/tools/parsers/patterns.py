"""What the parsers of plain text share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import number, squash
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: A path at the start of a line, and the line and column after it.
AT = r"(?P<path>(?:[A-Za-z]:)?[^:\s][^:\n]{0,1000}+):(?P<line>\d++)(?::(?P<column>\d++))?"
#: The rest of a line, and the indented lines that continue it.
CONTINUED = r"[^\n]*+(?:\n[ \t][^\n]*+)*+"
_LONGEST = 600


def matching(output: Output, pattern: str, rule: str = "error", text: str | None = None) -> list[Finding]:
    """A finding for each match that lies in the tree, from its `path`, `line`, `column`, `rule` and `message`."""
    places = Places(output)
    found = (
        each.groupdict() for each in re.finditer(pattern, output.printed if text is None else text, re.M)
    )
    findings = (
        Finding(
            "",
            groups.get("rule") or rule,
            squash(groups.get("message") or rule)[:_LONGEST],
            path,
            number(groups.get("line")),
            number(groups.get("column")),
        )
        for groups in found
        if (path := places.find(groups["path"]))
    )
    return list(dict.fromkeys(findings))


def unformatted(
    output: Output, names: Iterable[str], syntax: Sequence[Finding], *, stops: bool
) -> ParsedOutput:
    """For a formatter that only names files. `stops` says that a syntax error ends its whole run."""
    paths = dict.fromkeys(filter(output.files.paths.__contains__, map(output.locate, filter(None, names))))
    unread = tuple(dict.fromkeys(each.path for each in syntax if each.path))
    findings = (Finding("", diff.RULE, diff.MESSAGE, path) for path in paths if path not in unread)
    stopped = "it stops at a file that it cannot parse" if stops and syntax else None
    return explained(output, ParsedOutput((*findings, *syntax), stopped, unread))


def cut_short(output: Output, findings: Sequence[Finding], why: str) -> ParsedOutput:
    """A failed run of a compiler, which never reaches what depends on a failure."""
    return ParsedOutput(tuple(findings), stopped=why) if findings else trouble(output)
