"""`skipped-test` and `focused-test`: markers that keep tests from running."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from greengate.model import Finding
from greengate.review.diff import Diff
from greengate.review.languages import is_test
from greengate.review.markers import Hit, added_markers

BARE_NAME = r"(?<![\w.$])"


def opens_a_statement(hit: Hit) -> bool:
    return re.search(r"(?:^|[{;(]|=>|\bawait|\bRSpec\.)\s*$", hit.before) is not None


def in_a_test(hit: Hit) -> bool:
    return is_test(hit.file.path)


def is_test_statement(hit: Hit) -> bool:
    return in_a_test(hit) and opens_a_statement(hit)


def is_runner_function(hit: Hit) -> bool:
    """`fit` is also what one does to a curve, and then the file defines or imports it."""
    return is_test_statement(hit) and not _defines(hit.source.text, hit.name)


@lru_cache(maxsize=8)
def _defines(text: str, name: str) -> bool:
    keyword = r"\b(?:function|const|let|var|def|func|import)\b"
    return re.search(rf"{keyword}[^\n=(]{{0,80}}\b{re.escape(name)}\b", text) is not None


def guards_an_old_test(hit: Hit) -> bool:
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


def stops_a_test(hit: Hit) -> bool:
    return not hit.is_conditional or guards_an_old_test(hit)


def stops_a_test_in_a_test(hit: Hit) -> bool:
    return in_a_test(hit) and stops_a_test(hit)


def is_on_a_test(hit: Hit) -> bool:
    """Room, Realm and others have an `Ignore` for fields."""
    return in_a_test(hit) or "Test" in hit.source.text


def skipped_tests(diff: Diff) -> Iterator[Finding]:
    for hit in added_markers(diff, "SKIPS"):
        yield hit.report(
            "skipped-test", f"`{_name(hit)}` was added, so this test can no longer fail the run."
        )


def focused_tests(diff: Diff) -> Iterator[Finding]:
    for hit in added_markers(diff, "FOCUSES"):
        yield hit.report("focused-test", f"`{_name(hit)}` keeps the other tests from running. Remove it.")


def _name(hit: Hit) -> str:
    """The marker without the test's title, where its pattern had to pass over that."""
    if re.search("[\"'`].*,", hit.name):
        return re.split("[,{]", hit.name)[-1].strip(" \"'")
    return hit.name + "]" * hit.name.startswith("#[")
