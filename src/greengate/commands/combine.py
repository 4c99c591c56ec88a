"""One verdict from those of a run that was split."""

from __future__ import annotations

from collections.abc import Sequence

from greengate.model import CheckStatus, Verdict


def combine(parts: Sequence[Verdict]) -> Verdict:
    first = parts[0]
    count = int((first.shard or "1/1").partition("/")[2])
    expected = [f"{number}/{count}" for number in range(1, count + 1)]
    own: dict[str, Verdict] = {}
    gaps = []
    for part in parts:
        shard = part.shard or "1/1"
        if _trees(part) != _trees(first) or shard not in expected:
            gaps.append(
                f"Shard {shard} is from another tree, base or split. Run every shard on the same commit."
            )
        else:
            own.setdefault(shard, part)
    if missing := [shard for shard in expected if shard not in own]:
        gaps.append(f"No result for shard {', '.join(missing)}. Run it, and give `combine` its JSON too.")
    # A check that others need runs in each of their shards.
    worst_last = sorted(
        (check for part in own.values() for check in part.checks),
        key=lambda check: (
            check.status not in (CheckStatus.PASSED, CheckStatus.KNOWN),
            check.status is CheckStatus.FAILED,
        ),
    )
    checks = {check.id: check for check in worst_last}
    findings = {
        (finding.fingerprint, finding.state): finding for part in own.values() for finding in part.findings
    }
    return Verdict(
        base=first.base,
        candidate=first.candidate,
        checks=tuple(sorted(checks.values(), key=lambda check: (check.id != "syntax", check.dir, check.id))),
        findings=tuple(sorted(findings.values(), key=lambda each: (each.path or "", each.line or 0))),
        gaps=tuple(dict.fromkeys([*(gap for part in own.values() for gap in part.gaps), *gaps])),
        notes=tuple(dict.fromkeys(note for part in own.values() for note in part.notes)),
    )


def _trees(verdict: Verdict) -> tuple[str | None, ...]:
    return tuple(side.tree if side else None for side in (verdict.base, verdict.candidate))
