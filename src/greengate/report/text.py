"""The report for a person: a line for each check, then what is new, then one line of verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from greengate.model import CheckResult, CheckStatus, Finding, Profile, Severity, State, Status, Verdict
from greengate.report.entries import inert_lines, lines_ran, tests_ran
from greengate.report.repeats import folded
from greengate.text import one_line, plural, printable, some_of
from greengate.values import frozen

#: More new findings than this are counted and not listed; the JSON has them all.
MOST_LISTED = 50
_MESSAGE_LINES = 14
#: More checks than this that are skipped for one reason share a line.
_MOST_SKIPPED_APART = 3
_RED, _GREEN, _YELLOW, _DIM, _BOLD = "31", "32", "33", "2", "1"
_MARKS = {
    CheckStatus.PASSED: ("✓", _GREEN),
    CheckStatus.KNOWN: ("✓", _GREEN),
    CheckStatus.FAILED: ("✗", _RED),
    CheckStatus.SKIPPED: ("-", _DIM),
    CheckStatus.UNAVAILABLE: ("?", _YELLOW),
    CheckStatus.INCOMPLETE: ("?", _YELLOW),
}
_SEVERITY_COLOURS = {Severity.ERROR: _RED, Severity.WARNING: _YELLOW, Severity.NOTICE: _DIM}


def render(verdict: Verdict, *, colour: bool = False, show_known: bool = False) -> str:
    page = _Page(verdict, colour)
    listed = [State.NEW, State.UNDECIDED, State.FLAKY, *([State.KNOWN, State.FIXED] if show_known else [])]
    sections = (page.checks(), page.findings(listed, everything=show_known), page.advice(), page.summary())
    return inert_lines("\n\n".join(text for section in sections if (text := "\n".join(section)))) + "\n"


def summary(verdict: Verdict, *, colour: bool = False) -> str:
    """The report's notes and last line."""
    page = _Page(verdict, colour)
    return inert_lines("\n".join([*page.notes(), *page.summary()]))


def is_uneventful(verdict: Verdict) -> bool:
    """Whether the report's last line says all that there is to say."""
    to_read = verdict.notes or verdict.findings_in(State.NEW, State.UNDECIDED, State.FLAKY)
    return verdict.status is Status.PASS and not to_read


def render_profile(profile: Profile) -> str:
    projects = [
        f"{project.dir}: {project.ecosystem}"
        + (f" ({project.package_manager})" if project.package_manager else "")
        for project in profile.projects
    ]
    width = max((len(check.id) for check in profile.checks), default=0)
    checks = []
    for check in profile.checks:
        waits = f"; needs `greengate allow {' '.join(sorted(check.grants))}`" if check.grants else ""
        checks += [
            f"{check.id:{width}}  {check.command}",
            f"{'':{width}}  {check.kind}, from {check.evidence}{waits}",
        ]
    none = (
        "No check was detected. Add one under `[[checks]]` in greengate.toml, with an `id` and a `command`."
    )
    problems = [f"{problem.path} cannot be read: {problem.message}" for problem in profile.problems]
    sections = (projects, checks or [none], _not_run(profile), problems)
    return inert_lines("\n\n".join("\n".join(map(one_line, part)) for part in sections if part)) + "\n"


def _not_run(profile: Profile) -> list[str]:
    lines = []
    for entry in profile.not_run:
        lines.append(f"  {entry.name}, from {entry.evidence}: {entry.reason}")
        lines += [f"      {line}" for line in ("[[checks]]", *entry.settings) if entry.settings]
    hint = " To run one, add its lines to greengate.toml." * any(each.command for each in profile.not_run)
    return [f"The project checks these too, and greengate does not.{hint}", *lines] if lines else []


def _indented(text: str, indent: str) -> str:
    lines = printable(text).split("\n")
    return f"\n{indent}".join(lines[:_MESSAGE_LINES] + ["…"] * (len(lines) > _MESSAGE_LINES))


