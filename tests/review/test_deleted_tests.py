import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greengate.review.cases import cases_in
from greengate.review.source import Source

TESTS = {
    "test_a.py": "def test_NAME():\n    assert BODY\n\n",
    "a.test.ts": "it('NAME', () => {\n  expect(BODY);\n});\n",
    "b.test.ts": "test.each([\n  [1],\n])('NAME', () => {\n  expect(BODY);\n});\n",
    "a_test.go": "func Test_NAME(t *testing.T) {\n\tcheck(BODY)\n}\n",
    "lib.rs": "#[test]\nfn NAME() {\n    assert!(BODY);\n}\n",
    "a_spec.rb": 'it "NAME" do\n  expect(BODY)\nend\n',
    "ATest.java": "@Test\n@Timeout(1)\npublic void NAME() {\n  check(BODY);\n}\n",
    "ATest.kt": "@Test fun `NAME`() {\n  check(BODY)\n}\n",
    "ATests.cs": "[Fact]\npublic async Task NAME()\n{\n  Check(BODY);\n}\n",
    "ATests.vb": "<Fact>\n<Trait(1)>\nPublic Sub NAME()\n  Check(BODY)\nEnd Sub\n",
    "meson.build": "test('NAME', program,\n  args: [BODY])\n",
    "ATests.swift": "func test_NAME() {\n  check(BODY)\n}\n",
    "a_test.exs": 'test "NAME" do\n  assert BODY\nend\n',
    "a_test.cc": "TEST(Suite, NAME) {\n  CHECK(BODY);\n}\n",
    "a.zig": 'test "NAME" {\n    try expect(BODY);\n}\n',
    "a.bats": '@test "NAME" {\n  run "BODY"\n}\n',
}
SUM, TAX = "total(cart, apple, pear) == 12, cart.size, 2", "rate(country, year, kind) < 19, zone.code, 7"
NAME = "name(user, first, last) != blank, user.id, 44"


def suite(path, **bodies):
    return "".join(TESTS[path].replace("NAME", name).replace("BODY", body) for name, body in bodies.items())


@pytest.mark.parametrize("path", TESTS)
def test_a_removed_case_is_named(reviewed, path):
    (found,) = reviewed({path: suite(path, sums=SUM, taxes=TAX)}, {path: suite(path, sums=SUM)})
    assert found.rule == "deleted-test"
    assert "taxes`" in found.message


@pytest.mark.parametrize("path", TESTS)
def test_a_renamed_case_is_not_deleted(rules, path):
    assert rules(path, suite(path, adds=SUM, rates=TAX), suite(path, sums=SUM, taxes=TAX)) == []


@pytest.mark.parametrize("path", TESTS)
def test_an_unrelated_new_case_does_not_pay_for_a_removed_one(rules, path):
    assert rules(path, suite(path, names=NAME), suite(path, taxes=TAX)) == ["deleted-test"]


def test_a_moved_case_is_not_deleted(reviewed):
    path = "test_a.py"
    edit = {path: None, "test_b.py": suite(path, sums=SUM), "test_c.py": suite(path, taxes=TAX)}
    assert reviewed({path: suite(path, sums=SUM, taxes=TAX)}, edit) == []


def test_cases_folded_into_a_table_are_not_deleted(rules):
    old = "def test_a():\n    assert half(4) == 2\n\ndef test_b():\n    assert half(6) == 3\n"
    table = '@pytest.mark.parametrize(\n    "n, h",\n    [(4, 2), (6, 3)],\n)\n'
    assert rules("test_a.py", table + "def test_half(n, h):\n    assert half(n) == h\n", old) == []


def test_a_case_rewritten_in_place_is_not_deleted(rules):
    old = "def test_raises():\n    with raises(PathError):\n        router.match(GET, entry)\n"
    new = "def test_refuses():\n    with raises(PathError):\n        router.add(POST, kind, name)\n"
    assert rules("test_a.py", new, old) == []


def steps(name, *lines):
    return f"def test_{name}():\n" + "".join(f"    {line}\n" for line in lines) + "\n"


