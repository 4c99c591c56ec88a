import json

import pytest

from greengate.config import user_file
from greengate.config.layers import Layer, project_layers
from greengate.config.validation import validate
from greengate.errors import GreengateError
from projects import GREP, PYTEST, RUFF, own_check


def toml(text, origin="greengate.toml"):
    return Layer(origin, "toml", text.encode() if isinstance(text, str) else text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("timeuot = 5", "`timeuot` is not a setting.\nDid you mean `timeout`?"),
        ("Timeout = 5", "Did you mean `timeout`?"),
        ("[stages]\ncomit = []", "`stages.comit` is not a setting.\nDid you mean `commit`?"),
        ("[stages]\ncommit = ['lnt']", '`stages.commit[1]` cannot be "lnt".\nDid you mean `lint`?'),
        (
            "[[checks]]\nid = 'a'\ncomand = 'b'",
            "`checks[1].comand` is not a setting.\nDid you mean `command`?",
        ),
        ("[[checks]]\ncommand = 'b'", "`checks[1].id` is missing"),
        ("[[checks]]\nid = 'a'\ncommand = 3", "`checks[1].command` cannot be 3"),
        ("[[checks]]\nid = 'a'\n[[checks]]\nid = 'a'", "two checks have the id `a`"),
        ("[checks]\nid = 'a'", "`checks` cannot be"),
        ("[review]\nsupression = 'off'", "Did you mean `suppression`?"),
        ("[review]\nstub = 'warn'", '`review.stub` cannot be "warn".\nDid you mean `warning`?'),
        ("timeout = '5'", '`timeout` cannot be "5"'),
        ("timeout = 0", "greater than 0"),
        ("timeout = 2020-01-01", "`timeout` cannot be"),
        ("ignore = 'vendor'", "`ignore` cannot be"),
        ("timeout = ", "cannot be read: Invalid value"),
        ("a = " + "[" * 2000 + "]" * 2000, "nests more than 16 deep"),
        ("#" * (2 << 20), "over 1 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_its_file_and_key(text, said):
    with pytest.raises(GreengateError) as caught:
        validate([toml(text)])
    assert str(caught.value).startswith("greengate.toml")
    assert said in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(encoding):
    assert validate([toml("# é\r\n\ttimeout\t= 5\r\n".encode(encoding))]).timeout == 5


def test_a_command_in_another_encoding_is_refused_and_not_misread():
    with pytest.raises(GreengateError, match="save the file as UTF-8"):
        validate([toml("[[checks]]\nid = 'a'\ncommand = '! grep café a'".encode("cp1252"))])


def test_layers_merge_by_key_and_by_check():
    weak = toml("jobs = 1\n[review]\nstub = 'off'\n[[checks]]\nid = 'a'\ncommand = 'x'", "user")
    settings = validate([weak, toml("[review]\nsecret = 'notice'\n[[checks]]\nid = 'a'\nadvisory = true")])
    assert (settings.jobs, settings.review) == (1, {"stub": "off", "secret": "notice"})
    assert (settings.checks[0].command, settings.checks[0].advisory) == ("x", True)


def test_each_source_wins_over_the_one_before(repo):
    def timeout(**env):
        return repo.gate("config", "get", "timeout", **env).stdout.strip()

    repo.gate("config", "set", "--user", "timeout", "1")
    assert timeout() == "1.0"
    repo.write({"pyproject.toml": "[tool.greengate]\ntimeout = 2\n"})
    assert timeout() == "2.0"
    repo.write({"Greengate.toml": "timeout = 3\n"})
    assert timeout() == "3.0"
    repo.gate("config", "set", "timeout", "4")
    assert (timeout(), timeout(GREENGATE_TIMEOUT="5")) == ("4.0", "5.0")
    repo.gate("config", "unset", "timeout")
    assert timeout() == "3.0"


def test_the_users_file_keeps_its_comments(repo):
    path = repo.scratch / "greengate/config.toml"
    path.parent.mkdir()
    path.write_text("# mine\njobs = 1  # slow laptop\n")
    for argv in (
        ("set", "checks.a.b.enabled", "false"),
        ("set", "review.stub", "off"),
        ("unset", "checks.a.b.enabled"),
    ):
        assert repo.gate("config", "--user", *argv).returncode == 0
    assert path.read_text().startswith("# mine\njobs = 1  # slow laptop\n")
    assert validate([toml(path.read_text())]).review == {"stub": "off"}


@pytest.mark.parametrize(
    ("text", "key"), [("agent = 1", "agent.max_rounds"), ("checks = 3", "checks.a.timeout")]
)
def test_a_value_in_the_place_of_a_table_is_named(text, key):
    with pytest.raises(GreengateError, match=f"unset --user {key.partition('.')[0]}`"):
        user_file.edited(text.encode(), key, 2)


@pytest.mark.parametrize("pattern", ["vendor\\", "src\\old", "!", "[z-a]"])
@pytest.mark.parametrize("frame", ["ignore = ['{}']", "[[checks]]\nid = 'a'\npaths = ['{}']"])
def test_a_pattern_that_cannot_work_is_named(frame, pattern):
    with pytest.raises(GreengateError, match="is not a valid gitignore pattern"):
        validate([toml(frame.format(pattern))])


@pytest.mark.parametrize("text", ["[tool.'greengate']\njobs = 3", "tool = { greengate = { jobs = 3 } }"])
def test_our_table_is_found_however_it_is_written(text):
    assert validate(project_layers({"pyproject.toml": text.encode()}.get)).jobs == 3


def test_a_private_setting_that_would_not_work_is_refused(repo):
    repo.commit({**RUFF, "a.py": ""})
    assert "`timeout`" in repo.gate("config", "set", "timeuot", "5").stderr
    assert "`ruff`" in repo.gate("config", "set", "checks.ruf.advisory", "true").stderr
    assert repo.run().code == 0


@pytest.mark.parametrize(
    ("settings", "code", "findings"),
    [
        ("", 1, ["error", "error"]),
        ("[[checks]]\nid = 'ruff'\nadvisory = true", 0, ["warning", "warning"]),
        ("review_only = true\n[[checks]]\nid = 'ruff'\nenabled = false", 0, []),
        ("ignore = ['made/']", 1, ["error"]),
        ("[[ignore_rules]]\nrule = 'F401'\npaths = ['/a.py']", 1, ["error"]),
        ("[[ignore_rules]]\nrule = 'F401'", 0, []),
        ("[[checks]]\nid = 'ruff'\ncommand = 'ruff check --fix made'", 1, ["error"]),
        ("[[checks]]\nid = 'ruff'\npaths = ['docs/']", 0, []),
        ("[stages]\nrun = ['syntax']", 0, []),
    ],
)
def test_settings_change_a_detected_check(repo, settings, code, findings):
    repo.commit({**RUFF, "greengate.toml": settings, "a.py": "", "made/b.py": ""})
    repo.write({"a.py": "import os\n", "made/b.py": "import os\n"})
    run = repo.run()
    assert (run.code, [each["severity"] for each in run.findings()]) == (code, findings)


def test_a_list_is_run_without_a_shell_in_its_folder(repo):
    script = '#!/bin/sh\n! grep -Hn BAD "$@"\n'
    entry = "[[checks]]\nid = 'own'\ndir = 'sub'\ncommand = ['./check', '{files}']\npaths = ['*.txt']\n"
    repo.write({"greengate.toml": entry, "sub/check": script, "sub/untouched.txt": "BAD\n"})
    (repo.root / "sub/check").chmod(0o755)
    repo.commit()
    repo.write({"sub/-a $b.txt": "BAD\n", "sub/c.md": "BAD\n"})
    assert [each["path"] for each in repo.run().data["findings"]] == ["sub/-a $b.txt"]


def test_a_check_runs_after_the_one_that_it_needs_on_both_sides(repo):
    checks = own_check(
        "! grep -hn BAD made.txt | sed s,^,in.md:, | grep .", "use", needs="['make']"
    ) + own_check("cp in.md made.txt", "make")
    repo.commit({"greengate.toml": checks, ".gitignore": "made.txt\n", "in.md": "BAD old\n"})
    repo.write({"in.md": "BAD old\nBAD new\n"})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("in.md", 2)], [("in.md", 1)])


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        (own_check("true", needs="['tets']"), "Did you mean `tests`?"),
        (own_check("true", needs="['own']"), "need each other"),
        (own_check("true", format="'sarf'"), "Did you mean `sarif`?"),
        (own_check("true", format="'trouble'"), "is not a known output format"),
        (own_check("true", dir="'../x'"), "outside the repository"),
    ],
)
def test_a_check_that_cannot_work_is_refused(repo, entry, said):
    repo.commit({"greengate.toml": entry})
    done = repo.gate("run")
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_a_green_loop_file_replaces_detection_and_is_read_through(repo):
    checks = [
        {"name": "style", "kind": "custom", "command": "sh check.sh"},
        {"kind": "test", "command": "pytest -x"},
    ]
    files = {
        "pi-green-loop.json": json.dumps({"timeoutMs": 9000, "checks": checks}),
        "check.sh": GREP["check.sh"],
    }
    tests = "def test_old():\n    assert False\n"
    repo.commit({**RUFF, **PYTEST, **files, "old.txt": "", "test_a.py": tests})
    repo.write({"test_a.py": f"{tests}\n\ndef test_new():\n    assert False\n"})
    run = repo.run("--allow", "tests")
    assert [check["id"] for check in run.data["checks"]] == ["syntax", "style", "test"]
    assert [each["test"] for each in run.findings()] == ["test_new"]
    assert repo.gate("config", "get", "timeout").stdout == "9.0\n"


def test_a_tools_own_format_is_read_from_what_the_command_prints(repo):
    def report(*lines):
        messages = [{"ruleId": "r", "severity": 2, "message": f"m{line}", "line": line} for line in lines]
        return json.dumps([{"filePath": "a.txt", "messages": messages}])

    check = own_check("cat report.txt; exit 1", format="'eslint'")
    repo.commit({"greengate.toml": check, "a.txt": "1\n2\n", "report.txt": report(1)})
    repo.write({"report.txt": report(1, 2)})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("a.txt", 2)], [("a.txt", 1)])
