"""Each case through `greengate run` and its real tool. `Repo.run` fails if a file that git sees is written.

With RECORD_OUTPUTS=1 the tool's output is saved as its parser's fixture.
"""

import os
import sys
from pathlib import Path

import pytest
from harness import HERE, every_case

pytestmark = pytest.mark.toolchain
CASES = every_case()
REMARKS = {
    (".ts", ".java", ".cs", ".c", ".cc", ".php", ".zig", ".dart", ".gleam"): "// A remark.",
    (".hs", ".lua"): "\n-- A remark.",
    (".ex", ".pm"): "\n# A remark.",
    (".erl",): "% A remark.",
    (".ml",): "(* A remark. *)",
    ("dune",): "\n; A remark.",
}


@pytest.fixture(autouse=True)
def cabal_without_repositories(tmp_path, monkeypatch):
    """A cabal that was never updated asks for its repository's keys, even with `--offline`."""
    (tmp_path / "cabal.config").touch()
    monkeypatch.setenv("CABAL_CONFIG", str(tmp_path / "cabal.config"))


def commit(repo, case, extra=()):
    for name in (name for name in case.needs if not (Path.home() / name).exists()):
        pytest.skip(f"it needs ~/{name}")
    files = {**case.files, **dict(extra)}
    repo.write(files)
    for name in (name for name, text in files.items() if text.startswith("#!")):
        (repo.root / name).chmod(0o755)
    for line in case.setup:
        repo.sh("sh", "-c", line)
    repo.commit()


def only(case):
    return ("--only", case.tool, "--allow", "tests", "--allow", "build")


def touch_the_old_failure(repo, case):
    """An edit that starts the check and changes nothing that it checks."""
    path = case.old[0] if case.old[0] and not case.old[0].endswith(".expected") else next(iter(case.change))
    remark = next((text for endings, text in REMARKS.items() if path.endswith(endings)), "# A remark.")
    repo.write({path: f"{repo.read(path)}{remark}\n"})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_an_old_failure_is_known_and_a_new_one_fails_at_its_line(repo, case):
    commit(repo, case)
    # First, while no result is stored: a base that could see the change would excuse it.
    repo.write(case.change)
    if os.environ.get("RECORD_OUTPUTS"):
        case.recording.unlink(missing_ok=True)
        repo.sh(sys.executable, HERE / "record.py", case.recording, "run", "--all", *only(case), check=False)
    broken = repo.run(*only(case))
    assert (broken.code, broken.places()) == (1, [case.new]), broken

    repo.write({path: case.files.get(path) for path in case.change})
    touch_the_old_failure(repo, case)
    harmless = repo.run(*only(case))
    expected = (3, "incomplete") if case.stops else (0, "known")
    assert (harmless.code, harmless.check(case.tool)["status"]) == expected, harmless
    assert harmless.places("known") == [case.old], harmless


@pytest.mark.parametrize("case", [case for case in CASES if case.leak], ids=lambda case: case.id)
def test_a_base_that_reads_the_work_tree_excuses_nothing(repo, case):
    commit(repo, case, {path: text.replace("{root}", str(repo.root)) for path, text in case.leak.items()})
    repo.write(case.change)
    run = repo.run(*only(case))
    assert run.code != 0, run
    assert not run.places("known"), run
    assert case.old in run.places("undecided"), run


@pytest.mark.parametrize("tool", ["cmake-build"], ids=["cpp.cmake-build"])
def test_a_changed_default_reaches_a_build_folder_that_lasts(repo, tool):
    project = 'project(a NONE)\noption(BREAK "" OFF)\nif(BREAK)\n  message(FATAL_ERROR "Broken")\nendif()\n'
    repo.commit({"CMakeLists.txt": project})
    assert repo.run("--all", "--only", tool, "--allow", "build").code == 0
    repo.write({"CMakeLists.txt": project.replace("OFF", "ON")})
    assert repo.run("--only", tool, "--allow", "build").places() == [("CMakeLists.txt", 4)]


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.tool == "maven-build"], ids=lambda case: case.id
)
def test_a_class_that_a_failed_compile_left_does_not_pass_for_a_fresh_one(repo, case):
    commit(repo, case)
    repo.sh("mvn", "--offline", "compile", check=False)
    assert repo.run("--all", *only(case)).places() == [case.old]


@pytest.mark.parametrize(
    ("wanted", "places"), [(">=7", [("b.php", 3)]), (">=99", [])], ids=["php.fits", "php.old"]
)
def test_php_syntax_is_judged_only_by_a_php_that_the_project_supports(repo, wanted, places):
    repo.commit({"composer.json": f'{{"require": {{"php": "{wanted}"}}}}'})
    repo.write({"b.php": "<?php\n\n$a = ;\n"})
    assert repo.run("--only", "syntax").places() == places
