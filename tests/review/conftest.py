import difflib

import pytest

from greengate.model import REVIEW_RULES, Change, Edit, Hunk
from greengate.review.rules import review
from greengate.text import lines_of
from support import MemoryFiles


def hunks(old, new):
    steps = difflib.SequenceMatcher(None, lines_of(old), lines_of(new), autojunk=False).get_opcodes()
    return tuple(
        Hunk(range(a + 1, b + 1), range(c + 1, d + 1)) for tag, a, b, c, d in steps if tag != "equal"
    )


@pytest.fixture(scope="session")
def reviewed():
    """Review the edit of a base, both as mappings of path to text; None deletes. For tables of cases:
    test_rules.py has the same through git."""

    def run(base, edit, severities=REVIEW_RULES):
        old = MemoryFiles({"LICENSE": "MIT\n", **base})
        new = MemoryFiles({path: text for path, text in {**old.paths, **edit}.items() if text is not None})
        edits = tuple(
            Edit(path, path, hunks(old.read(path), new.read(path)))
            if path in old.paths and path in new.paths
            else Edit(*(path if path in side.paths else None for side in (old, new)))
            for path in edit
        )
        return review(Change(old, new, edits), severities)

    return run


@pytest.fixture(scope="session")
def rules(reviewed):
    """The rules that fire when one file goes from `old` to `new`."""

    def run(path, new, old=None):
        return [found.rule for found in reviewed({} if old is None else {path: old}, {path: new})]

    return run
