"""GitLab's Code Quality report. It holds the known findings too, because GitLab compares by itself."""

from __future__ import annotations

from collections import Counter

from greengate.model import Severity, State, Verdict
from greengate.report.entries import entries, fingerprint, message, text, title
from greengate.report.json_text import dumps

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTICE: "info"}


def render(verdict: Verdict) -> str:
    issues = []
    seen: Counter[str] = Counter()
    # An old failing test would be shown as fixed by each change that does not run it.
    known = (finding for finding in verdict.findings_in(State.KNOWN) if not finding.test)
    for finding in [*entries(verdict), *known]:
        # GitLab shows only one of the issues that share a fingerprint.
        own = fingerprint(finding)
        issues.append(
            {
                "description": message(finding),
                "check_name": title(finding),
                "fingerprint": f"{own}-{seen[own]}" if seen[own] else own,
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": text(finding.path or "."), "lines": {"begin": finding.line or 1}},
            }
        )
        seen[own] += 1
    return dumps(issues, indent=2)
