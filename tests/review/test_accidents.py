import pytest

BIG = b"\0" * (1024 * 1024 + 1)
LFS = "filter=lfs diff=lfs merge=lfs -text"


@pytest.mark.parametrize(
    ("base", "edit", "count"),
    [
        ({}, {"a/b.bin": BIG}, 1),
        ({}, {"a/b.bin": BIG[1:]}, 0),
        ({"a/b.bin": b"\0"}, {"a/b.bin": BIG}, 0),
        ({".gitattributes": f"*.bin {LFS}\n"}, {"a/b.bin": BIG}, 0),
        ({".gitattributes": f"*.png {LFS}\n"}, {"a/b.bin": BIG}, 1),
        ({".gitattributes": f"*.bin {LFS}\n", "a/.gitattributes": "b.bin -filter\n"}, {"a/b.bin": BIG}, 1),
    ],
    ids=["new", "at the limit", "edited", "in LFS", "others in LFS", "taken out of LFS"],
)
def test_a_new_large_file_outside_lfs_is_reported(reviewed, base, edit, count):
    assert [(each.rule, each.path) for each in reviewed(base, edit)] == [("large-file", "a/b.bin")] * count


@pytest.mark.parametrize(
    ("path", "line", "count"),
    [
        ("a.py", "breakpoint()", 1),
        ("a.py", "import pdb; pdb.set_trace()", 1),
        ("a.py", '__import__("ipdb").set_trace()', 1),
        ("a.py", "self.breakpoint()  # breakpoint()", 0),
        ("a.py", "def breakpoint(): return 'breakpoint()'", 0),
        ("a.ts", "if (a) { debugger; }", 1),
        ("a.js", "debugger", 1),
        ("a.js", "const a = chrome.debugger; // debugger", 0),
        ("a.jsx", "const a = <p>Open the debugger\n</p>", 0),
        ("a.rs", "fn a() { dbg!(1); }", 1),
        ("a.rb", "binding.pry", 1),
        ("a.rb", "gem 'byebug'", 0),
        ("a.php", "<?php var_dump($a);", 1),
        ("a.php", "<?php $a->dd();", 0),
        ("a.ex", "a |> dbg()", 1),
        ("a.go", "func a() { runtime.Breakpoint() }", 1),
        ("a.cs", "class A { void B() { Debugger.Break(); } }", 1),
    ],
)
def test_debug_statements(reviewed, path, line, count):
    assert [each.rule for each in reviewed({}, {path: f"{line}\n"})] == ["debug-statement"] * count


def test_a_debug_statement_that_only_moved_is_not_new(reviewed):
    assert reviewed({"a.py": "breakpoint()\na = 1\n"}, {"a.py": "a = 1\nbreakpoint()\n"}) == []
