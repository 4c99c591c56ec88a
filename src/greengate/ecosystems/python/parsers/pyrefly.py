"""`pyrefly check --output-format=json`."""

from __future__ import annotations

import re

from greengate.globs import join
from greengate.model import Finding, Severity
from greengate.text import decode
from greengate.tools.parsers.diagnostics import json_in, option, paths_with, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_LEVELS = ("ignore", "hint", "info", "warn", "error")


def parse(output: Output) -> ParsedOutput:
    document = json_in(output.stdout)
    if output.exit_code > 1 or document is None:
        return trouble(replace(output, stderr=re.sub(r"(?m)^ INFO .*", "", output.stderr)))
    blocking = _LEVELS[_LEVELS.index(_least_blocking(output)) :] if output.exit_code else ("error",)
    findings = tuple(
        Finding(
            "",
            item["name"],
            # The whole description lists the folders that were searched.
            squash(item["concise_description"]),
            output.locate(item["path"]),
            item["line"],
            item["column"],
            item["stop_line"],
            item["stop_column"],
            Severity.ERROR if level in blocking else Severity.WARNING,
            cell=item.get("cell"),
        )
        for item in document["errors"]
        if (level := item.get("severity", "error")) in (*blocking, "warn")
    )
    return explained(output, ParsedOutput(findings, unread=paths_with(findings, "parse-error")))


def _least_blocking(output: Output) -> str:
    names = filter(None, (option(output, "-c", "--config"), "pyrefly.toml", "pyproject.toml"))
    settings = "\n".join(decode(output.files.read(join(output.dir, name)) or b"") for name in names)
    chosen = re.search(rf"(?m)^[ \t]*+min-severity\W++({'|'.join(_LEVELS)})", settings)
    return option(output, "--min-severity") or (chosen[1] if chosen else "error")
