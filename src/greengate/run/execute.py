"""Running one command at one site, and reading what it said."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from greengate import system
from greengate.detect import leaks
from greengate.model import Finding, Severity
from greengate.process import Cancellation, Finished, launch
from greengate.run.bind import Binding
from greengate.run.invocation import invocation, preparations
from greengate.run.outcome import Outcome
from greengate.run.redaction import Redactor
from greengate.run.reports import reports_in, stamps, written_since
from greengate.run.site import Site
from greengate.store import places, trace
from greengate.text import strip_colours
from greengate.tools import reading
from greengate.tools.reading import Output, Reading
from greengate.tools.tool import Argv
from greengate.values import frozen

#: A log keeps this much of each end of a stream.
LOG_END = 4 * 1024 * 1024
MESSAGE_LIMIT = 4000
#: The shell's codes for a program that cannot be run, or was not found.
_CANNOT_START = (126, 127)
#: Ended from outside: by SIGINT, SIGKILL or SIGTERM, as we or a shell report it.
_KILLED = (-2, -9, -15, 130, 137, 143)


@frozen
class Executor:
    #: A private folder for this work tree's scratch files.
    scratch_parent: Path
    timeout: float
    cancellation: Cancellation
    redact: Redactor

    def execute(self, binding: Binding, argv: Argv, site: Site) -> Outcome:
        """Run a form of the check's command: its own, or a narrower one."""
        check = binding.check
        folder = site.root / check.dir
        if not folder.is_dir():
            return Outcome(Reading(trouble=f"there is no folder {check.dir}"))
        scratch = places.scratch_name(self.scratch_parent)
        try:
            command, variables = invocation(binding, argv, site, scratch)
            stale = stamps(binding, site)
            steps = [*preparations(binding, site), command]
            with trace.span("execute", check=check.id, site="mirror" if site.moves else "work tree"):
                command, done = self._launch(steps, folder, variables, check.timeout or self.timeout)
            written = reports_in(scratch / "report") | written_since(stale, binding, site)
            reports = {name: _text(path.read_bytes()) for name, path in written.items()}
        except OSError as error:
            return Outcome(Reading(trouble=f"it could not be started: {error}"), aborted=True)
        finally:
            if scratch.exists():
                system.remove_tree(scratch)
        stdout, stderr = _text(done.stdout), _text(done.stderr)
        output = Output(
            command,
            done.exit_code,
            stdout,
            stderr,
            str(site.root),
            check.dir,
            site.tree,
            reports,
            not binding.tool,
        )
        outcome = self._read(binding, done, output, site)
        said = (stdout, stderr, *reports.values())
        named = next((home for home in site.moves if any(leaks.names(text, home) for text in said)), None)
        return replace(
            outcome,
            seconds=done.seconds,
            log=self._log(binding, output, done),
            doubt=f"its output names {named}, so it may have read the work tree's code" if named else None,
            finished_at=time.time(),
        )

    def _launch(
        self, steps: Sequence[Argv], folder: Path, variables: dict[str, str], timeout: float
    ) -> tuple[Argv, Finished]:
        """The last step, or the first that fails."""
        seconds = 0.0
        for step in steps:
            done = launch(step, folder, variables, timeout, self.cancellation)
            seconds += done.seconds
            if done.exit_code or done.ended:
                break
        return step, replace(done, seconds=seconds)

    def _read(self, binding: Binding, done: Finished, output: Output, site: Site) -> Outcome:
        check, tool = binding.check, binding.tool
        if done.ended or done.exit_code in _KILLED:
            return Outcome(
                Reading(trouble=done.ended or "it was killed, perhaps for want of memory"), aborted=True
            )
        read = reading.parse(check.parser or (tool.parser if tool else "generic"), output)

        def own_words() -> str:
            return self._tidy(_last_words(output), site)

        if done.exit_code in _CANNOT_START and not read.findings:
            return Outcome(Reading(trouble=own_words(), missing=True), aborted=True)
        if read.trouble:
            return Outcome(Reading(trouble=self._tidy(read.trouble, site), missing=read.missing))
        red = done.exit_code != 0
        if red and tool and (done.exit_code not in tool.red or not read.findings) and read.tests_run != 0:
            return Outcome(Reading(trouble=own_words(), missing=read.missing))
        if red and not read.findings and not tool:
            return Outcome(Reading(), opaque=own_words())
        tidy = cache(lambda message: self._tidy(message, site))  # A tool repeats itself.
        findings, tolerated = _as_they_count(
            [replace(f, source=check.id, message=tidy(f.message), test=self._name(f)) for f in read.findings],
            red=red,
        )
        stopped = read.stopped and self._tidy(read.stopped, site)
        joined = check.shell and "&&" in re.sub(r"^\s*cd\s+\S+\s*&&", "", check.command)
        if red and (joined or check.chained):
            stopped = "`&&` stops at the first command that fails. Make each command a check of its own"
        return Outcome(replace(read, findings=tuple(findings), stopped=stopped), tolerated=tuple(tolerated))

    def _name(self, finding: Finding) -> str | None:
        return finding.test and self.redact(finding.test)

    def _tidy(self, text: str, site: Site) -> str:
        """A tool's words as they would be from any root, with no secret."""
        for home, stand_in in site.moves.items():
            text = text.replace(str(stand_in), str(home)) if stand_in != site.root else text
        text = leaks.from_root(text, site.root)
        return self.redact(text)[:MESSAGE_LIMIT]

    def _log(self, binding: Binding, output: Output, done: Finished) -> str | None:
        streams = (text for text in (output.stdout, output.stderr) if text)
        heading = f"$ {system.quote(output.argv)[:MESSAGE_LIMIT]}\n# in {Path(output.root, output.dir)}"
        ending = f"# {done.ended or f'exit {done.exit_code}'}, {done.seconds:.2f} s\n"
        text = self.redact("\n".join([heading, *map(_ends, streams), ending]))
        name = re.sub(r"[^\w.-]+", "-", binding.check.id)[-60:]
        path = places.cache("logs") / f"{name}-{os.urandom(4).hex()}.log"
        with suppress(OSError):
            places.write_atomically(path, text.encode(errors="backslashreplace"))
            return str(path)
        return None


def _text(data: bytes) -> str:
    return strip_colours(system.decode_output(data)).replace("\r\n", "\n")


def _ends(text: str) -> str:
    if len(text) <= 2 * LOG_END:
        return text
    head, tail = text[:LOG_END].rpartition("\n")[0], text[-LOG_END:].partition("\n")[2]
    return f"{head}\n# … {len(text) - len(head) - len(tail):,} characters left out …\n{tail}"


def _last_words(output: Output) -> str:
    lines = [line.rstrip() for text in (output.stdout, output.stderr) for line in text[-8000:].split("\n")]
    said = [line for line in lines if line][-12:]
    return "\n".join([f"it exited with {output.exit_code}" + (":" if said else " and said nothing"), *said])


def _as_they_count(findings: list[Finding], *, red: bool) -> tuple[list[Finding], list[Finding]]:
    """Those that count, and a green run's warnings. Where warnings alone made a run red, they are errors."""
    errors = [finding for finding in findings if finding.severity is Severity.ERROR]
    if not red:
        return errors, [finding for finding in findings if finding.severity is Severity.WARNING]
    return findings if errors else [replace(finding, severity=Severity.ERROR) for finding in findings], []
