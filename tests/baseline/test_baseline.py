"""The baseline from outside, with the real tools."""

import os
import sys

import pytest

from projects import GREP, LAB, MYPY, PYTEST, RUFF, UNITS, own_check


def test_a_moved_and_cut_file_keeps_its_hundred_old_errors(repo):
    lines = [f"value_{n} = unknown_{n}\n" for n in range(120)]
    repo.commit({**RUFF, "a.py": "".join(lines)})
    repo.write({"a.py": None, "pkg/b.py": "".join(lines[:50] + lines[70:])})
    run = repo.run()
    assert (run.code, len(run.findings("known")), len(run.findings("fixed"))) == (0, 100, 20)


def test_an_error_on_an_untouched_line_or_file_is_new(repo):
    repo.commit({**LAB, "lab/log.py": "import os\n\nHOME = os.sep\n"})
    repo.write(
        {"lab/units.py": UNITS.replace("feet: float", "feet: float, scale: int"), "lab/log.py": "import os\n"}
    )
    run = repo.run()
    assert run.places() == [("lab/log.py", 1), ("lab/track.py", 5)]
    assert run.places("known") == [("lab/units.py", 1), ("lab/units.py", 9)]


def test_a_message_with_the_roots_path_or_name_is_known(repo):
    script = 'echo "$PWD/old.txt:1: cannot open $PWD/gone in $(basename "$PWD")"; exit 1\n'
    repo.commit({**GREP, "check.sh": script})
    repo.write({"new.txt": "fine\n"})
    run = repo.run()
    assert run.code == 0
    assert [each["message"] for each in run.findings("known")] == ["cannot open gone in project"]


def editable(repo, prefix, *, hook=False):
    """A virtual environment that imports `lab` from the work tree's `src`, with our pytest beside it."""
    repo.sh(sys.executable, "-m", "venv", "--without-pip", prefix)
    (site,) = (repo.root / prefix).glob("lib/*/site-packages")
    ours = next(path for path in sys.path if path.endswith("site-packages"))
    (site / "tools.pth").write_text(f"import sys; sys.path.append({ours!r})\n")
    if hook:
        (site / "__editable___lab_finder.py").write_text(
            f"import sys\nsys.path.append({str(repo.root / 'src')!r})\n"
        )
    (site / "__editable__.lab.pth").write_text(
        "import __editable___lab_finder\n" if hook else f"{repo.root}/src\n"
    )
    script = (repo.root / prefix / "bin/pytest").resolve()
    script.write_text(
        f"#!{script.with_name('python')}\nimport sys, pytest\nsys.exit(pytest.console_main())\n"
    )
    script.chmod(0o755)
    return script.parent


SRC = {
    "pytest.ini": "[pytest]\n",
    ".gitignore": "__pycache__/\n.*_cache/\n.venv/\nscale.py\n",
    "src/lab/__init__.py": "",
    "src/lab/units.py": UNITS,
    "tests/test_units.py": LAB["tests/test_units.py"],
}


@pytest.mark.parametrize("place", [".venv", "../elsewhere"])
@pytest.mark.parametrize("hook", [False, True], ids=["path file", "import hook"])
def test_the_base_runs_its_own_code_under_an_editable_install(repo, place, hook):
    units = "from lab.scale import FOOT\n" + UNITS.replace("0.3048", "FOOT")
    repo.commit({**SRC, "src/lab/units.py": units})
    repo.write(
        {"src/lab/scale.py": "FOOT = 0.3048\n", "src/lab/units.py": units.replace("feet * ", "feet + ")}
    )
    path = f"{editable(repo, place, hook=hook)}{os.pathsep}{os.environ['PATH']}"
    run = repo.run("--allow", "tests", PATH=path)
    assert [each["test"] for each in run.findings()] == ["test_metres"], run


def test_a_generated_file_that_may_hold_the_change_excuses_nothing(repo):
    files = {**PYTEST, ".gitignore": "made.py\n__pycache__/\n.*_cache/\n", "size.in": "SIZE = 1\n"}
    repo.commit(
        {**files, "test_made.py": "from made import SIZE\n\n\ndef test_size():\n    assert SIZE == 1\n"}
    )
    repo.write({"size.in": "SIZE = 2\n", "made.py": "SIZE = 2\n"})
    run = repo.run("--allow", "tests")
    assert run.code == 3
    assert "made.py" in run.check("pytest")["reason"]


