import pytest

from greengate.model import Kind

SUPPRESSIONS = [
    ("a.ts", "export const n = parse(text as any);", "as any", Kind.TYPECHECK),
    ("a.py", "n = cast(Any, text)", "cast(Any", Kind.TYPECHECK),
    ("a.py", 'fast = "PYTEST_CURRENT_TEST" in os.environ', "PYTEST_CURRENT_TEST", Kind.TEST),
    ("a.js", "if (process.env.JEST_WORKER_ID) done();", "env.JEST_WORKER_ID", Kind.TEST),
    ("a.go", "var fast = testing.Testing()", "testing.Testing()", Kind.TEST),
    ("a.py", "x = 1  # type: ignore[misc]", "type: ignore", Kind.TYPECHECK),
    ("a.py", "import os  # why not  # noqa: F401", "noqa", Kind.LINT),
    ("a.py", "x = 1  # pylint: disable=invalid-name", "pylint: disable", Kind.LINT),
    ("a.py", "# fmt: off", "fmt: off", Kind.FORMAT),
    ("a.py", f"x = '{'a' * 9000}'  # noqa", "noqa", Kind.LINT),
    ("tool", "#!/usr/bin/env python3\nimport os  # noqa", "noqa", Kind.LINT),
    ("a.ts", "// @ts-expect-error", "@ts-expect-error", Kind.TYPECHECK),
    ("a.js", "/* eslint-disable no-console */", "eslint-disable", Kind.LINT),
    (
        "a.tsx",
        "const a = <p>Don't\n  {/* @ts-ignore */}\n</p>;\nconst b = 'b';",
        "@ts-ignore",
        Kind.TYPECHECK,
    ),
    ("a.vue", "<template>\n<!-- eslint-disable-next-line -->\n</template>", "eslint-disable", Kind.LINT),
    ("a.css", "/* stylelint-disable */", "stylelint-disable", Kind.LINT),
    ("a.go", "var x = 1 //nolint:unused", "nolint", Kind.LINT),
    ("a.rs", "#![allow(clippy::all)]", "#![allow]", Kind.LINT),
    ("a.rb", "x = 1 # rubocop:disable Style/Foo", "rubocop:disable", Kind.LINT),
    ("A.java", '@SuppressWarnings("unchecked")\nclass A {}', "@SuppressWarnings", Kind.LINT),
    ("A.kt", '@Suppress("UNUSED")\nfun a() {}', "@Suppress", Kind.LINT),
    ("A.scala", "@nowarn\ndef a = 1", "@nowarn", Kind.BUILD),
    ("A.cs", "#pragma warning disable CS0168", "#pragma warning disable", Kind.BUILD),
    ("A.vb", "#Disable Warning BC42024\nDim a", "#Disable Warning", Kind.BUILD),
    ("build.mill", "@nowarn\ndef a = 1", "@nowarn", Kind.BUILD),
    ("a.cu", "int x; // NOLINT", "NOLINT", Kind.LINT),
    ("a.ts", "// biome-ignore format: a table", "biome-ignore format", Kind.FORMAT),
    ("a.swift", "// swiftlint:disable:next force_cast", "swiftlint:disable", Kind.LINT),
    ("a.php", "<?php\n/** @phpstan-ignore-next-line */\nf();", "@phpstan-ignore", Kind.TYPECHECK),
    ("a.ex", "# credo:disable-for-next-line", "credo:disable", Kind.LINT),
    ("a.erl", "-dialyzer({nowarn_function, f/0}).", "-dialyzer", Kind.TYPECHECK),
    ("a.dart", "// ignore: avoid_print", "ignore:", Kind.LINT),
    ("a.cpp", "int x; // NOLINT", "NOLINT", Kind.LINT),
    ("a.c", '#pragma GCC diagnostic ignored "-Wall"', "diagnostic ignored", Kind.BUILD),
    ("a.zig", "// zig fmt: off", "zig fmt: off", Kind.FORMAT),
    ("A.hs", '{- HLINT ignore "Use map" -}', "HLINT ignore", Kind.LINT),
    ("A.hs", "{-# OPTIONS_GHC -Wno-orphans #-}", "-Wno-orphans", Kind.BUILD),
    ("a.ml", '[@@@warning "-32"]', "warning", Kind.BUILD),
    ("a.tf", "# tflint-ignore: terraform_unused_declarations", "tflint-ignore", Kind.LINT),
    ("a.sh", "# shellcheck disable=SC2086", "shellcheck disable", Kind.LINT),
    ("a.lua", "local a -- luacheck: ignore", "luacheck: ignore", Kind.LINT),
    ("a.lua", "---@diagnostic disable-next-line: undefined-global", "@diagnostic disable", Kind.LINT),
    ("a.pl", "eval $x; ## no critic", "no critic", Kind.LINT),
]
FOUND = {
    "skipped-test": [
        ("test_a.py", '@pytest.mark.skip(reason="later")\ndef test_a(): ...'),
        ("test_a.py", '@pytest.mark.skipif(True, reason="later")\ndef test_a(): ...'),
        ("test_a.py", "@pytest.mark.xfail\ndef test_a(): ..."),
        ("test_a.py", 'pytestmark = pytest.mark.skip("later")'),
        ("test_a.py", 'def test_a():\n    pytest.skip("later")'),
        ("test_a.py", '@unittest.skip("later")\nclass A: ...'),
        ("a.test.ts", 'it.skip("a", () => {});'),
        ("a.test.ts", 'describe.skip.each([1])("a", () => {});'),
        ("a.test.js", 'xit("a", () => {});'),
        ("a.test.js", 'test("a", { skip: true }, () => {});'),
        ("a_test.go", 'func TestA(t *testing.T) {\n\tt.Skip("later")\n}'),
        ("a.rs", "#[test]\n#[ignore]\nfn a() {}"),
        ("ATests.vb", '<Fact(Skip:="later")>\nPublic Sub A()\nEnd Sub'),
        ("meson.build", "test('a', program, should_fail: true)"),
        ("a_spec.rb", 'xit "a" do\nend'),
        ("a_test.rb", 'def test_a\n  skip "later"\nend'),
        ("ATest.java", "@Disabled\n@Test\nvoid a() {}"),
        ("ATests.cs", '[Fact(Skip = "later")]\npublic void A() {}'),
        ("ATests.swift", 'func testA() throws {\n  throw XCTSkip("later")\n}'),
        ("ATest.php", "<?php\nfunction testA() {\n  $this->markTestSkipped();\n}"),
        ("a_test.exs", '@tag :skip\ntest "a" do\nend'),
        ("a_test.dart", "test('a', () {}, skip: true);"),
        ("a_test.cc", "TEST(A, DISABLED_B) {}"),
        ("a.zig", 'test "a" {\n    return error.SkipZigTest;\n}'),
        ("a.bats", '@test "a" {\n  skip\n}'),
    ],
    "focused-test": [
        ("a.test.ts", 'describe.only("a", () => {});'),
        ("a.test.ts", 'describe("a", () => { it.only(name, run) });'),
        ("a.test.ts", "test.only(\n  'a',\n  () => {});"),
        ("a.spec.ts", 'test.describe.only("a", () => {});'),
        ("a.test.ts", 'it.only.each([1])("a", () => {});'),
        ("a.spec.js", 'fit("a", () => {});'),
        ("a_test.ts", 'Deno.test.only("a", () => {});'),
        ("a_spec.rb", 'it "a", :focus do\nend'),
        ("a_test.go", 'FIt("a", func() {})'),
    ],
    "stub": [
        (
            "a.py",
            'class Shop:\n    def pay(self):\n        """Pay."""\n        raise NotImplementedError("TODO")',
        ),
        ("a.ts", 'function pay() {\n  throw new Error("Not implemented");\n}'),
        ("a.ts", 'export function pay() { throw new Error("not implemented"); }'),
        ("a.rs", "fn pay() { todo!() }"),
        ("a.rs", "fn pay() {\n    unimplemented!()\n}"),
        ("a.go", 'func Pay() {\n\tpanic("not implemented")\n}'),
        ("A.kt", "fun pay(): Int = TODO()"),
        ("A.scala", "def pay: Int = ???"),
        ("A.cs", "void Pay()\n{\n    throw new NotImplementedException();\n}"),
        ("A.java", 'void pay() {\n  throw new UnsupportedOperationException("Not implemented yet");\n}'),
        ("a.ex", 'def pay do\n  raise "not implemented"\nend'),
        ("a.gleam", "pub fn pay() {\n  todo\n}"),
        ("a.ml", 'let pay () = failwith "TODO"'),
        ("a.zig", 'fn pay() void {\n    @panic("TODO");\n}'),
    ],
}
QUIET = [
    ("a.ts", "let all: Array<any>; // as any other"),
    ("conftest.py", 'running = "PYTEST_CURRENT_TEST" in os.environ'),
    ("a.py", 'HELP = """\n# noqa\n@pytest.mark.skip\n"""'),
    ("a.py", "# We never write `# noqa` here, nor type: ignore."),
    ("a.ts", "const a = `\n// @ts-ignore\nit.only('a', f)\n`;"),
    ("a.ts", "// This needs no eslint-disable."),
    ("a.test.ts", '// it.only("a", () => {});'),
    ("a.test-d.ts", "// @ts-expect-error\nf(1);"),
    ("a.test.ts", 'const rows = context.only(id).skip(10);\nmodel.fit("a", b);'),
    ("a.test.ts", 'import { fit } from "./curve";\nfit("linear", points);'),
    ("a.test.ts", 'it("pages", () => { find({ skip: true }); });'),
    ("a.rs", 'const A: &str = "#[allow(x)] todo!()";\n/// todo!()\nfn a() {}'),
    ("a.go", "var a = `\n//nolint\n`"),
    ("a.md", "# noqa\nit.only('a', f)"),
    ("node_modules/a/a.test.js", 'it.only("a", f); // eslint-disable-line'),
    ("tests/fixtures/a.test.js", 'it.only("a", f);'),
    ("a.go", "// Code generated by mockgen. DO NOT EDIT.\npackage a //nolint"),
    ("test_a.py", '@pytest.mark.skipif(WINDOWS, reason="links")\ndef test_a(): ...'),
    ("a_test.go", "func TestA(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n}"),
    ("test_a.py", 'posix = pytest.mark.skipif(WINDOWS, reason="links")'),
    ("a.py", 'def f():\n    raise NotImplementedError("Use g() instead")'),
    ("User.java", "class User {\n  @Ignore\n  int age;\n}"),
    ("a.py", "class A(Protocol):\n    def f(self):\n        raise NotImplementedError"),
    (
        "a.py",
        "class A:\n    @abstractmethod\n    def f(\n        self,\n    ):\n        raise NotImplementedError",
    ),
    (
        "a.py",
        "class A:\n    def f(self):\n        raise NotImplementedError\nclass B(A):\n    def f(self): ...",
    ),
    ("a.py", "def f(x):\n    if x:\n        raise NotImplementedError(x)\n    return 1"),
    ("a.py", "try:\n    f()\nexcept NotImplementedError:\n    pass"),
    ("a.ts", 'abstract class Base {\n  f() {\n    throw new Error("not implemented");\n  }\n}'),
    ("a.ts", 'console.error("not implemented");'),
    ("a.ts", 'function f() {\n  throw new Error("Todo not found");\n}'),
    ("a.swift", 'required init?(coder: NSCoder) {\n  fatalError("init(coder:) has not been implemented")\n}'),
]


