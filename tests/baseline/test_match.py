from dataclasses import replace
from difflib import SequenceMatcher

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greengate.baseline.lines import LineMap
from greengate.baseline.match import match
from greengate.baseline.wording import masked
from greengate.model import Change, Edit, Finding, Hunk, Kind
from greengate.tools.tool import Tool
from support import MemoryFiles


def change(old, new, renames=None):
    """Between two mappings of path to lines."""
    renames = renames or {}
    edits = [Edit(None, path) for path in new if path not in old and path not in renames.values()]
    for path, lines in old.items():
        now = renames.get(path, path)
        if now not in new:
            edits.append(Edit(path, None))
        elif now != path or new[now] != lines:
            steps = SequenceMatcher(None, lines, new[now], autojunk=False).get_opcodes()
            hunks = [
                Hunk(range(a + 1, b + 1), range(c + 1, d + 1)) for tag, a, b, c, d in steps if tag != "equal"
            ]
            edits.append(Edit(path, now, tuple(hunks)))
    sides = (
        MemoryFiles({path: "\n".join(lines) + "\n" for path, lines in side.items()}) for side in (old, new)
    )
    return LineMap(Change(*sides, tuple(edits)))


def lint(files):
    """A linter that reports `bad_X(…)` with a message that names only X."""
    return [
        Finding("lint", "B1", f"{text.strip()[4]} is bad", path, number)
        for path, lines in files.items()
        for number, text in enumerate(lines, 1)
        if text.strip().startswith("bad_")
    ]


def new_places(old, new, renames=None):
    return [(each.path, each.line) for each in match(lint(old), lint(new), change(old, new, renames)).new]


@st.composite
def harmless_edits(draw):
    """Files of functions, and the same after edits that add no diagnostic."""
    serial = iter(range(10**6))
    statement = st.sampled_from(["bad_a", "bad_b", "fine", "fine"]).map(
        lambda name: f"    {name}({next(serial)})"
    )
    function = st.lists(statement, min_size=1, max_size=4).map(
        lambda body: [f"def f{next(serial)}():", *body]
    )
    old = {name: draw(st.lists(function, min_size=1, max_size=4)) for name in ("a.py", "b.py")}
    new = {name: [list(each) for each in functions] for name, functions in old.items()}
    for _ in range(draw(st.integers(0, 6))):
        functions = new[draw(st.sampled_from(sorted(new)))]
        if not functions:
            continue
        chosen = draw(st.sampled_from(functions))
        at = draw(st.integers(1, len(chosen)))
        action = draw(st.sampled_from(["insert", "delete", "indent", "move", "drop"]))
        if action == "insert":
            chosen.insert(at, f"    fine({next(serial)})")
        elif action == "delete":
            del chosen[at : at + 1]
        elif action == "indent":
            chosen[1:] = (
                [f"    {line}" for line in chosen[1:]]
                if len({len(x) - len(x.lstrip()) for x in chosen[1:]}) == 1
                else chosen[1:]
            )
        else:
            functions.remove(chosen)
            if action == "move":
                target = new[draw(st.sampled_from(sorted(new)))]
                target.insert(draw(st.integers(0, len(target))), chosen)
    renames = {"a.py": "c.py"} if draw(st.booleans()) else {}

    def flat(side, names):
        return {names.get(path, path): [line for each in side[path] for line in each] for path in side}

    return flat(old, {}), flat(new, renames), renames


@given(harmless_edits())
def test_an_edit_that_adds_no_diagnostic_gives_no_new_finding(edit):
    assert new_places(*edit) == []


@given(harmless_edits(), st.data())
def test_each_added_diagnostic_is_reported_once(edit, data):
    old, new, renames = edit
    # Where an old error also goes, the same message in the same hunk is that error, edited.
    kinds = "abc" if len(lint(new)) == len(lint(old)) else "c"
    added = []
    for number in range(data.draw(st.integers(1, 3))):
        lines = new[data.draw(st.sampled_from(sorted(new)))]
        added.append(f"{' ' * 40}bad_{data.draw(st.sampled_from(kinds))}(added={number})")
        lines.insert(data.draw(st.integers(0, len(lines))), added[-1])
    assert sorted(new[path][line - 1] for path, line in new_places(old, new, renames)) == sorted(added)