OPEN, GET = "client = connect(host, port, user)", "assert client.get(page).status == 200"
PUT = "assert client.put(page, body).created is True"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (steps("get", OPEN, GET) + steps("put", OPEN, PUT), steps("get", OPEN, GET, PUT)),
        (steps("both", OPEN, GET, PUT), f"def client():\n    {OPEN}\n\n" + steps("a", GET) + steps("b", PUT)),
        (steps("logs_redirect_chain", OPEN, GET), steps("logs_a_redirect_chain_too", "check(caplog, 301)")),
        (steps("x", "send('Content-Type', 'Text/Plain')"), steps("y", "send('content-type', 'text/plain')")),
    ],
    ids=["merged into an old one", "split", "rewritten under a like name", "in another case"],
)
def test_a_case_that_lives_on_in_others_is_not_deleted(rules, old, new):
    assert rules("test_a.py", new, old) == []


@pytest.mark.parametrize(("more", "count"), [(steps("fresh", "launch(rocket)"), 0), ("", 1)])
def test_a_suite_that_is_rewritten_loses_a_case_only_if_it_shrinks(rules, more, count):
    old = "".join(steps(f"old{n}", f"check(a{n}, b{n}, c{n}, old)") for n in range(4)) + steps("put", PUT)
    new = "".join(steps(f"new{n}", f"check(a{n}, b{n}, c{n}, new)") for n in range(4)) + more
    assert rules("test_a.py", new, old) == ["deleted-test"] * count


def test_a_new_case_with_the_same_set_up_does_not_pay_for_a_removed_one(rules):
    def case(name, call):
        return steps(name, OPEN, "reply = client.send(page, timeout, retries)", f"assert reply.{call}")

    kept = "".join(case(f"other{n}", f"ok({n})") for n in range(4))
    old, new = case("expiry", "expires(soon)") + kept, kept + case("charset", "encoding(latin)")
    assert rules("test_a.py", new, old) == ["deleted-test"]


def test_an_edit_of_its_neighbour_does_not_pay_for_a_removed_case(rules):
    old = steps("get", OPEN, GET) + steps("put", OPEN, PUT)
    assert rules("test_a.py", steps("get", OPEN.replace("user", "name"), GET), old) == ["deleted-test"]
    assert rules("test_a.py", steps("get", OPEN, GET, f"# {PUT}"), old) == ["deleted-test"]


@settings(max_examples=150)
@given(
    st.sampled_from(list(TESTS)),
    st.dictionaries(st.text("abc", min_size=1, max_size=3), st.booleans(), max_size=4),
    st.sampled_from(["", "  ", "\t"]),
    st.sampled_from(["", "\n"]),
)
def test_the_cases_found_are_those_in_force(path, in_force, indent, gap):
    remark = {"py": "#", "rb": "#", "exs": "#", "bats": "#", "build": "#", "vb": "'"}.get(
        path.split(".")[-1], "//"
    )
    text, expected = "", []
    for name, is_on in in_force.items():
        lines = suite(path, **{name: "1"}).splitlines(keepends=True)
        expected += [(name, text.count("\n") + 1)] * is_on
        text += "".join(indent + f"{remark} " * (not is_on) + line for line in lines) + gap
    found = [case for case in cases_in(Source(path, text)) if case.is_code]
    assert [(case.name.split("_")[-1], case.lines.start) for case in found] == expected


def test_an_attribute_over_several_lines_does_not_hide_a_case(rules):
    test = "#[test]\n{}fn sums() {{\n    check();\n}}\n"
    assert rules("lib.rs", test.format("#[cfg(\n    any(unix, windows)\n)]\n"), test.format("")) == []


def test_a_deleted_file_is_one_finding(reviewed):
    (found,) = reviewed({"test_a.py": suite("test_a.py", sums=SUM, taxes=TAX)}, {"test_a.py": None})
    assert (found.path, found.line, "2 tests" in found.message) == ("test_a.py", None, True)


@pytest.mark.parametrize("frame", ["/*\n{}*/\n", "// {}"])
def test_a_case_that_is_commented_out_is_deleted(rules, frame):
    test = "it('a', () => {});\n"
    assert rules("a.test.js", frame.format(test), test) == ["deleted-test"]


def test_a_deleted_helper_or_quoted_test_is_no_test(rules):
    assert rules("tests/helpers.py", None, "def build():\n    assert 1\n") == []
    assert rules("test_a.py", "A = 1\n", 'A = """\ndef test_a():\n    pass\n"""\n') == []