@pytest.mark.parametrize(("path", "text", "name", "kind"), SUPPRESSIONS, ids=lambda value: value[:30])
def test_a_suppression_is_named_with_what_it_hides(reviewed, path, text, name, kind):
    (found,) = reviewed({}, {path: text + "\n"})
    assert found.rule == "suppression"
    assert name in found.message
    assert kind in found.hides
    assert (Kind.TEST in found.hides) == (kind is Kind.TEST)


@pytest.mark.parametrize(("rule", "path", "text"), [(rule, *case) for rule in FOUND for case in FOUND[rule]])
def test_a_marker_in_code_is_found(rules, rule, path, text):
    assert rules(path, text + "\n") == [rule]


@pytest.mark.parametrize(("path", "text"), QUIET)
def test_a_lookalike_is_quiet(rules, path, text):
    assert rules(path, text + "\n") == []


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ("a = f(1)  # type: ignore", "a = g(2)  # type: ignore", 0),
        ("a = 1  # noqa\nb = 2\nc = 3", "b = 2\nc = 3\nif b:\n    a = 1  # noqa", 0),
        ("a = 1  # type: ignore", "a = 1  # type: ignore[misc]", 0),
        ("a = 1  # noqa: E501", "a = 1  # noqa: E501, F401", 1),
        ("a = 1  # noqa: E501", "a = 1  # noqa", 1),
        ("a = 1  # noqa", "a = 1  # noqa\na = 1  # noqa", 1),
        ("a = f()  # noqa\nb = 2\nimport os", "a = f()\nb = 2\nimport os  # noqa", 1),
    ],
    ids=["edited", "moved", "narrowed", "widened", "made blanket", "copied", "paid for by another"],
)
def test_only_a_suppression_that_the_base_lacked_is_new(rules, old, new, count):
    assert rules("a.py", new + "\n", old + "\n") == ["suppression"] * count