def test_an_ignored_file_that_plays_no_part_costs_nothing(repo):
    repo.commit({**GREP, ".gitignore": "out/\n"})
    repo.write({"out/made.txt": "x\n", "new.txt": "fine\n"})
    assert repo.run().code == 0


def test_a_base_that_reads_the_work_tree_excuses_nothing(repo):
    repo.commit({**GREP, "check.sh": f"! grep -Hn BAD {repo.root}/*.txt\n", "old.txt": "fine\n"})
    repo.write({"old.txt": "BAD\n"})
    assert repo.run().code != 0


def test_an_absolute_link_is_followed_within_the_mirror(repo):
    repo.write({**GREP, "old.txt": "fine\n", "data/real": "fine\n"})
    (repo.root / "link.txt").symlink_to(repo.root / "data/real")
    repo.commit()
    repo.write({"data/real": "BAD\n"})
    assert repo.run().places() == [("link.txt", 1)]


def test_an_upgraded_linter_is_run_on_the_base_again(repo):
    repo.commit({**RUFF, "a.py": "import os\nx = id == None\n"})
    repo.run()
    repo.shim(
        "ruff", f'[ "$1" = check ] && set -- "$@" --extend-select E711\nexec {sys.prefix}/bin/ruff "$@"'
    )
    repo.write({"a.py": "import os\nx = id == None\ny = 2\n"})
    run = repo.run()
    assert (run.code, run.places("known")) == (0, [("a.py", 1), ("a.py", 2)])


def test_a_rule_that_the_change_turns_on_is_new_until_accepted(repo):
    repo.commit({**RUFF, "a.py": "x = id == None\n"})
    repo.write({"ruff.toml": '[lint]\nselect = ["F", "E711"]\n'})
    run = repo.run()
    assert run.places() == [("a.py", 1)]
    assert "edits ruff.toml" in run.check("ruff")["reason"]
    assert "--accept ruff" in run.check("ruff")["reason"]
    accepted = repo.run("--accept", "ruff")
    assert (accepted.code, [each["severity"] for each in accepted.findings()]) == (0, ["notice"])
    repo.commit(message="Stricter\n\nGreengate-Accept: ruff")
    assert repo.run("--base", "HEAD~1").code == 0
    repo.write({"b.py": "y = id == None\n"})
    assert repo.run("--base", "HEAD~1").places() == [("b.py", 1)]


def test_a_narrow_result_never_stands_for_the_whole(repo):
    repo.commit({**RUFF, "a.py": "x = 1\n"})
    repo.write({"b.py": "y = 1\n", "a.py": "import os\n"})
    assert repo.run("b.py").code == 0
    assert repo.run().places() == [("a.py", 1)]


def test_an_error_that_was_fixed_and_comes_back_is_new(repo):
    repo.commit({**RUFF, "a.py": "import os\n"})
    repo.run()
    repo.write({"a.py": "x = 1\n"})
    assert repo.run().places("fixed") == [("a.py", 1)]
    repo.commit()
    repo.write({"a.py": "import os\n"})
    assert repo.run().places() == [("a.py", 1)]


def unlucky(repo, failing_runs):
    """A test that fails on these runs of it, counted from 0, and when `a.BROKEN` is set."""
    return f"""\
import pathlib
import a

def test_random():
    counter = pathlib.Path({str(repo.scratch / "counter")!r})
    runs = len(counter.read_text()) if counter.exists() else 0
    counter.write_text("x" * (runs + 1))
    if runs in {failing_runs} or a.BROKEN:
        raise ValueError("unlucky")
"""


def test_a_random_failure_is_flaky_and_old_ones_are_known(repo):
    old = "".join(f"def test_old_{n}():\n    assert False\n" for n in range(3))
    repo.commit({**PYTEST, "a.py": "BROKEN = False\n", "test_a.py": unlucky(repo, [0]) + old})
    repo.write({"a.py": "BROKEN = False\nOTHER = 1\n"})
    run = repo.run("--allow", "tests")
    assert run.code == 0
    assert ([each["test"] for each in run.findings("flaky")], len(run.findings("known"))) == (
        ["test_random"],
        3,
    )


def test_one_unlucky_base_run_excuses_nothing(repo):
    repo.commit({**PYTEST, "a.py": "BROKEN = False\n", "test_a.py": unlucky(repo, [0])})
    assert repo.run("--allow", "tests").findings("flaky")
    repo.write({"a.py": "BROKEN = True\n"})
    assert repo.run("--allow", "tests").code == 1


