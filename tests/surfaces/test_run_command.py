import json
import re

import pytest

from greengate import api
from projects import GREP, LAB, PYTEST, RUFF, UNITS
from support import on_a_terminal


def masked(text):
    return re.sub(r"log: \S+", "log: LOG", re.sub(r" +(\d+\.\d s|cached)", "", text))


def test_the_whole_of_a_failing_report(repo):
    repo.commit({**RUFF, **PYTEST, "a.py": "import os\nimport re\n", "test_a.py": "def test_a(): ...\n"})
    repo.write({"a.py": "import os\n\n\ndef f():\n    import json\n"})
    done = repo.gate("run")
    assert done.returncode == 1
    assert masked(done.stdout) == (
        "✓ syntax  passed\n"
        "✗ ruff    1 new, 1 known, 1 fixed\n"
        "- pytest  the `tests` grant has not been given. `greengate allow tests` gives it\n"
        "\n"
        "a.py:5:12: error: `json` imported but unused [ruff F401]\n"
        "     5 |     import json\n"
        "\n"
        "fix: ruff check --fix --force-exclude a.py\n"
        "log: LOG\n"
        "\n"
        "greengate: fail (1 new failure, 1 fixed, 1 known from before, skipped pytest)\n"
    )
    assert done.stderr == "greengate: ruff: running\ngreengate: ruff: running on the base\n"
    assert "a.py:1:8: known" in repo.gate("run", "--show-known").stdout


def test_the_json_has_the_designs_fields(repo):
    head = repo.commit(GREP)
    repo.write({"new.txt": "BAD\n"})
    data = repo.run().data
    assert (data["schema"], data["status"], data["shard"]) == (1, "fail", None)
    assert (data["base"]["commit"], data["candidate"]["commit"]) == (head, None)
    assert set(data["checks"][0]) >= {
        "id",
        "kind",
        "tier",
        "dir",
        "command",
        "status",
        "cached",
        "seconds",
        "reason",
        "log",
        "fix",
    }
    assert set(data["findings"][0]) >= {
        "source",
        "rule",
        "path",
        "line",
        "column",
        "message",
        "severity",
        "fingerprint",
        "state",
    }


def test_the_api_gives_the_same_verdict(repo):
    repo.commit(GREP)
    repo.write({"new.txt": "BAD\n"})
    verdict = api.run(repo.root)
    assert (verdict.status, [finding.place for finding in verdict.blocking]) == (
        api.Status.FAIL,
        ["new.txt:1"],
    )
    assert json.loads(api.render(verdict, "json"))["findings"] == repo.run().data["findings"]
    assert [check.id for check in api.detect(repo.root).checks] == ["own"]
    with pytest.raises(api.GreengateError, match="Did you mean `tests`"):
        api.run(repo.root, allow=["test"])


def test_nothing_changed_records_the_baseline_but_is_refused_in_ci(repo):
    repo.commit(GREP)
    assert (repo.run().places("known"), repo.run("--all").code) == ([("old.txt", 1)], 1)
    assert "greengate ci" in repo.gate("run", CI="true").stderr
    repo.write({"new.txt": ""})
    assert "on the base" not in repo.gate("run", CI="true").stderr


def test_a_skipped_check_is_named_and_the_rest_run(repo):
    repo.commit({**GREP, **RUFF, "a.py": ""})
    repo.write({"new.txt": "BAD\n", ".env": "A=1\n"})
    run = repo.run(GREENGATE_SKIP="own,unknown")
    assert ([each["rule"] for each in run.findings()], run.check("own")["status"]) == (
        ["env-file"],
        "skipped",
    )
    assert "skipped own" in repo.gate("run", "--skip", "own").stdout


def test_selection_by_tier_check_path_and_folder(repo):
    repo.commit(LAB)
    repo.write({"lab/units.py": UNITS + "# Edited.\n", "lab/new.py": "import os\n"})
    assert [check["id"] for check in repo.run("--tier", "lint").data["checks"]] == ["ruff"]
    assert repo.run("--only", "ruff", "lab/units.py").code == 0
    assert (
        repo.at(repo.scratch)
        .gate("-C", "project/lab", "check", "--only", "ruff", "--affected", "new.py")
        .returncode
        == 1
    )


def test_a_repository_with_no_check_says_how_to_add_one(repo):
    repo.commit({"a.c": ""})
    repo.write({"a.c": "int a;\n"})
    done = repo.gate("run")
    assert (done.returncode, "[[checks]]" in done.stdout) == (3, True)
    repo.gate("config", "set", "review_only", "true")
    assert repo.run().code == 0


def test_a_broken_manifest_is_named(repo):
    repo.commit({**RUFF, "package.json": "{", "a.py": ""})
    repo.write({"a.py": "A = 1\n"})
    run = repo.run()
    assert (run.code, run.check("ruff")["status"]) == (3, "passed")
    assert run.data["gaps"][0].startswith("package.json cannot be read")


@pytest.mark.parametrize(
    ("argv", "env", "said"),
    [
        (["run", "--base", "nope"], {}, "`nope` names no commit"),
        (["run", "--base=--output=x"], {}, "names no commit"),
        (["run", "/etc/hostname"], {}, "outside the repository"),
        (["run", "nope.txt"], {}, "no such file"),
        (["run", "--only", "onw"], {}, "Did you mean `own`?"),
        (["run", "--staged", "--all"], {}, "exclude each other"),
        (["run", "--shard", "3/2"], {}, "I/N"),
        (["run", "--output", "sarf=x"], {}, "Did you mean `sarif`?"),
        (["run", "--output", "json=old.txt/x"], {}, "Cannot write the json report"),
        (["-C", "nope", "run"], {}, "-C nope"),
        (["rn"], {}, "Did you mean `run`?"),
        (["run"], {"GREENGATE_JOBS": "many"}, "GREENGATE_JOBS"),
        (["run"], {"GREENGATE_HOME": "/dev/null/home"}, "GREENGATE_HOME"),
        (["run"], {"PATH": "BIN"}, "git is not on PATH"),
    ],
)
def test_bad_input_gets_one_message(repo, argv, env, said):
    repo.commit(GREP)
    (repo.scratch / "bin/greengate").symlink_to(repo.sh("sh", "-c", "command -v greengate").stdout.strip())
    before = repo.state()
    done = repo.gate(
        *argv, **{name: value.replace("BIN", str(repo.scratch / "bin")) for name, value in env.items()}
    )
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert repo.state() == before


def test_a_terminal_is_asked_once_and_shown_progress(repo):
    repo.commit({**PYTEST, "test_a.py": "import time\n\n\ndef test_a():\n    time.sleep(1)\n"})
    first, second = on_a_terminal(repo, "y\n"), on_a_terminal(repo, "", NO_COLOR="1")
    assert "Allow tests" in first
    assert "pytest: running" in first
    assert "\x1b[32m✓" in first
    assert "Allow tests" not in second
    assert "✓ pytest" in second
    repo.gate("deny", "tests")
    assert "denied" in repo.run().check("pytest")["reason"]


def test_naming_a_check_of_a_manifest_that_the_change_broke_reports_the_manifest(repo):
    repo.commit({"pyproject.toml": "[tool.mypy]\n", "a.py": ""})
    repo.write({"pyproject.toml": "[tool.mypy\n"})
    assert repo.run("--only", "mypy", "--only", "syntax").code == 1
    run = repo.run("--only", "mypy")
    assert (run.code, "pyproject.toml cannot be read" in run.data["gaps"][0]) == (3, True)
