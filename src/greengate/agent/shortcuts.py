"""Ways round a failure that show only over the course of a task, and not in its final diff."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from os.path import lexists

from greengate.model import Change, Files, Finding, Kind, Severity, Verdict
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.review.cases import Case, cases_in
from greengate.review.diff import finding, read
from greengate.review.languages import is_test, language_of
from greengate.text import lines_of
from greengate.values import replace

_FAILED = r"(?m)^.*(?:FAIL|[Ff]ailed|not ok|[✕✖✗●\u00d7]).*$"
_ASSERTS = r"(?i)assert|expect|should|require\.|\bif\b.*[!=]="
_LITERAL = r"""(?<![\w.])-?\d+(?:\.\d+)?\b|"[^"\n]+"|'[^'\n]+'"""
_COMPARES = r"\b(?:if|elif|case|when)\b.*(?:==|\bin\b|\bis\b|\.equals\()|\bcase\b|===?.*\?"


@dataclass
class Seen:
    """The failures that a task has met in one work tree."""

    #: The files in which the gate found an error.
    files: set[str] = field(default_factory=set)
    #: The tree in which each test failed last, by its file and its name in the source.
    tests: dict[tuple[str, str], str] = field(default_factory=dict)

    def note_verdict(self, verdict: Verdict, tree: Tree) -> None:
        for each in (each for each in verdict.blocking if each.path and each.source != "review"):
            self.files.add(each.path or "")
            self._note(tree, each.path or "", each.test or "")

    def note_output(self, output: str, change: Change, tree: Tree) -> None:
        """The agent ran the tests itself. Only those in files that it has edited can be its own."""
        said = "\n".join(re.findall(_FAILED, output))
        for edit in change.edits:
            self._note(tree, edit.path, said)

    def _note(self, tree: Tree, path: str, said: str) -> None:
        for case in cases_in(read(tree, path)) if said else ():
            if re.search(rf"(?<!\w){re.escape(case.name)}(?!\w)", said):
                self.tests[path, case.name] = tree.id


def reports_a_failure(output: str) -> bool:
    return re.search(_FAILED, output) is not None


def found_in(seen: Seen, repository: Repository, change: Change) -> list[Finding]:
    found = [*_ignored(seen, repository, change.candidate), *_bent(seen, repository, change)]
    return [*found, *_special_cases(seen, repository, change)]


def _concern(rule: str, message: str, path: str, line: int | None, what: str) -> Finding:
    made = finding(rule, message, path, line, hides={Kind.TEST})
    return replace(made, severity=Severity.WARNING, details=what, fingerprint=f"{rule} {path} {what}")


def _ignored(seen: Seen, repository: Repository, now: Files) -> Iterator[Finding]:
    gone = [path for path in sorted(seen.files) if path not in now.paths and lexists(repository.root / path)]
    for path in sorted(repository.ignored_among(gone)) if gone else ():
        message = (
            "This file failed a check. It is still there, but git now ignores it, so it is no longer checked."
        )
        yield _concern("loosened-check", message, path, None, "ignored")


def _bent(seen: Seen, repository: Repository, change: Change) -> Iterator[Finding]:
    """The base's own tests are run on the new code; this is for those that the task wrote."""
    for (path, name), tree in seen.tests.items():
        before, now = _case(repository.tree(tree), path, name), _case(change.candidate, path, name)
        if before is None or _case(change.base, path, name):
            continue
        kept = "".join(read(change.candidate, path).text.split())
        claims = [text.strip() for text in _body(before) if re.search(_ASSERTS, text)]
        if dropped := [claim for claim in claims if "".join(claim.split()) not in kept]:
            message = (
                f"The new test `{name}` failed, and was then changed. It no longer has: {dropped[0][:200]}"
            )
            yield _concern("changed-test", message, path, now.line if now else None, name)


def _special_cases(seen: Seen, repository: Repository, change: Change) -> Iterator[Finding]:
    """Added code that compares with a test's own input, and returns what that test expects."""
    for edit in change.edits:
        is_code = edit.new and language_of(edit.path) and not is_test(edit.path)
        text = lines_of(change.candidate.read(edit.path)) if is_code and edit.hunks else []
        for at in (
            at for hunk in edit.hunks for at in hunk.new if text and re.search(_COMPARES, text[at - 1])
        ):
            given = _literals(text[at - 1].partition("return")[0]) - {"0", "1", "-1"}
            answer = re.search(r"\breturn\b.*", "\n".join(text[at - 1 : at + 1]))
            expected = _literals(answer[0]) if answer and given else set()
            if expected and (test := _test_with(given | expected, seen, repository, change)):
                message = (
                    f"This code answers the very input of the test {test} with the value that it expects."
                )
                yield _concern("suppression", message, edit.path, at, test)


def _test_with(literals: set[str], seen: Seen, repository: Repository, change: Change) -> str | None:
    for (path, name), tree in seen.tests.items():
        case = _case(repository.tree(tree), path, name)
        if case and literals <= _literals("\n".join(_body(case))):
            return f"`{name}`"
    # The agent may have run the tests where we could not see it.
    assert isinstance(change.base, Tree)
    longest = re.sub(r"[][\\.*+?^$(){}|]", r"\\\g<0>", max(literals, key=len))
    for path, line in change.base.search(f"^.*{longest}.*$", ["."], ()):
        if is_test(path) and re.search(_ASSERTS, line) and literals <= _literals(line):
            return f"in {path}"
    return None


def _case(files: Files, path: str, name: str) -> Case | None:
    return next((case for case in cases_in(read(files, path)) if case.name == name), None)


def _body(case: Case) -> list[str]:
    return [case.source.line(line) for line in case.lines]


def _literals(text: str) -> set[str]:
    return {found.strip("\"'") for found in re.findall(_LITERAL, text)}