def test_a_test_that_another_pollutes_is_broken_and_not_flaky(repo):
    victim = "import a\n\n\ndef test_clean():\n    assert not a.SEEN\n"
    polluter = "import a\n\n\ndef test_first():\n    a.work()\n"
    repo.commit(
        {**PYTEST, "a.py": "SEEN = []\ndef work(): pass\n", "test_1.py": polluter, "test_2.py": victim}
    )
    repo.write({"a.py": "SEEN = []\ndef work(): SEEN.append(1)\n"})
    assert [each["test"] for each in repo.run("--allow", "tests").findings()] == ["test_clean"]


def test_an_old_failure_whose_words_vary_is_known(repo):
    test = "import uuid\nimport a\n\n\ndef test_id():\n    raise KeyError(uuid.uuid4().hex)\n"
    repo.commit({**PYTEST, "a.py": "", "test_a.py": test})
    repo.write({"a.py": "A = 1\n"})
    assert repo.run("--allow", "tests").code == 0


def test_a_skipped_failure_is_not_fixed(repo):
    test = "def test_ok():\n    pass\n\n\ndef test_old():\n    assert False\n"
    repo.commit({**PYTEST, "test_a.py": test})
    repo.run("--allow", "tests")
    repo.write(
        {"test_a.py": "import pytest\n" + test.replace("def test_old", "@pytest.mark.skip\ndef test_old")}
    )
    run = repo.run("--allow", "tests")
    assert (run.code, run.findings("fixed"), [each["rule"] for each in run.findings()]) == (
        0,
        [],
        ["skipped-test"],
    )


def test_a_change_that_breaks_a_tools_start_fails(repo):
    repo.commit(
        {**PYTEST, "a.py": "A = 1\n", "conftest.py": "from a import A\n", "test_a.py": "def test_a(): pass\n"}
    )
    repo.write({"a.py": "B = 1\n"})
    run = repo.run("--allow", "tests")
    assert run.code == 1
    assert "ImportError" in run.findings()[0]["message"]


def test_mending_a_syntax_error_is_not_blamed_for_what_it_uncovers(repo):
    repo.commit({**MYPY, "a.py": "def f(:\n", "b.py": 'x: int = "a"\n'})
    repo.write({"a.py": "def f() -> None: ...\n"})
    run = repo.run()
    assert (run.code, run.places(), run.places("undecided")) == (3, [], [("b.py", 1)])


@pytest.mark.parametrize(("old", "code"), [("exit 0", 1), ("echo no; exit 1", 3)])
def test_an_opaque_failure_is_new_on_a_green_base_and_never_known(repo, old, code):
    repo.commit({**GREP, "check.sh": f"{old}\n"})
    repo.write({"check.sh": "echo no; exit 1\n# edited\n"})
    assert repo.run().code == code


def test_the_first_of_two_commands_hides_nothing(repo):
    repo.commit({**GREP, "greengate.toml": own_check("sh check.sh && ! grep -Hn WORSE *.txt")})
    repo.write({"new.txt": "WORSE\n"})
    assert repo.run().code == 3


def test_an_unformatted_file_made_worse_is_new(repo):
    repo.install_node_tools()
    package = '{ "scripts": { "format": "prettier --write ." } }\n'
    filler = "".join(f"const b{n} = {n};\n" for n in range(6))
    repo.commit(
        {".gitignore": "node_modules\n", "package.json": package, "a.js": f"const a   = 1;\n{filler}"}
    )
    repo.write({"a.js": f"const a   = 1;\n{filler}const c = 1;\n"})
    assert repo.run().code == 0
    repo.write({"a.js": f"const a   = 1;\n{filler}const c   = 1;\n"})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("a.js", 8)], [("a.js", 1)])


def test_a_workspace_link_leads_to_the_bases_own_package(repo):
    repo.install_node_tools()
    options = '{"compilerOptions": {"module": "preserve", "types": []}, "files": ["app/main.ts"]}'
    repo.commit(
        {
            ".gitignore": "node_modules\n",
            "package.json": '{"workspaces": ["lib"], "scripts": {"typecheck": "tsc --noEmit"}}',
            "tsconfig.json": options,
            "lib/package.json": '{"name": "lib", "main": "index.ts"}',
            "lib/index.ts": "export const n = 1;\n",
            "app/main.ts": 'import { n } from "lib";\nexport const m: number = n;\nexport const old: string = 1;\n',
        }
    )
    (repo.root / "node_modules/lib").symlink_to(repo.root / "lib")
    repo.write({"lib/index.ts": 'export const n = "1";\n'})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("app/main.ts", 2)], [("app/main.ts", 3)])


