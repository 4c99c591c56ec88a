"""`ava --tap`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from greengate import globs
from greengate.model import Finding
from greengate.text import decode
from greengate.tools.parsers.failures import failure, line_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_BETWEEN = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "
#: A result, and the indented block that explains it. What a test logs comes between the two.
_POINT = r"(?m)^(not )?ok \d+ - (.*)\n(?:#.*\n)*+((?:  .*\n|\n(?=\n*+  ))*+)"
_FILE_FAILED = r"(.+) exited (?:with a non-zero exit code: \d+|due to \w+)|No tests found in ([^,]+).*"
_LEFT_OUT = r"(?m)^# \d+ tests? remaining in (.+)"
_CUT_SHORT = r"Exited because no new tests completed|Exiting due to process\.exit"
_HOOK = r"(?:before|after)(?:Each)?(?:\.always)? (?:hook|function)\b"


def parse(output: Output) -> ParsedOutput:
    if not re.search(r"(?m)^# tests \d+$", output.stdout):
        return trouble(output)
    titles = _Titles(output)
    findings, skipped = [], []
    unread = list(map(output.locate, re.findall(_LEFT_OUT, output.stdout)))
    ran, passed = 0, []
    for failed, title, block in re.findall(_POINT, output.stdout):
        if title.endswith((" # SKIP", " # TODO")):
            skipped.append(titles.split(title.rpartition(" # ")[0])[1])
        elif not failed:
            passed.append(titles.split(title))
            ran += 1
        elif not block and (file := re.fullmatch(_FILE_FAILED, title)):
            unread.append(output.locate(file[1] or file[2]))
            findings.append(failure(unread[-1], None, None, title))
        else:
            findings.append(finding := _finding(output, titles, title, block))
            ran += bool(finding.test and not re.match(_HOOK, finding.test))
    if not (ran or skipped or findings or output.stderr.strip()):
        return ParsedOutput(tests_run=0)
    stopped = "a timeout or an exit kept tests from running" if re.search(_CUT_SHORT, output.stdout) else None
    reading = ParsedOutput(
        tuple(findings),
        stopped,
        tuple(dict.fromkeys(unread)),
        tests_run=ran,
        skipped=tuple(skipped),
        passed=tuple(passed),
    )
    return explained(output, reading)


def _finding(output: Output, titles: _Titles, title: str, block: str) -> Finding:
    told, _, frame = block.partition("\n    at: ")
    name = re.search(r"(?m)^    name: (\w+)", told)
    # An error that no test caught has its own first line for a title.
    if name and re.match(rf"{name[1]}(?: \[\w+\])?:", title) and "\n    details:" not in told:
        place = re.search(r"file://([^\n]+?):\d+:\d+", frame[:2000])
        path = output.locate(unquote(place[1])) if place else None
        path = path if path in output.files.paths else None
        return failure(path, line_in(path, frame), None, title)
    path, test = titles.split(title)
    noise = r"(?m)^  (?:---|\.\.\.)$|^    (?:name: .*|details:|message: '')$|^    message:| [|>]\d?-?$"
    return failure(path, line_in(path, frame), test, re.sub(noise, "", told), name[1] if name else "")


class _Titles:
    """AVA names no test's file. With several files it puts a short form of the path before each title."""

    def __init__(self, output: Output) -> None:
        self._output = output

    def split(self, title: str) -> tuple[str | None, str]:
        """A test's file, where just one fits, and its name there."""
        pieces = title.split(_BETWEEN)
        for count in range(len(pieces) - 1, 0, -1):
            fitting = [
                (len(folders), path)
                for path, folders in self._by_stem.get(pieces[count - 1], ())
                if [*folders, pieces[count - 1]][-count:] == pieces[:count]
            ]
            # The folders that all files share are left out, so the shallowest has lost just those.
            nearest = [path for depth, path in fitting if depth == min(fitting)[0]]
            if len(nearest) == 1:
                return nearest[0], _BETWEEN.join(pieces[count:])
        holding = [path for path, text in self._texts.items() if title in text or len(self._texts) == 1]
        return holding[0] if len(holding) == 1 else None, title

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The files that import AVA."""
        return dict(self._importers())

    def _importers(self) -> Iterator[tuple[str, str]]:
        for path in self._output.files.paths:
            if re.search(r"\.[cm]?[jt]sx?$", path) and globs.is_under(path, self._output.dir):
                text = decode(self._output.files.read(path) or b"")
                if re.search(r"""(?:from |require\()["']ava["']""", text):
                    yield path, text

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[str, list[str]]]]:
        found: dict[str, list[tuple[str, list[str]]]] = {}
        for path in self._texts:
            *folders, name = (part for part in path.split("/") if part != "__tests__")
            name = name.replace(".spec.", ".", 1).replace(".test.", ".", 1).replace("test-", "", 1)
            found.setdefault(name.rpartition(".")[0], []).append((path, folders))
        return found
