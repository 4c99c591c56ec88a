"""The Go compiler's lines, as `go build` prints them and the other Go tools pass them on."""

from __future__ import annotations

import re

from greengate.globs import is_under
from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number, squash
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput

_DIAGNOSTIC = r"(?m)^(?:vet: )?(\S.*?\.(?:go|[chs]|cc|cpp)):(\d+)(?::(\d+))?: (.*(?:\n\t.*)*)"
_CYCLE = r"(?m)^package \S+(?:\n\timports .*)+: import cycle not allowed.*"


def parse(output: Output) -> ParsedOutput:
    if lacking(output.stderr):
        return trouble(output)
    findings = diagnostics(output, output.stderr, "compile")
    broken = packages(output.stderr)
    if not broken:
        stopped: str | None = "a package did not load, so nothing was compiled"
    elif any(finding.message.startswith("syntax error") for finding in findings):
        stopped = "a package with a syntax error is not type-checked"
    else:
        stopped = importers_unchecked(output, broken)
    return explained(output, ParsedOutput(findings, stopped if findings else None))


def diagnostics(output: Output, text: str, rule: str) -> tuple[Finding, ...]:
    found = [
        Finding("", rule, without_places(message), output.locate(path), number(line), number(column))
        for path, line, column, message in re.findall(_DIAGNOSTIC, text)
    ]
    found += [Finding("", rule, squash(cycle)) for cycle in re.findall(_CYCLE, text)]
    return tuple(dict.fromkeys(found))


def without_places(message: str) -> str:
    return squash(re.sub(r"(?<=\.go):\d+(?:[:-]\d+)?", "", message))


def packages(text: str) -> list[str]:
    """The import paths in the headers that the compiler's errors stand under."""
    return re.findall(r"(?m)^# ([^\s\[]+)", text)


def importers_unchecked(output: Output, broken: list[str], *, tests: bool = False) -> str | None:
    """Why a run was cut short, if any package imports a broken one."""
    for path in output.files.paths if broken else ():
        if path.endswith(".go") and is_under(path, output.dir) and (tests or not path.endswith("_test.go")):
            source = output.files.read(path) or b""
            if name := next((name for name in broken if f'"{name}"'.encode() in source), None):
                return f"{name} does not compile, so the packages that import it were not checked"
    return None
