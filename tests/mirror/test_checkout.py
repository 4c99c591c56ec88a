"""A mirror looks as a checkout does, and a run in the work tree reads only its own code."""

import os
import subprocess
import sys
import time

import pytest

from projects import GREP, MYPY, PYTEST, RUFF, own_check


def stage(repo, files):
    """Stage these files beside an untracked one, so that the staged tree is checked in a mirror."""
    repo.write(files)
    repo.git("add", "--", *files)
    repo.write({"unstaged.py": ""})


def seen_by(repo, command, *options):
    """What a command prints on the candidate, and then on the base."""
    log = repo.scratch / "seen"
    repo.shim("look", f'({command}) >> {log} 2>&1; echo "==" >> {log}; echo "a.txt:1: old"; exit 1')
    log.write_bytes(b"")
    repo.run(*options, "--no-cache")
    return log.read_bytes().decode().split("==\n")[:-1]


LOOK = {"greengate.toml": own_check("look"), "a.txt": "1\n"}


def test_git_sees_the_history_with_the_change_staged_and_the_base_clean(repo):
    repo.commit(LOOK)
    repo.git("tag", "-a", "-m", "first", "v1")
    repo.git("branch", "other")
    repo.commit({"b.txt": ""})
    stage(repo, {"a.txt": "1\n2\n"})
    history = f"{repo.git('describe')}\n* main\n  other\n"
    seen = seen_by(repo, "git describe; git branch; git status --short", "--staged")
    assert seen == [f"{history}M  a.txt\n", history]


def test_a_base_further_back_is_a_clean_checkout_of_that_commit(repo):
    first = repo.commit(LOOK)
    repo.commit({"a.txt": "1\n2\n"})
    assert seen_by(repo, "git rev-parse HEAD; git status --short", "--base", first)[1] == f"{first}\n"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_version_has_the_line_ends_of_the_users_file(repo, end):
    repo.git("config", "core.autocrlf", "true")
    repo.commit({**LOOK, "a.txt": f"1{end}", "b.txt": f"same{end}"})
    stage(repo, {"a.txt": f"1{end}2{end}"})
    repo.write({"a.txt": f"1{end}2{end}3{end}"})
    seen = seen_by(repo, "cat a.txt b.txt; git diff --name-only 2>/dev/null", "--staged")
    assert seen == [f"1{end}2{end}same{end}", f"1{end}same{end}"]


@pytest.fixture
def encrypted(repo):
    for side in ("clean", "smudge"):
        repo.git("config", f"filter.crypt.{side}", "base64" if side == "clean" else "base64 -d")
    repo.write({".gitattributes": "secret* filter=crypt\n.env filter=crypt\n"})
    return repo


def test_tools_and_matching_read_what_a_filter_decrypts(encrypted):
    encrypted.commit({**RUFF, "secret.py": "import os\n"})
    stage(encrypted, {"secret.py": "import sys\nimport os\n"})
    encrypted.write({"secret.py": ""})
    run = encrypted.run("--staged")
    assert (run.places(), run.places("known")) == ([("secret.py", 1)], [("secret.py", 2)])


def test_an_encrypted_file_is_parsed_and_is_no_leak(encrypted):
    token = "gh" + "p_" + "k3Jd8Wq2Zx7Lm4Np9Rt6" + "Vb1Yc5Hf0Gs8Ua2E"
    encrypted.commit(RUFF)
    encrypted.write(
        {".env": f"TOKEN={token}\n", "secret.json": f'{{"token": "{token}"}}\n', "secret.toml": "[\n"}
    )
    assert [(each["source"], each["path"]) for each in encrypted.run().findings()] == [
        ("syntax", "secret.toml")
    ]


def test_a_clone_without_the_key_is_not_blamed_for_encrypted_files(encrypted):
    encrypted.commit({**RUFF, "a.py": ""})
    encrypted.commit({".env": "USER=shop\n", "secret.json": "{}\n"})
    encrypted.git("clone", "-q", ".", "../clone")
    run = encrypted.at(encrypted.scratch / "clone").run("--base", "HEAD~1")
    assert (run.code, run.findings()) == (0, [])


def test_a_file_that_the_change_untracks_is_no_input(repo):
    repo.commit({"greengate.toml": own_check("cat rates.txt"), "rates.txt": "20\n"})
    repo.write({".gitignore": "rates.txt\n"})
    repo.git("rm", "-q", "--cached", "rates.txt")
    assert repo.run().code == 1
    repo.commit()
    assert repo.run("--base", "HEAD~1").code == 1
    os.utime(repo.root / "rates.txt", (time.time() + 5,) * 2)  # As when a CI job generates it.
    assert repo.run("--base", "HEAD~1").code == 0


@pytest.mark.parametrize(("age", "severity"), [(5, "warning"), (-5, "error")])
def test_an_error_in_an_ignored_file_blocks_only_if_that_is_newer_than_the_change(repo, age, severity):
    ignored = MYPY[".gitignore"] + "made.py\n"
    repo.commit(
        {
            "mypy.ini": "[mypy]\nfiles = .\n",
            ".gitignore": ignored,
            "a.py": "OLD = 1\n",
            "made.py": "from a import OLD\n",
        }
    )
    repo.write({"a.py": "NEWER = 1\n"})
    os.utime(repo.root / "made.py", (time.time() - age,) * 2)
    assert [(each["path"], each["severity"]) for each in repo.run().findings()] == [("made.py", severity)]


