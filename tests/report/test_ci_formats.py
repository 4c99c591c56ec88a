import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from greengate.model import CheckResult, CheckStatus, Finding, Kind, Severity, State, Verdict
from greengate.report import agent, azure, github, gitlab, junit, markdown, rdjsonl, sarif
from greengate.report import json as json_format
from greengate.report import text as text_format

FORMATS = [azure, github, gitlab, junit, markdown, rdjsonl, sarif]
PIECES = [
    *("\n", "\r", "\r\n", "\u2028", "\x85", "\0", "\x1b[31m", "\udcff", "\uffff", "\n::error::x", "::", " "),
    *("##[error]", "##vso[task.complete]", "#", "%", "%0A", ",", ";", "]", "]]>", "<b>", "&", '"', "|", "\\"),
    *("`", "``", "[a](b)", "@all", "*"),
]
HOSTILE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map(lambda p: "a" + "".join(p))
quickly = settings(max_examples=60)


def check(name, status, reason=None):
    return CheckResult(name, Kind.LINT, ".", name, status, reason=reason)


def verdict(*findings, **fields):
    return Verdict(None, None, findings=findings, **fields)


def everywhere(text):
    """One finding, one check and one note, with this text in each of their fields."""
    found = Finding(text, text, text, text, 3, 2, test=text)
    return verdict(found, checks=(check(text, CheckStatus.INCOMPLETE, text),), notes=(text,))


FULL = verdict(
    Finding("review", "stub", "a warning", "b.py", 1, severity=Severity.WARNING, fingerprint="w"),
    Finding("ruff", "F401", "a new error", "a.py", 3, 8, 3, 10, fingerprint="n"),
    Finding("ruff", "F401", "an old error", "a.py", 9, state=State.KNOWN, fingerprint="k"),
    Finding("ruff", "F401", "a fixed error", "a.py", 12, state=State.FIXED, fingerprint="f"),
    checks=(
        check("ruff", CheckStatus.FAILED),
        check("own", CheckStatus.FAILED, "exit 7"),
        check("mypy", CheckStatus.UNAVAILABLE, "not installed"),
        check("tsc", CheckStatus.INCOMPLETE, "timed out"),
        check("pytest", CheckStatus.SKIPPED, "awaits a grant"),
        check("black", CheckStatus.PASSED),
    ),
    gaps=("no base",),
    notes=("a note",),
)


@pytest.mark.parametrize("form", FORMATS)
def test_a_format_shows_all_that_is_not_green(form):
    out = form.render(FULL)
    said = (
        "a new error",
        "a warning",
        "exit 7",
        "not installed",
        "timed out",
        "awaits a",
        "no base",
        "a note",
    )
    assert [each for each in said if each not in out] == (["awaits a", "a note"] if form is rdjsonl else [])
    assert ("an old error" in out) == (form is gitlab)
    assert "a fixed error" not in out


@pytest.mark.parametrize("form", [*FORMATS, agent, json_format, text_format])
@quickly
@given(HOSTILE)
def test_no_text_becomes_a_command_in_a_log(form, text):
    out = form.render(everywhere(text))
    out.encode()
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f]", out)
    assert "\u2028" not in out or form not in FORMATS
    assert "##[" not in out
    assert out.count("##vso[") == (2 if form is azure else 0)
    assert len(re.findall(r"(?m)^\s*::", out)) == (3 if form is github else 0)


@quickly
@given(st.text("ab %,:;]\n0AD25", min_size=1).map("a{}b".format))
def test_annotations_decode_to_the_path_and_message(text):
    one = verdict(Finding("ruff", "F401", text, text, 3))
    _, properties, message = github.render(one).split("\n")[0].split("::", 2)
    assert unquote(dict(pair.split("=") for pair in properties[6:].split(","))["file"]) == text
    assert unquote(message) == f"{text}:3: {text}"
    properties, message = azure.render(one).split("\n")[0].replace("%AZP25", "%25").split("]", 1)
    assert unquote(properties.split(";")[1]) == f"sourcepath={text}"
    assert unquote(message) == text


