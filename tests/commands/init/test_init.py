import re
import tomllib

PROJECT = {"pyproject.toml": "[tool.ruff]\n", "old.py": "import os\n"}


def uncommented(text):
    return re.sub(r"(?m)^# ", "", text)


def verdict(repo):
    run = repo.run("--no-cache")
    return run.code, run.places(), run.check("ruff")["status"]


def detected(repo):
    return re.findall(
        r'"(?:id|kind|dir|command|automatic)": (.*)', repo.gate("detect", "--format", "json").stdout
    )


def test_the_file_changes_no_verdict_as_written_or_uncommented(repo):
    repo.commit(PROJECT)
    repo.write({"new.py": "import sys\n"})
    before = verdict(repo)
    assert before == (1, [("new.py", 1)], "failed")

    assert repo.gate("init").returncode == 0
    text = repo.read("greengate.toml")
    assert tomllib.loads(text) == {}
    assert verdict(repo) == before

    repo.write({"greengate.toml": uncommented(text)})
    assert tomllib.loads(uncommented(text))["checks"][0]["command"][:2] == ["ruff", "check"]
    assert verdict(repo) == before


def test_uncommenting_keeps_the_checks_that_a_command_cannot_describe(repo):
    repo.commit(
        {
            "CMakeLists.txt": "project(a)\nenable_testing()\n",
            'we"b é/package.json': '{"scripts": {"lint": "node check.js"}}',
            "infra/main.tf": "",
            "service/rebar.config": "{xref_checks, []}.\n",
            "service/src/a.erl": "",
        }
    )
    before = detected(repo)
    text = uncommented(repo.gate("init", "--print").stdout)
    assert len(tomllib.loads(text)["checks"]) == 7
    repo.write({"greengate.toml": text})
    assert detected(repo) == before


def test_an_edited_line_takes_effect(repo):
    repo.commit(PROJECT)
    text = uncommented(repo.gate("init", "--print").stdout)
    repo.write({"greengate.toml": text.replace("enabled = true", "enabled = false")})
    assert "ruff check" not in repo.gate("detect").stdout


def test_nothing_is_overwritten(repo):
    repo.commit({**PROJECT, "greengate.toml": "jobs = 1\n"})
    done = repo.gate("init")
    assert (done.returncode, repo.read("greengate.toml")) == (2, "jobs = 1\n")
    assert "greengate init --print" in done.stderr


def test_a_second_run_finds_its_own_file(repo):
    repo.commit({"notes.txt": ""})
    assert "Wrote greengate.toml" in repo.gate("init").stdout
    assert "already" in repo.gate("init").stdout
    assert "No check was detected" in repo.read("greengate.toml")


def test_the_first_line_names_the_schema(repo):
    repo.commit(PROJECT)
    known = repo.gate("init", "--print", "--source", "a/b@v1")
    assert known.stdout.startswith(
        "#:schema https://raw.githubusercontent.com/a/b/v1/greengate.schema.json\n"
    )
    assert not known.stderr
    assert "YOUR_ORG/greengate/VERSION" in repo.gate("init", "--print").stderr