@pytest.mark.parametrize("place", ["../second", ".worktrees/second"])
@pytest.mark.parametrize("how", ["linked", "activated"])
def test_a_worktree_that_borrows_an_editable_install_checks_its_own_code(repo, place, how):
    test = "from lab import N\n\n\ndef test_n():\n    assert N == 1\n"
    ignored = ".venv\n.worktrees\n" + PYTEST[".gitignore"]
    repo.commit(
        {"pytest.ini": "[pytest]\n", ".gitignore": ignored, "src/lab.py": "N = 1\n", "test_lab.py": test}
    )
    repo.sh(sys.executable, "-m", "venv", "--without-pip", ".venv")
    (site,) = repo.root.glob(".venv/lib/*/site-packages")
    ours = next(path for path in sys.path if path.endswith("site-packages"))
    (site / "lab.pth").write_text(f"{repo.root}/src\nimport sys; sys.path.append({ours!r})\n")
    repo.write(
        {".venv/bin/pytest": f"#!{repo.root}/.venv/bin/python\nimport pytest\nexit(pytest.console_main())\n"}
    )
    (repo.root / ".venv/bin/pytest").chmod(0o755)
    repo.git("worktree", "add", "-q", place)
    second, path = repo.at((repo.root / place).resolve()), os.environ["PATH"]
    if how == "linked":
        (second.root / ".venv").symlink_to(repo.root / ".venv")
    else:
        path = f"{repo.root}/.venv/bin{os.pathsep}{path}"
    second.write({"src/lab.py": "N = 1\nM = 2\n"})
    assert second.run("--allow", "tests", PATH=path).code == 0
    second.write({"src/lab.py": "N = 22\n"})
    assert [each["test"] for each in second.run("--allow", "tests", PATH=path).findings()] == ["test_n"]


def test_a_commit_is_checked_as_it_was_staged_when_a_file_is_saved_meanwhile(repo):
    repo.shim("save", f'[ "$PWD" != {repo.root} ] || echo fine > a.txt')
    repo.commit({"greengate.toml": own_check("save; ! grep -Hn BAD a.txt"), "a.txt": "fine\n"})
    repo.write({"a.txt": "BAD\n"})
    repo.git("add", "-A")
    assert repo.gate("run", "--staged").returncode == 1


def test_a_commit_keeps_no_copy_of_an_untracked_file(repo):
    repo.commit(GREP)
    stage(repo, {"new.txt": "fine\n"})
    repo.write({"local.db": os.urandom(1 << 20)})
    assert repo.run("--staged").code == 0
    assert sum(path.stat().st_size for path in (repo.scratch / "greengate").rglob("*")) < 1 << 20


def test_lint_does_not_wait_for_another_runs_tests_and_tests_say_that_they_wait(repo):
    started, done = repo.scratch / "started", repo.scratch / "done"
    repo.shim("slow", f"touch {started}; for _ in $(seq 600); do [ -e {done} ] && break; sleep 0.1; done")
    repo.commit({**GREP, "greengate.toml": GREP["greengate.toml"] + own_check("slow", "slow", "test")})
    stage(repo, {"new.txt": "fine\n"})
    tests = ["greengate", "run", "--staged", "--allow", "tests", "--only", "slow"]
    with subprocess.Popen(tests, cwd=repo.root) as first:
        while not started.exists() and first.poll() is None:
            time.sleep(0.05)
        lint = repo.gate("run", "--staged", "--tier", "lint")
        with subprocess.Popen(tests, cwd=repo.root, stderr=subprocess.PIPE, text=True) as second:
            said, was_running = second.stderr.readline(), first.poll() is None
            done.touch()
            second.stderr.read()
    assert (lint.returncode, "waiting" in lint.stderr, was_running) == (0, False, True)
    assert said == "greengate: slow: waiting for another greengate run\n"


@pytest.mark.parametrize("trusted", [True, False])
@pytest.mark.parametrize("manager", ["mise", "direnv"])
def test_a_version_manager_trusts_a_mirror_as_it_does_the_work_tree(repo, monkeypatch, manager, trusted):
    for kind in ("DATA", "STATE", "CONFIG", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(repo.scratch / kind))
    monkeypatch.setenv("MISE_OFFLINE", "1")
    name, text, run, allow = {
        "mise": ("mise.toml", '[env]\nSHOP = "open"\n', "mise exec --", "trust"),
        "direnv": (".envrc", "export SHOP=open\n", "direnv exec .", "allow"),
    }[manager]
    repo.commit({**LOOK, name: text})
    if trusted:
        repo.sh(manager, allow)
    stage(repo, {"a.txt": "1\n2\n"})
    assert seen_by(repo, f"{run} printenv SHOP 2>/dev/null", "--staged") == ["open\n" * trusted] * 2
