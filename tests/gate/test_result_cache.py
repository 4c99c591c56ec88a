"""What is reused and what is not. These count runs, and time nothing."""

import random
import shutil
import sys

import pytest
from shipping import published

from projects import GREP, LAB, MYPY, PYTEST, RUFF, own_check

CLEAN = {**RUFF, "a.py": "A = 1\n", "b.py": "B = 1\n"}


def test_run_commit_amend_and_push_check_each_file_once(repo):
    repo.commit({**CLEAN, "b.py": "import os\n"})
    calls = repo.spy("ruff")
    for name in ("a.py", "b.py"):
        repo.write({name: repo.read(name) + "C = 1\n"})
        assert not repo.run().check("ruff")["cached"]
        repo.git("add", "-A")
        assert repo.run("--staged").check("ruff")["cached"]
        repo.commit()
    repo.git("commit", "-q", "--amend", "-m", "reworded")
    run = repo.run("--base", "HEAD~2")
    assert (run.code, run.check("ruff")["cached"]) == (0, True)
    assert [call.split()[-1] for call in calls()] == ["a.py", "b.py", "b.py"]


def test_a_whole_result_is_the_next_commits_baseline_on_another_path(repo):
    repo.commit(LAB)
    repo.run("--only", "mypy")
    repo.git("clone", "-q", ".", "../elsewhere")
    shutil.copytree(repo.scratch / "greengate/cache/results", repo.scratch / "other/cache/results")
    clone = repo.at(repo.scratch / "elsewhere")
    clone.write({"lab/new.py": "A = 1\n"})
    run = clone.run("--only", "mypy", GREENGATE_HOME=str(repo.scratch / "other"))
    assert (run.check("mypy")["status"], "on the base" in run.printed) == ("known", False)


@pytest.mark.parametrize(
    ("edit", "env", "hits"),
    [
        ({"README.md": "# a\n", "data.csv": "1\n"}, {}, True),
        ({"b.py": "B = 2\n"}, {}, False),
        ({"mypy.ini": "[mypy]\nstrict = True\n"}, {}, False),
        ({"made.py": "M = 1\n"}, {}, False),
        ({"../mypy.ini": "[mypy]\n"}, {}, False),
        ({".venv/pyvenv.cfg": "", ".venv/lib/python3/site-packages/six-1.dist-info/RECORD": ""}, {}, False),
        ({}, {"MYPYPATH": "stubs"}, False),
    ],
    ids=["docs", "source", "settings", "ignored input", "settings above", "dependency", "variable"],
)
def test_whatever_could_change_a_result_misses(repo, edit, env, hits):
    repo.shim("mypy", "exit 0")
    repo.commit({**MYPY, ".gitignore": "made.py\n.venv\n", "a.py": "", "b.py": ""})
    repo.write({"a.py": "A = 1\n"})
    repo.run()
    repo.write(edit)
    assert repo.run(**env).check("mypy")["cached"] == hits


@pytest.mark.parametrize("ending", ["exit 2", "kill -9 $$"])
def test_a_crash_is_never_stored(repo, ending):
    repo.commit({**MYPY, "a.py": ""})
    repo.shim("mypy", f'[ "$1" = --version ] && exit 0\n[ -e {repo.scratch}/mended ] || {ending}')
    repo.write({"a.py": "A = 1\n"})
    assert repo.run().code == 3
    (repo.scratch / "mended").touch()
    assert repo.run().code == 0


@pytest.mark.parametrize(("cache", "runs"), [("false", 2), ("true", 1)])
def test_a_configured_result_is_a_verdict_only_where_the_user_opts_in(repo, cache, runs):
    repo.commit({"greengate.toml": own_check(f"echo >>{repo.scratch}/runs", cache=cache)})
    repo.write({"a.txt": ""})
    repo.run()
    repo.run()
    assert len((repo.scratch / "runs").read_text()) == runs


