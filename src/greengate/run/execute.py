"""Running one command in one folder, and reading what it said."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from greengate import system
from greengate.detect import leaks
from greengate.detect.ecosystem import Workdir
from greengate.model import Finding, Severity
from greengate.process import Cancellation, Finished, launch
from greengate.repo.snapshot import Stamp, stamp
from greengate.run.bind import Binding
from greengate.run.invocation import invocation, preparations
from greengate.run.outcome import Outcome
from greengate.run.reports import reports_in, stamps, written_since
from greengate.store import places, trace
from greengate.text import strip_colours
from greengate.tools import reading
from greengate.tools.instrumenting import Coverage
from greengate.tools.reading import Output
from greengate.tools.tool import Argv
from greengate.values import replace

#: A log keeps this much of each end of a stream.
LOG_END = 4 * 1024 * 1024
MESSAGE_LIMIT = 4000
_DETAILS_LIMIT = 100_000
#: The shell's codes for a program that cannot be run, or was not found.
_CANNOT_START = (126, 127)
#: Ended from outside: by SIGINT, SIGKILL or SIGTERM, as we or a shell report it.
_KILLED = (-2, -9, -15, 130, 137, 143)

Redact = Callable[[str], str]


def execute(
    binding: Binding, argv: Argv, workdir: Workdir, timeout: float, cancellation: Cancellation, redact: Redact
) -> Outcome:
    """Run a form of the check's command: its own, or a narrower one."""
    tool = binding.tool
    outcome = _attempt(binding, argv, workdir, timeout, cancellation, redact)
    if not (tool and outcome.trouble) or outcome.aborted or outcome.missing:
        return outcome
    from greengate.run import compatibility

    for flags in tool.flags_before.values():
        if outcome.rejected:
            older = replace(binding, tool=replace(tool, flags=flags))
            outcome = _attempt(older, argv, workdir, timeout, cancellation, redact)
    if outcome.trouble and not outcome.aborted:
        folder = workdir.root / binding.check.dir
        if why := compatibility.mismatch(binding, tool, folder, outcome.rejected):
            return replace(outcome, trouble=why, aborted=True)
    return outcome


def _attempt(
    binding: Binding, argv: Argv, workdir: Workdir, timeout: float, cancellation: Cancellation, redact: Redact
) -> Outcome:
    check = binding.check
    folder = workdir.root / check.dir
    if not folder.is_dir():
        return Outcome(trouble=f"there is no folder {check.dir}")
    scratch = places.scratch_name(workdir.cache)
    try:
        command, variables = invocation(binding, argv, workdir, scratch)
        stale = stamps(binding, workdir)
        old_coverage = stamp(folder / check.coverage) if check.coverage else None
        steps = [*preparations(binding, workdir), command]
        with trace.span("execute", check=check.id, site="mirror" if workdir.moves else "work tree"):
            command, done = _launch(steps, folder, variables, timeout, cancellation)
        written = reports_in(scratch / "report") | written_since(stale, binding, workdir)
        reports = {name: _text(path.read_bytes()) for name, path in written.items()}
        coverage = _coverage(binding, workdir, old_coverage)
    except OSError as error:
        return Outcome(trouble=f"it could not be started: {error}", aborted=True)
    finally:
        if scratch.exists():
            system.remove_tree(scratch)
    stdout, stderr = _text(done.stdout), _text(done.stderr)
    output = Output(
        command,
        done.exit_code,
        stdout,
        stderr,
        str(workdir.root),
        check.dir,
        workdir.files,
        reports,
        not binding.tool,
    )
    said = (stdout, stderr, *reports.values())
    homes = (home for home, copy in workdir.moves.items() if home != copy)
    named = next((home for home in homes if any(leaks.names(text, home) for text in said)), None)
    return replace(
        _read(binding, done, output, workdir, redact),
        coverage=coverage,
        seconds=done.seconds,
        log=_log(binding, output, done, redact),
        doubt=f"its output names {named}" if named else None,
        finished_at=time.time(),
    )


