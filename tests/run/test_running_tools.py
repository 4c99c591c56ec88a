"""Finding, running and ending the tools."""

import base64
import hashlib
import os
import shutil
import sys
from pathlib import Path

import pytest

from greengate.ecosystems.python import environment as python
from greengate.run import bind
from projects import GREP, MYPY, PYTEST, RUFF, own_check


def bare_path(repo):
    """A PATH with git, a shell and greengate, and none of the checks' tools."""
    for name in ("git", "greengate"):
        (repo.scratch / "bin" / name).symlink_to(shutil.which(name))
    return str(repo.scratch / "bin")


def is_alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    if Path("/proc").is_dir():
        return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"
    return os.system(f"kill -0 {pid} 2>/dev/null") == 0


def test_a_tool_in_the_projects_environment_runs_under_a_bare_path(repo):
    repo.commit({**RUFF, "a.py": ""})
    repo.write({"a.py": "import os\n"})
    ruff, path = shutil.which("ruff"), bare_path(repo)
    missing = repo.run(PATH=path)
    assert (missing.code, missing.check("ruff")["status"]) == (3, "unavailable")
    assert "pip install ruff" in missing.check("ruff")["reason"]
    repo.write({".venv/pyvenv.cfg": "", ".venv/bin/.keep": ""})
    (repo.root / ".venv/bin/ruff").symlink_to(ruff)
    run = repo.run(PATH=path)
    assert (run.places(), run.check("ruff")["fix"].split()[0]) == ([("a.py", 1)], ".venv/bin/ruff")


def test_a_hook_frameworks_private_environment_is_never_searched(monkeypatch, tmp_path):
    (tmp_path / "env/bin").mkdir(parents=True)
    (tmp_path / "env/.install_state_v2").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "env"))
    monkeypatch.setenv("PATH", f"{tmp_path}/env/bin:/usr/bin")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    variables = bind.user_variables()
    assert (variables["PATH"], variables.get("VIRTUAL_ENV")) == ("/usr/bin", None)


@pytest.mark.parametrize(
    ("manifest", "named_for", "variable", "place"),
    [
        ("pyproject.toml", "", "POETRY_VIRTUALENVS_PATH", "app-{}-py3.11"),
        ("Pipfile", "Pipfile", "WORKON_HOME", "app-{}"),
        ("pyproject.toml", "", "HATCH_DATA_DIR", "env/virtual/app/{}/app"),
    ],
)
def test_a_managers_environment_is_found_without_asking_it(tmp_path, manifest, named_for, variable, place):
    root = tmp_path / "app"
    root.mkdir()
    (root / manifest).touch()
    name = base64.urlsafe_b64encode(hashlib.sha256(bytes(root / named_for)).digest()).decode()[:8]
    prefix = tmp_path / "store" / place.format(name)
    prefix.mkdir(parents=True)
    (prefix / "pyvenv.cfg").touch()
    assert python.environment(root, ".", {variable: str(tmp_path / "store")}).bins == (prefix / "bin",)


def test_a_file_that_the_tools_own_settings_exclude_is_not_reported(repo):
    settings = {"ruff.toml": 'exclude = ["made"]\n', "mypy.ini": "[mypy]\nexclude = made\n"}
    repo.commit({**RUFF, **MYPY, **settings, "a.py": "", "made/b.py": ""})
    repo.write({"made/b.py": 'import os\nx: int = "a"\n'})
    run = repo.run()
    assert (run.code, [check["status"] for check in run.data["checks"]]) == (0, ["passed"] * 3)


@pytest.mark.parametrize("command", [None, "! grep -Hn import {files}"], ids=["ruff", "own"])
def test_five_thousand_odd_names_are_each_checked(repo, command):
    names = [
        f"my app/{stem} {n:04}{'x' * 20}.py" for n in range(1250) for stem in ("é", "$id", "[slug]", "it's")
    ]
    repo.commit({"greengate.toml": own_check(command)} if command else RUFF)
    repo.write(dict.fromkeys(names, "import os\n"))
    assert {path for path, _ in repo.run("--skip", "review").places()} == set(names)


def test_a_check_gets_no_input_and_its_children_end_with_it(repo):
    pids = repo.scratch / "pids"
    repo.commit({**GREP, "check.sh": f"sleep 600 & echo $! >{pids}\ncat\nread answer </dev/tty\nexit 0\n"})
    repo.write({"new.txt": ""})
    assert repo.run().code == 0
    assert not is_alive(int(pids.read_text()))


def test_at_the_timeout_the_whole_tree_ends(repo):
    pids = repo.scratch / "pids"
    leave = f"{sys.executable} -c 'import os, time; os.setsid(); time.sleep(600)'"
    script = f"sleep 600 & echo $! >{pids}\n{leave} & echo $! >>{pids}\nwait\n"
    repo.commit({**GREP, "greengate.toml": own_check("sh check.sh", timeout=1), "check.sh": script})
    repo.write({"new.txt": ""})
    run = repo.run()
    assert (run.code, run.check("own")["environment"]) == (3, True)
    assert "timed out after 1 s" in run.check("own")["reason"]
    assert not any(map(is_alive, map(int, pids.read_text().split())))


