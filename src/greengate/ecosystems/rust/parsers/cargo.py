"""Cargo's JSON messages, from `check`, `clippy` and the build before `test`."""

from __future__ import annotations

import json
import re
from typing import Any

from greengate.ecosystems.rust.crates import crates
from greengate.ecosystems.rust.tools import denies_warnings
from greengate.globs import ancestors, is_under, join, parent, relative
from greengate.model import Finding, Severity
from greengate.tools.parsers.diagnostics import squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: Errors of parsing, expansion and name resolution, after which rustc may leave others unsaid.
_EARLY = ("error", "E0432", "E0433", "E0463", "E0583", "E0584", "E0585", "E0586", "E0758", "E0761", "E0765")
_SUMMARY = r"aborting due to|\d+ warnings? emitted"


def parse(output: Output) -> ParsedOutput:
    events = messages(output)
    findings = diagnostics(output, events, warnings_block=denies_warnings(output.argv))
    if settings := [f for f in findings if f.rule == "error" and (f.path or "").endswith("clippy.toml")]:
        return trouble(output, settings[0].message)
    if output.exit_code == 0:
        return ParsedOutput(findings)
    errors = [finding for finding in findings if finding.severity is Severity.ERROR]
    ended = any(event["reason"] == "build-finished" for event in events)
    stopped = _stopped(output, errors) if ended else "Cargo ended before the build did"
    return explained(output, ParsedOutput(findings if errors else (), stopped))


def messages(output: Output) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output.stdout.split("\n") if line.startswith('{"reason":')]


def diagnostics(output: Output, events: list[dict[str, Any]], *, warnings_block: bool) -> tuple[Finding, ...]:
    findings = []
    for event in events:
        message = event.get("message", {})
        level = message.get("level", "").partition(":")[0]
        if level not in ("error", "warning") or re.match(_SUMMARY, message["message"]):
            continue
        primary: dict[str, Any] = next((span for span in message["spans"] if span["is_primary"]), {})
        path, span = _own_span(output, event, primary)
        rule = (message["code"] or {}).get("code")
        # `-D warnings` denies lints, and only in the workspace's own crates.
        blocks = level == "error" or (warnings_block and rule and path in output.files.paths)
        text = ": ".join(filter(None, (message["message"].partition("\n")[0], primary.get("label"))))
        findings.append(
            Finding(
                "",
                rule or level,
                squash(re.sub(r"(?<=\.rs):\d+:\d+(?:: \d+:\d+)?", "", text)),
                path,
                span.get("line_start"),
                span.get("column_start"),
                span.get("line_end"),
                span.get("column_end"),
                severity=Severity.ERROR if blocks else Severity.WARNING,
                fixable="MachineApplicable" in str(message.get("children")),
            )
        )
    # A library is compiled once as itself and once as its tests.
    return tuple(dict.fromkeys(findings))


def locate(output: Output, package: str, printed: str) -> str:
    """rustc's paths start at the workspace's root, which is the package's folder or one above it."""
    guesses = (join(folder, printed.replace("\\", "/")) for folder in ancestors(package))
    return next((guess for guess in guesses if guess in output.files.paths), output.locate(printed))


def _folder(output: Output, event: dict[str, Any]) -> str:
    return parent(output.locate(event["manifest_path"]))


def _own_span(
    output: Output, event: dict[str, Any], span: dict[str, Any]
) -> tuple[str | None, dict[str, Any]]:
    """The span or, if it lies in another crate's macro, the place where that was called."""
    if not span:
        return None, span
    path = locate(output, _folder(output, event), span["file_name"])
    if path not in output.files.paths and span.get("expansion"):
        return _own_span(output, event, span["expansion"]["span"])
    return path, span


def _stopped(output: Output, errors: list[Finding]) -> str | None:
    if "failed to run custom build command" in output.stderr:
        return "a build script failed, so its crate was not checked"
    if early := next((finding for finding in errors if finding.rule in _EARLY), None):
        return f"rustc does not report everything until this is fixed: {early.message}"
    if "clippy" in output.argv and any(re.fullmatch(r"E\d+", finding.rule) for finding in errors):
        return "clippy's lints do not run on a crate that does not compile"
    known = crates(output.files, output.dir)
    for name, target in re.findall(r"could not compile `([^`\n]++)`(?: \(([^()\n]++)\))?", output.stderr):
        if target == "build script" or (
            target in ("lib", "")
            and any(name in c.needs or (c.name == name and _has_more_targets(output, c.dir)) for c in known)
        ):
            return f"{name} does not compile, so what depends on it was not checked"
    return None


def _has_more_targets(output: Output, folder: str) -> bool:
    """Whether the run would have gone on to targets that use this package's library."""
    others = ["src/main.rs", "src/bin/"]
    if {"--all-targets", "--tests", "--examples", "--benches"} & set(output.argv):
        others += ["tests/", "examples/", "benches/"]
    sources = (path for path in output.files.paths if path.endswith(".rs") and is_under(path, folder))
    return any(relative(path, folder).startswith(tuple(others)) for path in sources)