def _coverage(binding: Binding, workdir: Workdir, earlier: Stamp) -> Coverage | None:
    """The report that the user named, if this run wrote it."""
    check = binding.check
    report = workdir.root / check.dir / (check.coverage or "")
    if not check.coverage or stamp(report) == earlier or not report.is_file():
        return None
    from greengate.tools import coverage

    return coverage.parse(_text(report.read_bytes()), check.dir, workdir.files)


def _launch(
    steps: Sequence[Argv], folder: Path, variables: dict[str, str], timeout: float, cancellation: Cancellation
) -> tuple[Argv, Finished]:
    """The last step, or the first that fails."""
    seconds = 0.0
    for step in steps:
        done = launch(step, folder, variables, timeout, cancellation)
        seconds += done.seconds
        if done.exit_code or done.ended:
            break
    return step, replace(done, seconds=seconds)


def _read(binding: Binding, done: Finished, output: Output, workdir: Workdir, redact: Redact) -> Outcome:
    check, tool = binding.check, binding.tool
    if done.ended or done.exit_code in _KILLED:
        return Outcome(trouble=done.ended or "it was killed, perhaps for lack of memory", aborted=True)
    parsed = reading.parse(check.parser or (tool.parser if tool else "generic"), output)

    @cache  # A tool repeats itself.
    def tidy(text: str, limit: int = MESSAGE_LIMIT) -> str:
        """A tool's words as they would be from any root, with no secret."""
        for home, copy in workdir.moves.items():
            text = text.replace(str(copy), str(home)) if copy != workdir.root else text
        return redact(leaks.from_root(text, workdir.root))[:limit]

    red = done.exit_code != 0
    if done.exit_code in _CANNOT_START and not parsed.findings:
        return Outcome(trouble=tidy(_last_words(output)), missing=True, aborted=True)
    if red and tool and not parsed.findings:
        from greengate.run import compatibility

        if rejected := compatibility.rejected_flag(check.argv, output):
            return Outcome(trouble=tidy(_last_words(output)), rejected=rejected)
    if parsed.trouble:
        return Outcome(trouble=tidy(parsed.trouble), missing=parsed.missing)
    if red and tool and (done.exit_code not in tool.red or not parsed.findings) and parsed.tests_run != 0:
        return Outcome(trouble=tidy(_last_words(output)), missing=parsed.missing)
    if red and not parsed.findings and not tool:
        return Outcome(opaque=tidy(_last_words(output)))
    findings, tolerated = _as_they_count(
        [
            replace(
                each,
                source=check.id,
                message=tidy(each.message),
                test=each.test and redact(each.test),
                details=each.details and tidy(each.details, _DETAILS_LIMIT),
            )
            for each in parsed.findings
        ],
        red=red,
    )
    stopped = parsed.stopped and tidy(parsed.stopped)
    # One search of all the names, which may hold a test's parameters.
    names = redact("\n".join(name.replace("\n", " ") for _, name in parsed.passed or ())).split("\n")
    passed = parsed.passed and tuple(
        (path, name) for (path, _), name in zip(parsed.passed, names, strict=False)
    )
    joined = check.shell and "&&" in re.sub(r"^\s*cd\s+\S+\s*&&", "", check.command)
    if red and (joined or check.chained):
        stopped = "`&&` stops at the first command that fails. Make each command a check of its own"
    outcome = replace(
        Outcome(**vars(parsed)),
        findings=tuple(findings),
        stopped=stopped,
        passed=passed,
        tolerated=tuple(tolerated),
    )
    if red and tool and not tool.verified:
        from greengate.run.accounting import accounted

        return accounted(outcome, output, tidy)
    return outcome


def _log(binding: Binding, output: Output, done: Finished, redact: Redact) -> str | None:
    streams = (text for text in (output.stdout, output.stderr) if text)
    heading = f"$ {system.quote(output.argv)[:MESSAGE_LIMIT]}\n# in {Path(output.root, output.dir)}"
    ending = f"# {done.ended or f'exit {done.exit_code}'}, {done.seconds:.2f} s\n"
    text = redact("\n".join([heading, *map(_ends, streams), ending]))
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
