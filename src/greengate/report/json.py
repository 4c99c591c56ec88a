"""The verdict and the profile as JSON, schema 1. Fields may be added, and none is removed."""

from __future__ import annotations

import json
from typing import Any

from greengate.model import Check, NotRun, Profile, Verdict
from greengate.report.json_text import dumps

SCHEMA = 1
_INTERNAL = ("hides", "details", "in_set_up", "fixable")


def render(verdict: Verdict) -> str:
    document = {
        "schema": SCHEMA,
        "status": verdict.status,
        "shard": verdict.shard,
        "base": verdict.base and vars(verdict.base),
        "candidate": verdict.candidate and vars(verdict.candidate),
        "checks": [
            {
                **vars(each),
                "tier": each.tier,
                "seconds": round(each.seconds, 3),
                "tests": each.tests and vars(each.tests),
                "part": each.part and vars(each.part),
            }
            for each in verdict.checks
        ],
        "findings": [
            {key: value for key, value in vars(each).items() if key not in _INTERNAL}
            for each in verdict.findings
        ],
        "changed_lines": verdict.changed_lines and vars(verdict.changed_lines),
        "gaps": verdict.gaps,
        "notes": verdict.notes,
    }
    return dumps(document)


def parse(text: str) -> Verdict:
    """The verdict that `render` wrote. Raises ValueError for anything else."""
    from pydantic import TypeAdapter

    document = json.loads(text)
    if not isinstance(document, dict) or document.get("schema") != SCHEMA or "findings" not in document:
        raise ValueError(f"it is not a greengate JSON report of schema {SCHEMA}")
    return TypeAdapter(Verdict).validate_python(document)


def render_profile(profile: Profile) -> str:
    projects = [
        {
            "dir": project.dir,
            "ecosystems": [project.ecosystem],
            "package_manager": project.package_manager,
            "name": project.name,
            "depends_on": project.depends_on,
        }
        for project in profile.projects
    ]
    document = {
        "schema": SCHEMA,
        "projects": projects,
        "checks": list(map(_detected, profile.checks)),
        "problems": list(map(vars, profile.problems)),
        "not_run": list(map(_not_run, profile.not_run)),
    }
    return dumps(document, indent=2)


def _detected(check: Check) -> dict[str, Any]:
    return {
        "id": check.id,
        "kind": check.kind,
        "tier": check.tier,
        "dir": check.dir,
        "command": check.command,
        "automatic": not check.grants,
        "evidence": check.evidence,
        "grants": sorted(check.grants),
        "advisory": check.advisory,
        "hook": check.hook,
    }


def _not_run(entry: NotRun) -> dict[str, str]:
    reason = f"{entry.reason}. To run it, {entry.advice}" if entry.advice else entry.reason
    return {"name": entry.name, "evidence": entry.evidence, "reason": reason}