def test_a_result_is_stored_for_neither_tree_if_a_file_was_edited_meanwhile(repo):
    """The edit is even put back, so that only the file's time shows it."""
    script = f"""\
KEPT={repo.scratch}/kept
if [ ! -e {repo.scratch}/edited ]; then
  touch {repo.scratch}/edited; cp old.txt $KEPT; echo fine >old.txt
fi
! grep -Hn BAD old.txt; code=$?
[ -e $KEPT ] && mv $KEPT old.txt
exit $code
"""
    repo.commit({**GREP, "greengate.toml": own_check("sh check.sh", cache="true"), "check.sh": script})
    assert repo.run("--all").code == 3
    assert repo.run("--all").code == 1


def test_a_red_base_runs_the_failing_tests_and_then_all_before_it_excuses_one(repo):
    tests = {f"test_{name}.py": f"def test_{name}():\n    assert {name == 'a'}\n" for name in "ab"}
    repo.commit({**PYTEST, **tests, "data.csv": ""})
    calls = repo.spy("pytest")
    repo.write({"data.csv": "1\n"})
    assert repo.run("--allow", "tests").code == 0
    assert ["test_b.py" in call for call in calls()] == [False, True, True, True, False, True]


def test_cached_and_narrowed_verdicts_equal_fresh_and_whole_ones(repo):
    seeded = random.Random(7)
    lines = [
        "import os\n",
        "import m0\n",
        "import m1\n",
        "A = 1\n",
        "A = 2\n",
        "B = missing\n",
        "assert A == 1\n",
    ]
    tests = {f"test_{n}.py": f"import m{n}\n\n\ndef test_it():\n    assert m{n}.A == 1\n" for n in range(3)}
    repo.commit({**RUFF, **PYTEST, **tests, **{f"m{n}.py": "A = 1\n" for n in range(3)}})
    repo.gate("allow", "tests")
    repo.gate("config", "set", "checks.ruff.advisory", "true")  # So that the tests run whatever it finds.
    whole = repo.scratch / "whole"
    whole.mkdir()
    (whole / "config.toml").write_text("narrow_tests = []\n[[checks]]\nid = 'ruff'\nadvisory = true\n")

    def blamed(run):
        return run.code, sorted((each["source"], each["path"], each["line"] or 0) for each in run.findings())

    codes = set()
    for _ in range(8):
        name = seeded.choice(["m0.py", "m1.py", "m2.py", "m2.py", "ruff.toml"])
        if name == "ruff.toml":
            repo.write({name: f'[lint]\nselect = ["F"]\nignore = {seeded.choice([[], ["F401"]])}\n'})
        else:
            repo.write({name: "A = 1\n" + "".join(seeded.sample(lines, seeded.randint(0, 2)))})
        run = repo.run()
        assert blamed(run) == blamed(repo.run("--no-cache", "--allow", "tests", GREENGATE_HOME=str(whole)))
        codes.add(run.code)
        if seeded.random() < 0.5:
            repo.commit()
    assert codes >= {0, 1}


def test_another_install_shares_results_only_if_its_code_is_the_same(repo, tmp_path_factory):
    source = shutil.copytree(published(tmp_path_factory.getbasetemp()), repo.scratch / "source")

    def is_cached_for_install(name):
        repo.sh(
            "uv", "pip", "install", "-q", "--no-deps", "--reinstall", "--target", repo.scratch / name, source
        )
        script = shutil.copy(repo.scratch / name / "bin/greengate", repo.scratch / name / "start.py")
        repo.shim("greengate", f'exec {sys.executable} {script} "$@"')  # It imports from beside itself.
        return repo.run("--all").check("ruff")["cached"]

    repo.commit(CLEAN)
    assert [is_cached_for_install("one"), is_cached_for_install("two")] == [False, True]
    with open(source / "src/greengate/ecosystems/python/parsers/ruff.py", "a") as parser:
        parser.write("# The version stays as it is.\n")
    assert not is_cached_for_install("three")
