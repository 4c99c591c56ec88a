"""SARIF 2.1.0, with what GitHub's code scanning requires of it."""

from __future__ import annotations

import re
from urllib.parse import quote

from greengate.model import Finding, Severity, State, Status, Verdict
from greengate.report.entries import findings, fingerprint, message, remarks, text, title
from greengate.report.json_text import dumps

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
#: Half of a pair, as a tool's JSON may hold. The other surrogates stand for a name's bytes.
_NO_BYTE = "[\ud800-\udc7f\udd00-\udfff]"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTICE: "note"}


def render(verdict: Verdict) -> str:
    about_the_run = remarks(verdict)
    # A failed check is a result even without a finding, or a red run would look clean.
    results = [*findings(verdict), *(remark for remark in about_the_run if remark.rule == "failed")]
    notifications = [
        {"level": _LEVELS[remark.severity], "message": {"text": message(remark)}}
        for remark in about_the_run
        if remark.rule != "failed"
    ]
    rules = {_rule_id(finding): _rule(finding) for finding in results}
    run = {
        "tool": {"driver": {"name": "greengate", "rules": list(rules.values())}},
        "invocations": [
            {
                "executionSuccessful": verdict.status is not Status.INCOMPLETE,
                "toolExecutionNotifications": notifications,
            }
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding) for finding in results],
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule_id(finding: Finding) -> str:
    return text(f"{finding.source}/{finding.rule}".rstrip("/"))


def _rule(finding: Finding) -> dict[str, object]:
    return {
        "id": _rule_id(finding),
        "shortDescription": {"text": title(finding)},
        "fullDescription": {"text": f"{title(finding)}, found in this change and not in its base."},
        "help": {"text": "Run `greengate run --base BRANCH` to see this finding on your own machine."},
    }


def _result(finding: Finding) -> dict[str, object]:
    uri = quote(re.sub(_NO_BYTE, "\ufffd", finding.path or "."), errors="surrogateescape")
    # In a SARIF message, `[text](target)` is a link.
    said = message(finding).replace("](", "\\](")
    return {
        "ruleId": _rule_id(finding),
        "level": _LEVELS[finding.severity],
        "message": {"text": said},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": _region(finding)}}],
        # GitHub computes `primaryLocationLineHash` itself, and warns of any other value.
        "partialFingerprints": {"greengate/v1": fingerprint(finding)},
        **({"baselineState": "new"} if finding.state is State.NEW else {}),
    }


def _region(finding: Finding) -> dict[str, int]:
    line, column = finding.line or 1, finding.column or 1
    end = max((line, column), (finding.end_line or line, finding.end_column or column))
    return {"startLine": line, "startColumn": column, "endLine": end[0], "endColumn": end[1]}
