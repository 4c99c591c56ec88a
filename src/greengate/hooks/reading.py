"""A hook's result as findings: the lines that it would rewrite, and the places that it names."""

from __future__ import annotations

import difflib
import os
import re
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from greengate import globs
from greengate.detect import leaks
from greengate.hooks.running import Result
from greengate.model import Check, Files, Finding, Severity
from greengate.run.accounting import accounted
from greengate.run.execute import LOG_END, MESSAGE_LIMIT
from greengate.run.outcome import Outcome
from greengate.store import places
from greengate.text import decode, is_binary, lines_of
from greengate.tools import reading
from greengate.tools.parsers import diff
from greengate.values import field, frozen, replace

NO_FILES = "no files to check"

#: As pre-commit and prek say it. pre-commit's exit code is then that of a finding.
_NO_PROGRAM = r"\AExecutable `.*` (?:not found|is not executable|is a directory)|Failed to run hook `"
#: A message with its place on the next line, as the Rust tools print it.
_ARROW = r"(?m)^(\S.*)\n +(?:-->|╭▸|┌─) (\S.*:\d+:\d+)$"
#: A level before the place, as in `WARNING README.rst:12 message`.
_LEVEL_FIRST = r"(?im)^\[?(severe|error|warning)\]?:? +(\S+:\d+):? +"
#: What stands before a quoted line of the source.
_MARGIN = r"^[\s>]*\d* *[|│][ |│/╭╰]*"


@frozen
class HookOutcome:
    """What a hook holds against one tree. The two parts are compared with the base's separately."""

    rewrites: Outcome = Outcome()
    printed: Outcome = Outcome()
    #: All that it printed.
    text: str = ""
    #: Why the runner did not start it.
    skipped: str | None = None
    #: For each rewritten file: how often it took out each word, as `words_in` counts them.
    removed: Mapping[str, Mapping[int, int]] = field(default_factory=dict)

    @property
    def green(self) -> bool:
        return self.rewrites.green and self.printed.green


def read(check: Check, result: Result, files: Files, redact: Callable[[str], str]) -> HookOutcome:
    call, report = result.call, result.report

    def tidy(text: str) -> str:
        return redact(leaks.from_root(text, Path(result.root)))

    ran = Outcome(seconds=call.seconds, doubt=result.doubt, finished_at=time.time())
    if report is None and not (call.exit_code or call.ended):
        return HookOutcome(skipped="it is for another stage")
    if report is None or report.exit_code in (126, 127) or re.search(_NO_PROGRAM, report.output):
        said = tidy(report.output[-MESSAGE_LIMIT:] if report else call.failure)
        missing = report is not None or bool(re.search(_NO_PROGRAM, call.printed))
        log = _log(check, tidy(call.printed))
        return HookOutcome(printed=replace(ran, trouble=said, missing=missing, aborted=True, log=log))
    if report.skipped == NO_FILES:
        return HookOutcome(skipped=NO_FILES)
    if report.skipped is not None:
        return HookOutcome(
            printed=replace(ran, trouble=f"its runner skipped it: {report.skipped}", aborted=True)
        )
    rewrites = [each for path, data in result.rewritten.items() for each in _rewrites(path, files, data)]
    text = tidy(report.output)
    if rewrites or report.exit_code:
        ran = replace(ran, log=_log(check, tidy(call.printed)))
    printed = _printed(check, result, report.exit_code, text, files, ran) if report.exit_code else ran
    removed = {
        path: dict(words_in(lines_of(files.read(path))) - words_in(lines_of(data)))
        for path, data in result.rewritten.items()
    }
    return HookOutcome(replace(ran, findings=tuple(rewrites)), printed, text, removed=removed)


def words_in(lines: Iterable[str]) -> Counter[int]:
    """By checksum, since the counts are stored and a word may be a secret."""
    words = (word for line in lines for word in re.findall(r"\w+", line))
    return Counter(zlib.crc32(word.encode(errors="replace")) for word in words)


def _printed(check: Check, result: Result, exit_code: int, text: str, files: Files, ran: Outcome) -> Outcome:
    folder = globs.parent(check.hook_config.file) if check.hook_config else check.dir
    flat = text if check.parser else re.sub(_LEVEL_FIRST, r"\2: \1: ", re.sub(_ARROW, r"\2: \1", text))
    output = reading.Output(check.argv, exit_code, flat, "", result.root, folder, files, as_written=True)
    parsed = reading.parse(check.parser or "generic", output)
    if not parsed.findings:
        return replace(ran, opaque=last_words(exit_code, text))
    findings = [replace(each, message=each.message[:MESSAGE_LIMIT]) for each in parsed.findings]
    if not any(each.severity is Severity.ERROR for each in findings):
        findings = [replace(each, severity=Severity.ERROR) for each in findings]
    for path, data in result.rewritten.items():
        if data and any(each.path == path for each in findings):
            origins = _origins(lines_of(files.read(path)), lines_of(data))
            findings = [
                replace(each, line=origins.get(each.line, each.line))
                if each.path == path and each.line
                else each
                for each in findings
            ]
    read = replace(ran, findings=tuple(findings), stopped=parsed.stopped, unread=parsed.unread)
    if check.parser:
        return read
    # A complaint without a line, or a crash, must not hide behind the old findings beside it.
    return accounted(read, replace(output, stdout=_without_quoted(flat, findings, files)), str)


def _without_quoted(text: str, findings: Iterable[Finding], files: Files) -> str:
    """Less the lines that quote the source, as many tools do below a finding."""
    paths = {each.path for each in findings if each.path}
    source = {line.strip() for path in paths for line in lines_of(files.read(path))}
    return "\n".join(line for line in text.split("\n") if re.sub(_MARGIN, "", line).strip() not in source)


def last_words(exit_code: int, text: str) -> str:
    said = [line.rstrip() for line in text[-MESSAGE_LIMIT:].split("\n") if line.strip()][-12:]
    return "\n".join([f"it exited with {exit_code}" + (":" if said else " and said nothing"), *said])


def _origins(before: list[str], after: list[str]) -> dict[int, int]:
    """For each line of a rewritten file, the line that it came from."""
    return {
        line + 1: max(1, min(start + line - first + 1, stop))
        for _, start, stop, first, last in difflib.SequenceMatcher(None, before, after).get_opcodes()
        for line in range(first, last)
    }


def _rewrites(path: str, files: Files, after: bytes | None) -> list[Finding]:
    before = files.read(path) or b""
    is_text = after is not None and not is_binary(before)
    lines = diff.findings_between(path, decode(before), decode(after or b"")) if is_text else []
    if is_text and not lines:  # It may have changed only the line ends, which `decode` makes alike.
        lines = diff.findings_between(path, *(each.decode("latin-1") for each in (before, after or b"")))
    whole = "the hook would " + (
        "delete this file"
        if after is None
        else "change this file's mode"
        if after == before
        else "rewrite this file"
    )
    return [replace(each, message="the hook would rewrite this line") for each in lines] or [
        Finding("", diff.RULE, whole, path)
    ]


def _log(check: Check, text: str) -> str | None:
    name = re.sub(r"[^\w.-]+", "-", check.id)[-60:]
    path = places.cache("logs") / f"{name}-{os.urandom(4).hex()}.log"
    with suppress(OSError):
        places.write_atomically(path, text[-2 * LOG_END :].encode(errors="backslashreplace"))
        return str(path)
    return None
