"""Changes of dependencies, with the `install` grant and without it. The managers are real."""

import json
import os
import time

import managers
import pytest
from managers import BROKEN, OLD, npm, pip, uv

from greengate.store import pruning
from support import on_a_terminal

INSTALL = ("--allow", "install")


def upgraded(repo, version, *, install, project=uv):
    project(repo, "1.0.0", install=True)
    repo.commit()
    project(repo, version, install=install)


def environments(repo):
    return sorted(
        each.parent for each in repo.scratch.glob("greengate/cache/repos/*/checkouts/env-*/installed")
    )


@pytest.mark.parametrize("project", [uv, pip, npm])
def test_upgrades_in_a_red_repository_are_decided(repo, project):
    managers.check_upgrades(repo, project)


@pytest.mark.parametrize("project", [uv, npm])
def test_a_fresh_clone_needs_no_set_up(repo, project):
    managers.check_fresh_clone(repo, project)


@pytest.mark.parametrize("project", [uv, pip])
def test_without_the_grant_a_break_is_undecided_and_the_grant_is_named(repo, project):
    upgraded(repo, "2.0.0", install=True, project=project)
    run = repo.run()
    assert (run.code, run.places("known")) == (3, [])
    assert "`greengate allow install` to check HEAD" in run.check("own")["reason"]
    assert environments(repo) == []


def test_a_bump_that_is_not_installed_is_a_warning_and_leaves_old_errors_known(repo):
    upgraded(repo, "2.0.0", install=False)
    run = repo.run()
    (warning,) = (each for each in run.findings() if each["rule"] == "not-installed")
    assert (run.code, run.places("known")) == (0, [OLD])
    assert (warning["severity"], warning["path"]) == ("warning", "uv.lock")
    assert "rates is not installed" in warning["message"]


def test_without_the_grant_a_result_recorded_at_the_base_decides(repo):
    uv(repo, "1.0.0", install=True)
    repo.commit()
    repo.run()
    uv(repo, "2.0.0", install=True)
    run = repo.run()
    assert (run.code, run.places(), run.places("known")) == (1, [BROKEN], [OLD])


def test_a_terminal_is_asked_and_the_answer_is_kept(repo):
    upgraded(repo, "1.1.0", install=True)
    shown = on_a_terminal(repo, "y\n", NO_COLOR="1")
    assert "Allow install in this repository from now on? It runs `uv sync`" in shown
    assert "greengate: pass" in shown
    assert repo.run("--no-cache").code == 0


def test_ci_installs_only_what_it_cannot_decide_otherwise(repo):
    upgraded(repo, "2.0.0", install=True)
    repo.commit()
    repo.commit({"notes.txt": "more\n"})
    assert repo.gate("ci", "--base", "HEAD~1").returncode == 0
    assert environments(repo) == []
    done = repo.gate("ci", "--base", "HEAD~2")
    assert (done.returncode, "rules.txt:2" in done.stdout) == (1, True), done
    assert len(environments(repo)) == 1


def test_an_environment_serves_every_tree_with_its_lockfile_until_it_is_pruned(repo):
    uv(repo, "1.0.0", install=False)
    repo.commit()
    calls = repo.spy("uv")
    repo.write({"notes.txt": "one\n"})
    assert "installing the dependencies of your change with uv" in repo.gate("run", *INSTALL).stderr
    repo.write({"notes.txt": "two\n"})
    assert repo.run(*INSTALL).code == 0
    assert [call.split()[0] for call in calls()] == ["sync"]

    (kept,) = environments(repo)
    long_ago = time.time() - pruning.MIRROR_LIFE - 1
    os.utime(kept / "size", (long_ago, long_ago))
    pruning._trim_mirrors()
    assert environments(repo) == []
    assert repo.run(*INSTALL, "--no-cache").code == 0


@pytest.mark.parametrize(("gone", "whose"), [("1.0.0", "HEAD"), ("2.0.0", "your change")])
def test_an_install_that_fails_is_incomplete_in_the_managers_words(repo, gone, whose):
    upgraded(repo, "2.0.0", install=whose == "HEAD")
    managers.wheel(repo, gone).unlink()
    run = repo.run(*INSTALL, UV_NO_CACHE="1")
    reason = run.check("own")["reason"]
    assert run.code == 3
    assert f"dependencies of {whose} could not be installed" in reason
    assert f"rates-{gone}-py3-none-any.whl" in reason


def test_an_install_script_reaches_neither_the_hooks_nor_the_settings_of_the_user(repo):
    prepare = "git config core.hooksPath .husky && git config --global user.name Other"
    prepare += " && mkdir -p .git/hooks && echo exit > .git/hooks/pre-commit"
    npm(repo, "1.0.0", install=False, scripts={"prepare": prepare})
    repo.commit()
    repo.write({"notes.txt": "more\n"})
    assert repo.run(*INSTALL).code == 0
    assert repo.git("config", "user.name") == "Test"
    (made,) = environments(repo)
    assert list(made.rglob(".git/hooks/pre-commit"))


def test_an_activated_environment_is_left_alone(repo):
    upgraded(repo, "2.0.0", install=False)
    own, before = str(repo.root / ".venv"), managers.users_packages(repo)
    run = repo.run(
        *INSTALL, VIRTUAL_ENV=own, UV_PROJECT_ENVIRONMENT=own, PATH=f"{own}/bin:{os.environ['PATH']}"
    )
    assert (run.code, run.places()) == (1, [BROKEN])
    assert managers.users_packages(repo) == before


def test_a_conda_file_declares_dependencies(repo):
    pip(repo, "1.0.0", install=True)
    conda = "dependencies:\n  - conda-forge::rates={}\n"
    project = {"requirements.txt": None, "pyproject.toml": '[project]\nname = "shop"\n'}
    repo.commit({**project, "environment.yml": conda.format("1.0")})
    repo.sh("uv", "pip", "install", managers.wheel(repo, "2.0.0"))
    repo.write({"environment.yml": conda.format("2.0")})
    run = repo.run(*INSTALL)
    assert (run.code, "environment.yml" in run.check("own")["reason"]) == (3, True)


def test_a_client_generated_from_the_changes_schema_excuses_nothing(repo):
    script = "! grep -Hn BAD node_modules/.prisma/client/index.d.ts | sed 's/.*/rules.txt:1: bad/' | grep ."
    client = "node_modules/.prisma/client/index.d.ts"
    files = {".gitignore": managers.IGNORED, "package.json": json.dumps({"name": "shop"}), "rules.txt": "a\n"}
    repo.commit(
        {**files, "greengate.toml": managers.own_check(script), "schema.prisma": "id Int\n", client: ""}
    )
    repo.write({"schema.prisma": "id String\n", client: "BAD\n"})
    run = repo.run()
    assert (run.code, run.places("known")) == (3, [])
