"""`prove --verbose --merge`: each file's TAP, with its diagnostics."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.model import Finding
from greengate.tools.parsers.failures import failure, line_in
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_FILE = r"(?m)^(?:\[[\d:]+\] )?(\S[^\n]{0,1000}?) \.{2,}+(?: (?:skipped.*)?)?$"
#: Only the top level: a subtest that fails is told again there.
_RESULT = r"(?m)^(not )?ok\b ?\d*+(?: -)? ?(.*)((?:\n(?:#(?! Subtest| Looks like| Tests were).*)?$)*+)"
_DIED = r"(?m)^(?![#\s]|(?:not )?ok\b)(.{1,1000}?) at \S+ line \d+"


def parse(output: Output) -> ParsedOutput:
    if not re.search(r"(?m)^Result: ", output.stdout):
        return trouble(output)
    body, _, summary = output.stdout.partition("\nTest Summary Report\n")
    findings: list[Finding] = []
    skipped, unread = [], []
    ran, stopped = 0, "a test bailed out" if "Further testing stopped" in output.printed else None
    for name, text in _files(body, output):
        path, results = output.locate(name), re.findall(_RESULT, text)
        skips = [title.partition(" # ")[0] for _, title, _ in results if re.search(r"(?i)# skip", title)]
        failed = [
            _failure(path, title, notes) for red, title, notes in results if red and "# TODO" not in title
        ]
        told = re.search(rf"(?m)^{re.escape(name)} +\(Wstat.*((?:\n  .*)*)", summary)
        if told and ("Parse errors" in told[1] or (not failed and "Non-zero" in told[1])):
            died = re.search(_DIED, text)
            words = died[1].partition(" in @INC")[0] if died else told[1]
            failed.append(
                failure(
                    path,
                    line_in(path, text[died.start() :].replace(" line ", ":")) if died else None,
                    None,
                    words,
                    "died",
                )
            )
            unread.append(path)
            stopped = stopped or (f"{path} dies before its last test" if results else None)
        findings += failed
        skipped += skips
        ran += len(results) - len(skips)
    if (
        not ran
        and (lacked := re.search(r"(?m)^Can't locate (\S+\.pm) in @INC", body))
        and not Places(output).find(lacked[1])
    ):
        return ParsedOutput(trouble=f"it cannot find {lacked[1]}", missing=True)
    return explained(
        output, ParsedOutput(tuple(findings), stopped, tuple(unread), tests_run=ran, skipped=tuple(skipped))
    )


def _files(body: str, output: Output) -> Iterator[tuple[str, str]]:
    heads = [each for each in re.finditer(_FILE, body) if output.locate(each[1]) in output.files.paths]
    for head, end in zip(heads, [*(each.start() for each in heads[1:]), len(body)], strict=False):
        yield head[1], body[head.end() : end]


def _failure(path: str, title: str, notes: str) -> Finding:
    line = line_in(path, notes.replace(" line ", ":"))
    text = re.sub(r"(?m)^#(?: +(?:Failed test|at ).*)?", "", notes)
    return failure(path, line, title.strip() or "(unnamed)", text, "failed")