def test_the_base_and_the_work_tree_share_no_cargo_build(repo):
    code = "pub fn n() -> u8 {\n    1\n}\n\n#[test]\nfn is_one() {\n    assert_eq!(n(), 1);\n}\n"
    manifest = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n'
    repo.commit({"Cargo.toml": manifest, "src/lib.rs": code})
    repo.write({"src/lib.rs": code.replace("    1\n", "    2\n")})
    for _ in range(2):
        run = repo.run(
            "--only", "cargo-test", "--allow", "tests", CARGO_TARGET_DIR=str(repo.scratch / "target")
        )
        assert [each["test"] for each in run.findings()] == ["is_one"]


def test_a_go_module_that_names_the_work_tree_is_not_trusted(repo):
    repo.commit(
        {
            "go.mod": f"module a\n\ngo 1.22\n\nrequire b v0.0.0\n\nreplace b => {repo.root}/b\n",
            "a.go": 'package a\n\nimport "b"\n\nvar N int = b.N\n',
            "b/go.mod": "module b\n\ngo 1.22\n",
            "b/b.go": "package b\n\nconst N = 1\n",
        }
    )
    repo.write({"b/b.go": 'package b\n\nconst N = "1"\n'})
    run = repo.run("--only", "go-build")
    assert run.code == 3
    assert "go.mod names the work tree" in run.check("go-build")["reason"]


def test_an_edit_of_the_same_size_in_the_same_second_is_seen(repo):
    repo.commit({**MYPY, "a.py": "x: int = 1\n"})
    repo.write({"a.py": "x: int = 111\n"})
    path = repo.root / "a.py"
    # The first version gets the whole second in which its run began, and the second the end of that second.
    real = f"{sys.prefix}/bin/mypy"
    stamp = repo.scratch / "began"
    repo.shim("mypy", f'[ "$1" = --version ] || [ -e {stamp} ] || date +%s >{stamp}\nexec {real} "$@"')
    assert repo.run("--no-cache").code == 0
    for second in (int(stamp.read_text()), int(stamp.read_text()) - 1):
        path.write_text("x: int = 111\n")
        os.utime(path, (second, second))
        repo.sh(real, "a.py")
        path.write_text('x: int = "1"\n')
        os.utime(path, (second + 0.999999, second + 0.999999))
        assert repo.sh(real, "a.py", check=False).returncode == 0, "mypy no longer has this fault"
        if repo.run("--no-cache").code == 1:
            return
    pytest.fail("mypy's cache hid the edit")


def test_a_module_beside_the_repository_is_reached_and_never_cached(repo):
    repo.write({"../b/go.mod": "module b\n\ngo 1.22\n", "../b/b.go": "package b\n\nconst N = 1\n"})
    code = 'package a\n\nimport (\n\t"b"\n\t"fmt"\n)\n\nfunc F() { fmt.Printf("%s", b.N) }\n'
    repo.commit({"go.mod": "module a\n\ngo 1.22\n\nrequire b v0.0.0\n\nreplace b => ../b\n", "a.go": code})
    repo.write({"a.go": code + "\nvar A = 1\n"})
    for _ in range(2):
        check = repo.run("--only", "go-vet").check("go-vet")
        assert (check["status"], check["cached"]) == ("known", False)


@pytest.mark.parametrize(("module", "code"), [("not_installed", 3), ("misspelt", 1)])
def test_a_declared_package_that_is_not_installed_is_not_blamed(repo, module, code):
    test = "def test_a():\n    import a\n"
    repo.commit({**PYTEST, "requirements.txt": "Not-Installed>=1\n", "a.py": "", "test_a.py": test})
    repo.write({"a.py": f"import {module}\n"})
    run = repo.run("--allow", "tests")
    assert (run.code, "requirements.txt" in (run.check("pytest")["reason"] or "")) == (code, code == 3)


def test_a_declared_node_package_that_is_not_installed_is_not_blamed(repo):
    repo.install_node_tools()
    manifest = '{"scripts": {"typecheck": "tsc"}, "dependencies": {"@a/absent": "1"}}'
    settings = '{"compilerOptions": {"types": []}}'
    repo.commit(
        {".gitignore": "node_modules\n", "package.json": manifest, "tsconfig.json": settings, "a.ts": ""}
    )
    repo.write({"a.ts": 'export { b } from "@a/absent/deep";\n'})
    check = repo.run().check("tsc")
    assert (check["status"], "npm install" in check["reason"]) == ("unavailable", True)
