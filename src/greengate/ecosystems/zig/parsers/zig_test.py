"""`zig build test --summary all`."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_FAILED = (
    r"(?m)^error: (?:while executing test )?'(.+?)',? (?:failed|leaked|terminated|logged|timed|the following)"
)


def parse(output: Output) -> ParsedOutput:
    text, places = output.printed, Places(output)
    log, _, summary = text.rpartition("Build Summary:")
    if not log and not summary.strip()[:1].isdigit():
        return build.parse(output)
    _, *parts = re.split(_FAILED, log)
    failures = [_finding(name, told, log, places) for name, told in zip(parts[::2], parts[1::2], strict=True)]
    errors = list(build.errors(output)) if output.exit_code else []
    counts = re.search(r"\b\d+/(\d+) tests passed(?:[; (]+(\d+) skipped)?", summary)
    # A run that Zig has cached prints no count.
    ran = int(counts[1]) - int(counts[2] or 0) if counts else None if errors or " cached" in summary else 0
    return explained(
        output, ParsedOutput((*failures, *errors), build.STOPPED if errors else None, tests_run=ran)
    )


def _finding(name: str, told: str, log: str, places: Places) -> Finding:
    """The end of a test's trace may be printed apart from it, so its frame is looked for in the whole log."""
    module, _, title = name.partition(".test.")
    frame = re.search(
        rf"(?m)^ *+([^:\n]++):(\d+):\d+: 0x[0-9a-f]+ in test\.{re.escape(title)} \(", f"{told}\n{log}"
    )
    path = places.find(frame[1] if frame else f"{module.replace('.', '/')}.zig")
    words = re.split(r"(?m)^ *+(?:/|[A-Za-z]:[/\\]|failed command|\S+\.zig:\d)", told)[0]
    words = re.sub(r"thread \d+ |0x[0-9a-f]+", "", words).lstrip(": \n")
    return failure(path, int(frame[2]) if frame else None, name, words, "failed")
