from greengate.model import CheckResult, CheckStatus, Finding, Kind, Severity, State, Verdict
from greengate.report.text import render


def result(name, status, reason=None):
    return CheckResult(name, Kind.LINT, ".", name, status, reason=reason)


def test_the_last_line_names_the_check_that_gave_no_verdict():
    checks = (result("a", CheckStatus.INCOMPLETE, "it timed out"), result("b", CheckStatus.SKIPPED, "why"))
    assert render(Verdict(None, None, checks)).endswith("incomplete (no verdict from a, skipped b)\n")


def test_a_warning_is_not_counted_as_a_new_failure():
    findings = (Finding("a", "r", "m", severity=Severity.WARNING), Finding("a", "r", "n", state=State.KNOWN))
    report = render(Verdict(None, None, (result("a", CheckStatus.KNOWN),), findings))
    assert report.startswith("✓ a  1 known, 1 warning\n")


def test_many_checks_that_are_skipped_for_one_reason_share_a_line():
    checks = (
        *(result(name, CheckStatus.SKIPPED, "no grant") for name in "abcd"),
        result("e", CheckStatus.PASSED),
    )
    assert render(Verdict(None, None, checks)).startswith("✓ e  passed\n- a, b, c, d: no grant\n\n")