def test_a_twin_between_two_old_errors_is_the_new_one():
    old = ["bad_a(1)", "x", "y", "bad_a(1)"]
    assert new_places({"a": old}, {"a": ["bad_a(1)", "x", "bad_a(1)", "y", "bad_a(1)"]}) == [("a", 3)]


def test_fixing_an_error_does_not_pay_for_its_twin_in_another_function():
    old = {"a": ["def f():", "    bad_a()", "    one", "def g():", "    two", "    three"]}
    new = {"a": ["def f():", "    fine()", "    one", "def g():", "    two", "    bad_a()", "    three"]}
    matching = match(lint(old), lint(new), change(old, new))
    assert ([each.line for each in matching.new], [each.line for each in matching.gone]) == ([6], [2])


def test_a_method_does_not_pay_for_its_namesake_in_another_class():
    def classes(*bodies):
        return {
            "a": [line for n, body in enumerate(bodies) for line in (f"class C{n}:", " def run():", body)]
        }

    assert new_places(classes("  bad_a()", "  one"), classes("  two", "  bad_a()")) == [("a", 6)]


def test_lines_extracted_into_a_new_function_keep_their_errors():
    old = {"a": ["def f():", "    first()", "    bad_a()", "    x", "    y", "    z"]}
    new = {"a": ["def f():", "    g()", "    x", "    y", "    z", "def g():", "    first()", "    bad_a()"]}
    assert new_places(old, new) == []


def test_a_copy_in_another_file_is_new():
    assert new_places({"a": ["bad_a()"]}, {"a": ["bad_a()"], "b": ["bad_a()"]}) == [("b", 1)]


TOOL = Tool(
    "t", Kind.LINT, ("t",), whole_file_rules=frozenset("W"), measured_rules=frozenset("M"), rewords=True
)


@pytest.mark.parametrize(
    ("before", "after", "is_known"),
    [
        (("W", "unsorted", 1), ("W", "unsorted", 2), True),
        (("R", "unsorted", 1), ("R", "unsorted", 2), False),
        (("M", "too complex (16 > 10)", 1), ("M", "too complex (15 > 10)", 1), True),
        (("R", "expected 2 arguments", 1), ("R", "expected 3 arguments", 1), False),
        (("R", "'id' is not in '{ a: 1 }'", 1), ("R", "'id' is not in '{ a: 1; b: 2 }'", 1), True),
        (("R", "'id' is not in 'A'", 1), ("R", "'key' is not in 'A'", 1), False),
    ],
)
def test_what_the_catalogue_says_of_a_rule_decides_its_matching(before, after, is_known):
    old, new = ([Finding("t", rule, message, "a", line)] for rule, message, line in (before, after))
    assert bool(match(old, new, change({"a": ["x", "y"]}, {"a": ["x", "y"]}), TOOL).known) == is_known


def test_a_failing_test_is_known_until_it_fails_otherwise_or_its_statement_changes():
    body = ["def test_a():", "    assert f() == 1", "", "def test_b():", "    pass"]
    failure = Finding("t", "AssertionError", "test_a: assert 2 == 1", "t.py", 1, end_line=2, test="test_a")

    def is_known(lines, now):
        return bool(match([failure], [now], change({"t.py": body}, {"t.py": lines})).known)

    assert is_known(["import os", *body[:-1], "    return"], replace(failure, line=2, end_line=3))
    assert not is_known(body, replace(failure, message="test_a: assert 3 == 1"))
    assert not is_known([body[0], "    assert g() == 1", *body[2:]], failure)


def test_a_message_follows_a_renamed_module():
    old, new = {"pkg/a.py": ["x"], "use.py": ["y"]}, {"pkg/b.py": ["x"], "use.py": ["y"]}
    before, after = ([Finding("t", "attr", f'Module "pkg.{name}" has no y', "use.py", 1)] for name in "ab")
    assert match(before, after, change(old, new, {"pkg/a.py": "pkg/b.py"})).known


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("<A at 0x7f3a9c00>", "<A at 0x7f0011aa>"),
        ("took 12.5ms", "took 3ms"),
        ("defined on line 4", "defined on line 19"),
        ("no /tmp/pytest-1/a", "no /tmp/pytest-2/a"),
        ("see a.go:12:3", "see a.go:14:3"),
    ],
)
def test_what_differs_between_runs_is_masked(one, other):
    assert masked(one) == masked(other)