@quickly
@given(HOSTILE)
def test_documents_parse_and_keep_their_shape(text):
    hostile = everywhere(text)
    assert len(json.loads(gitlab.render(hostile))) == 3
    assert len([json.loads(line) for line in rdjsonl.render(hostile).splitlines()]) == 2
    assert len(ElementTree.fromstring(junit.render(hostile)).findall(".//testcase")) == 3
    (result,) = json.loads(sarif.render(hostile))["runs"][0]["results"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote(uri, errors="surrogateescape") == text


@quickly
@given(HOSTILE)
def test_markdown_keeps_its_structure(text):
    def tags(document):
        return re.findall(r"</?\w+", MarkdownIt("commonmark").enable("table").render(document))

    assert tags(markdown.render(everywhere(text))) == tags(markdown.render(everywhere("a")))


@quickly
@given(HOSTILE)
def test_json_reads_back_exactly(text):
    assert json_format.parse(json_format.render(everywhere(text))) == everywhere(text)


@pytest.mark.parametrize("form", [agent, text_format])
@quickly
@given(HOSTILE)
def test_no_name_or_message_starts_a_line_of_a_plain_report(form, text):
    def openings(text):
        found = Finding(text, text, text, text, 3, excerpt=text)
        failed = CheckResult(text, Kind.LINT, ".", text, CheckStatus.FAILED, fix=text, log=text)
        return re.findall(r"(?m)^\S", form.render(verdict(found, checks=(failed,))))

    assert openings(text + "\ngreengate: pass") == openings("a")


def test_sarif_takes_a_path_with_half_of_a_pair():
    assert '"uri": "a%EF%BF%BD"' in sarif.render(verdict(Finding("a", "b", "c", "a\ud83d")))


def test_github_annotates_errors_first_and_counts_the_rest():
    levels = [Severity.WARNING, Severity.ERROR] * 150
    many = verdict(
        *(Finding("a", "b", f"m{n}!\nmore", "a.py", n + 1, severity=s) for n, s in enumerate(levels))
    )
    out = github.render(many)
    assert re.findall(r"(?m)^::(\w+)", out) == ["error"] * 10 + ["warning"] * 10
    assert "280 more findings" in out
    assert all(f"m{n}!" in github.summary(many) for n in range(300))


@pytest.mark.parametrize(("count", "whole"), [(1000, True), (20_000, False)])
def test_the_summary_stays_under_github_s_limit(count, whole):
    out = github.summary(verdict(*[Finding("a", "b", "\u00e9" * (2_000_000 // count), "a.py")] * count))
    assert len(out.encode()) < 1024 * 1024
    rows, left_out = out.count("| error |"), re.search(r"([\d,]+) more rows", out)
    assert (rows == count) == whole
    assert whole or rows + int(left_out[1].replace(",", "")) == count


def test_github_s_whole_annotation():
    line = "::error file=a.py,line=3,endLine=3,col=8,endColumn=10,title=ruff F401::a.py:3:8: a new error"
    assert line in github.render(FULL).split("\n")


def test_gitlab_s_fingerprints_are_distinct():
    twice = verdict(*[Finding("a", "b", "c", "a.py", 1)] * 2)
    assert len({issue["fingerprint"] for issue in json.loads(gitlab.render(twice))}) == 2


def test_junit_fails_only_on_what_blocks_and_is_never_empty():
    counts = ElementTree.fromstring(junit.render(FULL)).attrib
    assert (counts["failures"], counts["errors"], counts["skipped"]) == ("2", "3", "3")
    assert ElementTree.fromstring(junit.render(verdict())).attrib["tests"] == "1"


def test_sarif_has_a_rule_and_a_region_for_each_result():
    (run,) = json.loads(sarif.render(FULL))["runs"]
    assert {result["ruleId"] for result in run["results"]} == {
        r["id"] for r in run["tool"]["driver"]["rules"]
    }
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 3, "startColumn": 8, "endLine": 3, "endColumn": 10}


def test_rdjsonl_counts_columns_in_bytes():
    out = rdjsonl.render(verdict(Finding("a", "b", "c", "a.py", 1, 5, excerpt="\u00e9 = x")))
    assert json.loads(out)["location"]["range"]["start"] == {"line": 1, "column": 6}