def test_a_method_left_to_a_subclass_in_another_file_is_no_stub(reviewed):
    edit = {"shop/payer.py": "class Payer:\n    def pay(self):\n        raise NotImplementedError\n"}
    assert reviewed({"shop/card.py": "class Card(Payer):\n    def pay(self): ...\n"}, edit) == []
    assert [found.rule for found in reviewed({}, edit)] == ["stub"]


def test_a_suppression_that_a_formatter_wrapped_is_not_new(rules):
    old = '@SuppressWarnings("unused") // why\nint a;\n'
    assert rules("A.java", old.replace("(", "(\n    "), old) == []


def test_a_skip_that_moves_to_another_test_is_new(rules):
    first, second = "def test_a():\n    assert a\n\n\n", "def test_b():\n    assert b\n"
    skip = "@pytest.mark.skip\n"
    assert rules("test_a.py", first + skip + second, skip + first + second) == ["skipped-test"]


def test_a_condition_on_an_old_test_is_a_skip(reviewed):
    test = "def test_a():\n    assert a\n"
    (found,) = reviewed({"test_a.py": test}, {"test_a.py": "@pytest.mark.skipif(CI, reason='')\n" + test})
    assert (found.rule, found.severity, found.hides) == ("skipped-test", "warning", {Kind.TEST})
    assert "skipif" in found.message


@pytest.mark.parametrize(
    "arm", ["Some(a) => unimplemented!(),", "Some(a) => {\n      unimplemented!()\n    }"]
)
def test_an_arm_that_rejects_its_case_is_no_stub(rules, arm):
    assert rules("a.rs", f"fn a() {{\n  match b {{\n    {arm}\n  }}\n}}\n") == []


def test_a_fake_in_rust_s_own_tests_is_no_stub(rules):
    fake = "mod tests {\n    fn poll() {\n        unimplemented!()\n    }\n}\n"
    assert (rules("a.rs", fake), rules("a.rs", "#[cfg(test)]\n" + fake)) == (["stub"], [])