def test_a_uv_project_that_is_behind_its_lock_is_not_synced(repo):
    manifest = '[project]\nname = "a"\nversion = "1"\ndependencies = ["six"]\n[tool.ruff]\n'
    repo.commit(
        {
            **RUFF,
            "pyproject.toml": manifest,
            "uv.lock": "version = 1\n",
            "Makefile": "lint:\n\tuv run ruff check\n",
        }
    )
    calls = repo.spy("uv")
    repo.write({"a.py": "import os\n"})
    assert repo.run().places() == [("a.py", 1)]
    assert (calls(), (repo.root / ".venv").exists()) == ([], False)


def test_a_source_file_is_never_handed_to_pytest(repo):
    tests = {f"test_{name}.py": f"import {name}\n\n\ndef test_it():\n    assert {name}.A\n" for name in "ab"}
    repo.commit({**PYTEST, "a.py": "A = 1\n", "b.py": "A = 1\n", **tests})
    calls = repo.spy("pytest")
    repo.write({"a.py": "A = 2\n"})
    assert repo.run("--allow", "tests").check("pytest")["tests"] == {"ran": 2, "total": 2}
    assert "a.py" not in " ".join(calls()).split()


def test_no_test_run_is_no_pass(repo):
    repo.commit({**PYTEST, "test_a.py": "import pytest\n\n\n@pytest.mark.skip\ndef test_a(): ...\n"})
    repo.write({"a.py": ""})
    run = repo.run("--allow", "tests")
    assert (run.code, run.check("pytest")["status"]) == (3, "incomplete")


def test_a_linter_that_cannot_start_on_either_side_shows_its_own_words(repo):
    repo.commit({**RUFF, "ruff.toml": 'extend = "missing.toml"\n', "a.py": ""})
    repo.write({"a.py": "A = 1\n"})
    run = repo.run()
    assert run.code == 3
    assert "missing.toml" in run.check("ruff")["reason"]


def test_a_test_sees_the_users_own_environment_and_leaves_no_bytecode(repo):
    test = "import os\nimport a\n\n\ndef test_env():\n    assert not {'NO_COLOR', 'CI', 'GIT_DIR'} & set(os.environ)\n"
    repo.commit({"pytest.ini": PYTEST["pytest.ini"], "a.py": "", "test_a.py": test})
    repo.write({"a.py": "A = 1\n"})
    assert repo.run("--allow", "tests", FORCE_COLOR="1").check("pytest")["status"] == "passed"


def test_colours_and_invalid_utf8_are_read(repo):
    repo.commit(
        {
            **GREP,
            "check.sh": "[ -e new.txt ] || exit 0\nprintf '\\033[31mnew.txt:1:\\033[0m bad \\377\\n'; exit 1\n",
        }
    )
    repo.write({"new.txt": "x\n"})
    assert repo.run().places() == [("new.txt", 1)]
    assert "bad \\xff" in repo.gate("run").stdout


def test_a_check_that_prints_without_end_is_ended(repo):
    repo.commit({**GREP, "check.sh": "yes | head -c 1073741824\n"})
    repo.write({"new.txt": ""})
    run = repo.run()
    assert run.code == 3
    assert "256 MiB" in run.check("own")["reason"]
    assert Path(run.check("own")["log"]).stat().st_size < 10 << 20


def test_a_check_that_rewrites_a_file_is_named_and_nothing_is_undone(repo):
    repo.commit({**GREP, "check.sh": "echo mended >new.txt\n"})
    repo.write({"new.txt": "BAD\n"})
    done = repo.gate("run")
    assert done.returncode == 3
    assert "new.txt changed while the checks ran" in done.stdout
    assert repo.read("new.txt") == "mended\n"


def test_a_secret_is_in_no_log_or_stored_result(repo):
    token = "ghp" + "_" + "k3Tq8Zr1Lw5Xn7Bv2Mc" + "9Hd4Jf6Gs0Pa1Ye3U"
    repo.commit({**GREP, "check.sh": "! grep -Hn BAD *.txt | cut -c1-44 | grep .\n"})
    repo.write({"new.txt": f"BAD {token}\n"})
    run = repo.run()
    kept = b"".join(
        path.read_bytes()
        for shelf in ("logs", "results")
        for path in repo.scratch.glob(f"greengate/cache/{shelf}/*")
    )
    assert run.places() == [("new.txt", 1)]
    assert token[4:24] not in run.printed + kept.decode(errors="replace")


def test_a_new_finding_with_no_line_counts(repo):
    report = '<checkstyle><file name="%s"><error message="no owner" severity="error"/></file></checkstyle>'
    script = f"[ -e new.txt ] || exit 0\nprintf '{report}' new.txt; exit 1\n"
    repo.commit({"greengate.toml": own_check("sh check.sh", format="'checkstyle'"), "check.sh": script})
    repo.write({"new.txt": ""})
    assert repo.run().places() == [("new.txt", None)]


@pytest.mark.parametrize(
    ("script", "status"), [("node a.js", "known"), ("node a.js && node b.js", "incomplete")]
)
def test_an_old_failure_in_a_script_does_not_excuse_the_commands_after_it(repo, script, status):
    failing = 'console.log("a.js\\n  1:1  error  Old  a-rule"); process.exit(1);\n'
    repo.commit({"package.json": f'{{"scripts": {{"lint": "{script}"}}}}', "a.js": failing, "b.js": ""})
    repo.write({"b.js": "process.exit(1);\n"})
    repo.gate("allow", "commands")
    assert repo.run().check("npm-lint")["status"] == status
