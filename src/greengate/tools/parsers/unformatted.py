"""Spotless and sbt-scalafmt, which name the files that they would rewrite but not each line."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import build, diff
from greengate.tools.parsers.places import Places
from greengate.tools.reading import Output, ParsedOutput

#: sbt-scalafmt lists by name alone the files that failed its last run and have not changed.
_NAMED = (
    r"(?m)^(?:\[ERROR\]|\[warn\](?= \S+\.(?:scala|sbt|sc)$))? ++(\S++)$"
    r"|^\[warn\] (?:scalafmt: )?(.{1,1000}) isn't formatted properly"
)
#: What a step of Spotless cannot fix, such as a rule of ktlint's.
_LINT = r"(?m)^(?:\[ERROR\])? *+(\S{1,1000}):(?:L(\d+)(?:-\d+)?|LINE_UNDEFINED) \S+?\((\S+)\) (.*)"
_CUT_SHORT = r"Violations also present in \d+ other files|(?m:^\[INFO\] .{1,200} SKIPPED$)"


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    text, places = output.printed, Places(output)
    named = (places.find(found[1] or found[2]) for found in re.finditer(_NAMED, text))
    paths = tuple(dict.fromkeys(filter(None, named)))
    lints = tuple(
        Finding("", rule, message, places.find(path), int(line) if line else None)
        for path, line, rule, message in dict.fromkeys(re.findall(_LINT, text))
    )
    if not (paths or lints):
        return build.failed(output)
    return ParsedOutput(
        (*(Finding("", diff.RULE, diff.MESSAGE, path) for path in paths), *lints),
        stopped="it does not name every unformatted file" if re.search(_CUT_SHORT, text) else None,
        # It says the same of a file that was made worse.
        unread=paths,
    )