@frozen
class _Page:
    verdict: Verdict
    colour: bool

    def _paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text

    def checks(self) -> Iterator[str]:
        advisory = {check.id for check in self.verdict.checks if check.advisory}
        counts = Counter(
            (each.source, None if _is_only_a_warning(each) and each.source not in advisory else each.state)
            for each in self.verdict.findings
            if each.severity is not Severity.NOTICE
        )
        skipped: dict[str | None, list[str]] = {}
        for check in self.verdict.checks:
            if check.status is CheckStatus.SKIPPED and check.reason:
                skipped.setdefault(check.reason, []).append(check.id)
        together = {reason: ids for reason, ids in skipped.items() if len(ids) > _MOST_SKIPPED_APART}
        listed = [check for check in self.verdict.checks if check.reason not in together]
        width = max((len(check.id) for check in listed), default=0)
        for check in listed:
            mark, code = (
                ("!", _YELLOW)
                if check.advisory and check.status is CheckStatus.FAILED
                else _MARKS[check.status]
            )
            states = [f"{counts[check.id, state]:,} {state}" for state in State if counts[check.id, state]]
            warnings = counts[check.id, None]
            tally = ", ".join([*states, *[plural(warnings, "warning")] * bool(warnings)])
            is_decided = check.status in (CheckStatus.PASSED, CheckStatus.KNOWN, CheckStatus.FAILED)
            said = tally if is_decided and tally else str(check.status)
            if check.status is CheckStatus.SKIPPED and check.reason:
                said = check.reason
            said = ", ".join(filter(None, (said, tests_ran(check))))
            took = "cached" if check.cached else f"{check.seconds:.1f} s" if check.seconds else ""
            line = f"{self._paint(mark, code)} {one_line(check.id):{width}}  {one_line(said)}"
            yield line + " (advisory)" * check.advisory + (f"  {self._paint(took, _DIM)}" if took else "")
        for reason, ids in together.items():
            yield f"{self._paint('-', _DIM)} {one_line(', '.join(ids))}: {one_line(reason or '')}"

    def findings(self, states: Sequence[State], *, everything: bool) -> Iterator[str]:
        chosen = folded(self.verdict.findings_in(*states))
        chosen.sort(key=lambda each: (states.index(each.state), list(Severity).index(each.severity)))
        shown = chosen if everything else chosen[:MOST_LISTED]
        for finding, following in zip(shown, [*shown[1:], None], strict=False):
            yield self._finding(finding)
            same_line = following and (following.path, following.line) == (finding.path, finding.line)
            if finding.excerpt and not same_line:
                yield self._paint(f"  {finding.line:>4} | {one_line(finding.excerpt.expandtabs(4))}", _DIM)
        if len(chosen) > len(shown):
            yield f"… and {len(chosen) - len(shown):,} more; `--format json` lists them all."

    def _finding(self, finding: Finding) -> str:
        label = finding.severity if finding.state is State.NEW else finding.state
        code = _SEVERITY_COLOURS[finding.severity] if finding.state is State.NEW else _DIM
        place = (
            self._paint(one_line(finding.place), _BOLD) + f": {finding.cell_prefix}" if finding.place else ""
        )
        first, _, rest = _indented(finding.message, "    ").partition("\n")
        origin = self._paint(one_line(f"[{finding.source} {finding.rule}".rstrip() + "]"), _DIM)
        return f"{place}{self._paint(label, code)}: {first} {origin}" + (f"\n{rest}" if rest else "")

    def notes(self) -> Iterator[str]:
        return (_indented(note, "    ") for note in self.verdict.notes)

    def advice(self) -> Iterator[str]:
        unchecked = [
            each for each in self.verdict.checks if each.reason and each.status is not CheckStatus.SKIPPED
        ]
        for reason in dict.fromkeys(each.reason or "" for each in unchecked):
            ids = ", ".join(each.id for each in unchecked if each.reason == reason)
            yield f"{self._paint(one_line(ids), _YELLOW)}: {_indented(reason, '    ')}"
        yield from (self._paint(_indented(gap, "    "), _YELLOW) for gap in self.verdict.gaps)
        yield from self.notes()
        yield from (
            f"fix: {one_line(fix)}" for fix in dict.fromkeys(each.fix for each in self.verdict.checks) if fix
        )
        # Checks that are incomplete for one reason have logs that say the same.
        logs = {
            each.id if each.status is CheckStatus.FAILED else each.reason: each.log
            for each in self.verdict.checks
            if each.log and _wants_reading(each)
        }
        yield from (self._paint(f"log: {one_line(log)}", _DIM) for log in logs.values())

    def summary(self) -> Iterator[str]:
        verdict = self.verdict
        errors = Counter(each.state for each in verdict.findings if each.severity is Severity.ERROR)
        warnings = sum(
            each.severity is Severity.WARNING for each in verdict.findings_in(State.NEW, State.FLAKY)
        )
        skipped = [check.id for check in verdict.checks if check.status is CheckStatus.SKIPPED]
        unchecked = [
            check.id
            for check in verdict.checks
            if check.status in (CheckStatus.UNAVAILABLE, CheckStatus.INCOMPLETE) and not check.advisory
        ]
        counts = [
            (
                errors[State.NEW],
                plural(errors[State.NEW], "failure" if verdict.counts_all else "new failure"),
            ),
            (len(unchecked), one_line(f"no verdict from {some_of(unchecked, 6)}")),
            (errors[State.UNDECIDED], f"{errors[State.UNDECIDED]:,} undecided"),
            (warnings, plural(warnings, "warning")),
            (errors[State.FIXED], self._paint(f"{errors[State.FIXED]:,} fixed", _GREEN)),
            (errors[State.KNOWN], f"{errors[State.KNOWN]:,} known from before"),
            (bool(verdict.changed_lines), lines_ran(verdict)),
            (len(skipped), one_line(f"skipped {some_of(skipped, 6)}")),
        ]
        said = [text for count, text in counts if count]
        if not (said or verdict.checks):
            said = [
                "the change affects no check" if verdict.base != verdict.candidate else "nothing has changed"
            ]
        code = {Status.PASS: _GREEN, Status.FAIL: _RED, Status.INCOMPLETE: _YELLOW}[verdict.status]
        yield self._paint(f"greengate: {verdict.status}", f"{_BOLD};{code}") + (
            f" ({', '.join(said)})" if said else ""
        )


def _is_only_a_warning(finding: Finding) -> bool:
    return finding.state is State.NEW and finding.severity is Severity.WARNING


def _wants_reading(check: CheckResult) -> bool:
    return check.status in (CheckStatus.FAILED, CheckStatus.INCOMPLETE, CheckStatus.UNAVAILABLE)
