"""A release that does not take our flags, and a tool whose output we have never seen. Scripts play the tools."""

import pytest

from projects import RUFF

REJECTS = "echo \"error: unexpected argument '--no-fix-only' found\" >&2; exit 2"
PHP = {"composer.json": "{}", "pint.json": "{}", "a.php": "<?php\n", "b.php": "<?php\n"}
PINT = """\
echo '{"files": [{"name": "a.php", "diff": "--- a\\\\n+++ a\\\\n@@ -1 +1 @@\\\\n-<?php\\\\n+<?php \\\\n"}]}'"""


@pytest.mark.parametrize(
    ("version", "failure", "said"),
    [
        ("0.0.200", REJECTS, "ruff 0.0.200 is too old: greengate needs 0.1.2 or newer"),
        ("0.0.200", "exit 2", "is too old"),
        ("99.0.0", REJECTS, "ruff 99.0.0 is too new: it rejects `--no-fix-only`"),
        ("0.5.0", REJECTS, "should work, but it rejects `--no-fix-only`"),
        ("(devel) built with go1.24.1", REJECTS, "too old or too new"),
        ("99.0.0", "echo \"error: unexpected argument '--no-fix'\" >&2; exit 2", "Fix its set-up"),
    ],
)
def test_a_release_that_rejects_our_flags_is_named_and_nobody_is_blamed(repo, version, failure, said):
    repo.commit({**RUFF, "a.py": ""})
    repo.shim("ruff", f'[ "$1" != --version ] || exec echo "ruff {version}"\n{failure}')
    repo.write({"a.py": "A = 1\n"})
    run = repo.run("--only", "ruff")
    assert (run.code, run.places()) == (3, [])
    assert said in run.check("ruff")["reason"]


def test_an_older_release_gets_the_older_flags(repo):
    report = '<testsuite><testcase name="a" class="ATest"/></testsuite>'
    unknown = """echo 'Unknown option "--do-not-record-test-run-history"'; exit 2"""
    repo.shim(
        "phpunit", f"""case "$*" in *history*) {unknown};; *cache-result*) echo '{report}' >"$2";; esac"""
    )
    repo.commit({"composer.json": "{}", "phpunit.xml": "<phpunit/>", "tests/ATest.php": "<?php\n"})
    assert repo.run("--all", "--only", "phpunit", "--allow", "tests").code == 0


@pytest.mark.parametrize(
    ("complaint", "code"),
    [
        ("true", 0),
        ('echo "Warning: could not read its cache after $$ tries"', 0),
        ("grep -q odd b.php && echo 'A fixer crashed'", 3),
        ("echo 'Could not fix b.php'", 3),
        ("grep -q odd b.php && echo '  ERROR b.php: Parse error on line 2.'", 1),
    ],
)
def test_a_tool_that_was_never_run_is_excused_only_if_all_that_it_said_is_understood(repo, complaint, code):
    repo.shim("pint", f"{PINT}\n{{ {complaint}; }} >&2\nexit 1")
    repo.commit(PHP)
    repo.write({"b.php": "<?php\n// odd\n"})
    run = repo.run("--only", "pint")
    assert run.code == code, run


@pytest.mark.parametrize(("edited", "target"), [(["a.py"], "a.py"), (["a.py", "a.md"], ".")])
def test_markdown_is_not_named_to_ruff_format(repo, edited, target):
    """Older releases read a named file as Python, whatever its suffix."""
    repo.commit({**RUFF, "Makefile": "lint:\n\truff format --check .\n", "a.py": "", "a.md": ""})
    calls = repo.scratch / "calls"
    repo.shim("ruff", f'[ "$1" != --version ] || exec echo "ruff 0.5.0"\necho "$@" >>{calls}')
    repo.write(dict.fromkeys(edited, "# Words\n"))
    assert repo.run("--only", "ruff-format").code == 0
    words = calls.read_text().split()
    assert [word for word in words if word in (".", *edited)] == [target]
