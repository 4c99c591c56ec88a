"""`skipped-test` and `focused-test`: markers that keep tests from running."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from greengate.model import Finding
from greengate.review.diff import Diff
from greengate.review.languages import is_test
from greengate.review.markers import Hit, Marker, added_markers

_ALONE = r"(?<![\w.$])"
_RUNNER = rf"{_ALONE}(?:(?:Deno|QUnit)\.)?(?:it|test|describe|context|suite|specify|bench)(?:\.\w++){{0,2}}?"
#: A test's first argument is its title; a query's `context.only(id)` has none.
_TITLED = r"""(?=\s?\(\s*+(?:["'`]|$|[\w.]++,|(?:async )?(?:\(|function\b|\{)))"""
_CALLED = rf"(?:{_TITLED}|(?=\.(?:each|for|concurrent|sequential|failing|serial)\b))"
_OPTION = r"\b(?:it|test|describe|suite)\([^\n]{0,200}?\{[^{}\n]{0,80}?\b"
_EXAMPLE = r"\b(?:it|describe|context|specify|scenario|feature) [^\n]{1,200}?, "


def _opens_a_statement(hit: Hit) -> bool:
    return re.search(r"(?:^|[{;(]|=>|\bawait|\bRSpec\.)\s*$", hit.before) is not None


def _in_a_test(hit: Hit) -> bool:
    return is_test(hit.file.path)


def _a_test_statement(hit: Hit) -> bool:
    return _in_a_test(hit) and _opens_a_statement(hit)


def _a_runner_s_own(hit: Hit) -> bool:
    """`fit` is also what one does to a curve, and then the file defines or imports it."""
    return _a_test_statement(hit) and not _defines(hit.source.text, hit.name)


@lru_cache(maxsize=8)
def _defines(text: str, name: str) -> bool:
    keyword = r"\b(?:function|const|let|var|def|func|import)\b"
    return re.search(rf"{keyword}[^\n=(]{{0,80}}\b{re.escape(name)}\b", text) is not None


def _a_runner_s_method(hit: Hit) -> bool:
    return _in_a_test(hit) or (_opens_a_statement(hit) and hit.name.startswith(("it.", "describe.", "test.")))


def _guards_an_old_test(hit: Hit) -> bool:
    """A condition on a new test says where it applies. On an old test, it stops what used to run."""
    if re.match(r"\(?\s*(?:[Tt]rue|1)\b", hit.after):
        return True
    if re.fullmatch(r"(?!pytestmark)\w+ = ", hit.before):
        return False
    if hit.is_annotation:
        below = range(hit.line + 1, hit.line + 40)
        headers = [
            n for n in below if re.match(r"\s*(?:\w+ ){0,3}(?:def|class|void|fun|fn) ", hit.source.line(n))
        ]
    else:
        around = hit.source.enclosing(hit.line)
        headers = [
            n for n in around if re.search(r"\b(?:def|func|function|void|it|test)\b", hit.source.line(n))
        ]
    if not headers or re.search(r"=>|\bfunction\b", hit.after):
        title = re.search(r"\(([\"'`].+[\"'`]),", hit.after)
        return title[1] in hit.file.old.text if title else bool(hit.file.old.text)
    return hit.source.line(headers[0]).strip().partition("(")[0] + "(" in hit.file.old.text and (
        headers[0] not in hit.file.added or not re.search(r"[\"'`]", hit.source.line(headers[0]))
    )


def _stops_a_test(hit: Hit) -> bool:
    return not hit.is_conditional or _guards_an_old_test(hit)


def _stops_a_test_in_a_test(hit: Hit) -> bool:
    return _in_a_test(hit) and _stops_a_test(hit)


def _a_runner_s_skip(hit: Hit) -> bool:
    """Playwright's `test.skip(condition, reason)` and Mocha's `this.skip()` stand inside the test."""
    inside = hit.after.startswith("()") or not re.match(_TITLED + r"(?!\(\w+,\s*[\"'])|\.", hit.after)
    if not inside:
        return _a_runner_s_method(hit)
    return _in_a_test(hit) and (
        _stops_a_test(hit) if hit.after.startswith("()") else _guards_an_old_test(hit)
    )


def _is_no_mapping(hit: Hit) -> bool:
    """Room, Realm and others have an `Ignore` for fields."""
    return _in_a_test(hit) or "Test" in hit.source.text


SKIPS = (
    Marker("python", r"@?(?:pytest\.)?\bmark\.(?:skip|xfail)\b(?!\((?!reason|strict|raises|run|[\"')]|$))"),
    Marker("python", r"@(?:unittest\.)?(?:skip|expectedFailure)\b(?!\.)", counts=_in_a_test),
    Marker(
        "python",
        r"@?(?:pytest\.)?\bmark\.(?:skipif\b|xfail(?=\((?!reason|strict|raises|run|[\"')]|$)))"
        r"|@(?:unittest\.)?skip(?:If|Unless)\b",
        counts=_guards_an_old_test,
    ),
    Marker(
        "python",
        r"\bpytest\.(?:skip|xfail)\(|\bself\.skipTest\(|\braise (?:unittest\.)?SkipTest\b",
        counts=_stops_a_test_in_a_test,
    ),
    Marker("python", r"\b__test__ = False\b", counts=_in_a_test),
    Marker(
        "typescript",
        rf"(?:{_RUNNER}\.(?:skip|fixme|ignore)|\b(?:this|t|ctx)\.skip(?=\(\)))(?=[(.`])",
        counts=_a_runner_s_skip,
    ),
    Marker("typescript", rf"{_RUNNER}\.(?:skipIf|runIf)\b", counts=_guards_an_old_test),
    Marker(
        "typescript", rf"{_ALONE}x(?:it|test|describe|context|specify){_CALLED}", counts=_opens_a_statement
    ),
    Marker(
        "typescript",
        rf"{_OPTION}(?:skip|ignore): (?:true\b|[\"'])(?=.{{0,200}}\}},)",
        counts=_a_test_statement,
    ),
    Marker("go", r"\b(?:t|tb|b|f|\w{1,20}\.T\(\))\.Skip(?:f|Now)?\(", counts=_stops_a_test_in_a_test),
    Marker("go", rf"{_ALONE}[XP](?:It|Describe|Context|When|Entry|DescribeTable)\(", counts=_in_a_test),
    Marker("rust", r"#\[ignore\b"),
    Marker("rust", r"#\[cfg_attr\([^\n]{1,120}, ?ignore\b", counts=_guards_an_old_test),
    Marker("ruby", rf"{_ALONE}x(?:it|describe|context|specify|scenario)(?=[ (])", counts=_a_test_statement),
    Marker(
        "ruby",
        rf"{_ALONE}(?:skip|pending)(?=$|[ (][\"']| if | unless )",
        counts=lambda hit: _a_test_statement(hit) and _stops_a_test(hit),
    ),
    Marker("ruby", rf"{_EXAMPLE}(?::skip\b|skip: (?:true|[\"']))", counts=_a_test_statement),
    Marker("java kotlin groovy scala", r"@(?:[a-z.]{1,40}\.)?(?:Disabled|Ignore)\b", counts=_is_no_mapping),
    Marker("java kotlin", r"@Disabled(?:On|If|For|In)\w++", counts=_guards_an_old_test),
    Marker("java kotlin", r"@Test ?\([^\n]{0,80}\benabled ?= ?false\b"),
    Marker("scala", rf"{_ALONE}ignore(?=\(\")|(?<=\" )ignore(?= \{{)|(?<=\")\.ignore\b", counts=_in_a_test),
    Marker("csharp fsharp", r"\[<?(?:Fact|Theory)\([^\n]{0,120}?\bSkip(?= ?=)"),
    Marker("csharp fsharp", r"(?:\[<?|, ?)Ignore(?=[(\]>])", counts=_is_no_mapping),
    Marker("vbnet", r"<(?:Fact|Theory)\([^\n]{0,120}?\bSkip(?= ?:=)"),
    Marker("vbnet", r"(?:<|, ?)Ignore(?=[(>])", counts=_is_no_mapping),
    Marker("meson", r"\bshould_fail ?: ?true\b"),
    Marker("csharp vbnet", r"\bAssert\.(?:Ignore|Skip|Inconclusive)\(", counts=_stops_a_test),
    Marker("swift", r"\bXCTSkip\(", counts=_stops_a_test),
    Marker("swift", r"\bXCTSkip(?:If|Unless)\b", counts=_guards_an_old_test),
    Marker("swift", r"@(?:Test|Suite)\([^\n]{0,200}?\.disabled\b(?!\(if)"),
    Marker("php", r"\bmarkTest(?:Skipped|Incomplete)\(", counts=_stops_a_test),
    Marker("php", r"(?<=\}\))->skip(?=\((?:\)|[\"']))", counts=_in_a_test),
    Marker("elixir", r"@(?:module|describe)?tag (?::skip\b|skip:(?= (?:true|\")))"),
    Marker("dart", r"(?:(?<=\}, )|(?<=^  )|(?<=^    ))skip:(?= (?:true|[\"']))|@Skip\b", counts=_in_a_test),
    Marker("cpp", r"\bTEST(?:_[FP])?\((?:\w++, ?)?DISABLED_\w*+"),
    Marker("cpp", r"\bGTEST_SKIP\(|\bSKIP\(", counts=_stops_a_test_in_a_test),
    Marker("zig", r"\breturn error\.SkipZigTest\b", counts=_stops_a_test),
    Marker(
        "haskell",
        rf"{_ALONE}(?:x(?:it|describe|context)(?= \")|pendingWith\b|ignoreTest\b)",
        counts=_in_a_test,
    ),
    Marker("ocaml", r"\bAlcotest\.skip\b", counts=_stops_a_test),
    Marker("erlang", r"\{skip,", counts=_stops_a_test_in_a_test),
    Marker("lua", rf"{_ALONE}pending\(", counts=_stops_a_test_in_a_test),
    Marker("perl", r"\bplan[ (]skip_all\b", counts=_stops_a_test),
    Marker(
        "bash",
        r"(?<![\w$-])skip(?=$| [\"'])",
        counts=lambda hit: _a_test_statement(hit) and _stops_a_test(hit),
    ),
)

FOCUSES = (
    Marker("typescript", rf"{_RUNNER}\.only{_CALLED}", counts=_a_runner_s_method),
    Marker("typescript", rf"{_ALONE}f(?:it|describe){_CALLED}", counts=_a_runner_s_own),
    Marker("typescript", rf"{_OPTION}only: true\b(?=.{{0,200}}\}},)", counts=_a_test_statement),
    Marker(
        "ruby haskell", r"(?<!\w)f(?:it|describe|context|specify)(?=[ (][\"'A-Z{])", counts=_a_runner_s_own
    ),
    Marker("ruby", rf"{_EXAMPLE}(?::focus\b|focus: true\b)", counts=_a_test_statement),
    Marker(
        "go", rf"{_ALONE}F(?:It|Describe|Context|When|Entry|DescribeTable)(?=\(\")", counts=_a_runner_s_own
    ),
    Marker("swift", rf"{_ALONE}f(?:it|describe|context)(?=\(\")", counts=_a_runner_s_own),
    Marker("php", r"(?<=^\}\))->only(?=\(\))", counts=_in_a_test),
    Marker("dart", r"(?<=\}, )solo: true\b", counts=_in_a_test),
    Marker("scala", r"(?<=\")\.only(?=\))", counts=_in_a_test),
    Marker("groovy", r"@IgnoreRest\b"),
)


def skipped_tests(diff: Diff) -> Iterator[Finding]:
    for hit in added_markers(diff, SKIPS):
        yield hit.report("skipped-test", f"`{_name(hit)}` was added, so a failure of this test goes unseen.")


def focused_tests(diff: Diff) -> Iterator[Finding]:
    for hit in added_markers(diff, FOCUSES):
        yield hit.report("focused-test", f"`{_name(hit)}` keeps the other tests from running. Remove it.")


def _name(hit: Hit) -> str:
    """The marker without the test's title, where its pattern had to pass over that."""
    if re.search("[\"'`].*,", hit.name):
        return re.split("[,{]", hit.name)[-1].strip(" \"'")
    return hit.name + "]" * hit.name.startswith("#[")
