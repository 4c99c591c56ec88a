"""One verdict from those of a run that was split."""

from __future__ import annotations

from collections.abc import Sequence

from greengate.model import CheckResult, CheckStatus, Counts, Verdict
from greengate.store import cache
from greengate.text import plural
from greengate.values import replace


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
    for name in dict.fromkeys(check.id for check in worst_last if check.part):
        shards = [check for check in worst_last if check.id == name]
        checks[name] = _joined(shards)
        if checks[name].status is not CheckStatus.FAILED and not missing:
            gaps += filter(None, [_why_unproven(shards, count)])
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


def _joined(shards: Sequence[CheckResult]) -> CheckResult:
    """One suite's result, from its shards' with the worst last."""
    wholes = [each for each in shards if each.part and each.part.is_whole]
    ran = sum(each.tests.ran for each in wholes[:1] or shards if each.tests)
    worst = shards[-1]
    is_known = worst.status is CheckStatus.PASSED and any(each.status is CheckStatus.KNOWN for each in shards)
    return replace(
        worst,
        status=CheckStatus.KNOWN if is_known else worst.status,
        seconds=sum(each.seconds for each in shards),
        tests=Counts(ran, ran),
        part=None,
    )


def _why_unproven(shards: Sequence[CheckResult], count: int) -> str | None:
    """Why the shards do not show that each of a suite's tests ran once."""
    name, parts = shards[0].id, [each.part for each in shards if each.part]
    if any(part.is_whole for part in parts):
        return None
    remedy = "Give every shard the same options, variables and installed packages"
    tests = sorted(test for part in parts for test in part.tests)
    if len(parts) < count:
        return f"Only {len(parts)} of the {count} shards ran their part of {name}. {remedy}."
    if twice := len(tests) - len(set(tests)):
        return f"{plural(twice, 'test')} of {name} ran in more than one shard. {remedy}."
    if any(part.suite not in (None, cache.digest(tuple(tests))) for part in parts):
        return f"The shards of {name} found different tests, so some may not have run. {remedy}."
    if not any(each.tests and each.tests.ran for each in shards):
        return f"No shard ran a test of {name}. Add one, or run `greengate config set checks.{name}.enabled false`."
    return None


def _trees(verdict: Verdict) -> tuple[str | None, ...]:
    return tuple(side.tree if side else None for side in (verdict.base, verdict.candidate))
