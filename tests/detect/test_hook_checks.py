import json

import pytest

from greengate.model import Grant, Kind

CONFIG = ".pre-commit-config.yaml"
PYTHON = {"pyproject.toml": "", "app/__init__.py": "", "tools/a.py": ""}


def config(*hooks, repo="https://example.com/hooks", rev="v1.2.3", **top):
    entries = [each if isinstance(each, dict) else {"id": each} for each in hooks]
    return json.dumps({**top, "repos": [{"repo": repo, "rev": rev, "hooks": entries}]})


def test_a_hook_carries_all_that_a_configuration_of_its_own_needs(profile):
    text = """
exclude: ^old/
fail_fast: true
default_stages: [commit, push]
repos:
- repo: https://example.com/hooks
  rev: v2
  hooks:
  - &first {id: spell, args: [-L, 3], always_run: true}
  - {<<: *first, files: ^docs/}
"""
    first, second = profile({CONFIG: text}).checks
    assert [(each.id, each.hook) for each in (first, second)] == [("spell", "spell"), ("spell-2", "spell")]
    hook = second.hook_config
    assert (hook.file, hook.repo, hook.rev) == (CONFIG, "https://example.com/hooks", "v2")
    assert json.loads(hook.entry) == {"id": "spell", "args": ["-L", 3], "always_run": True, "files": "^docs/"}
    assert json.loads(hook.defaults) == {"exclude": "^old/", "default_stages": ["commit", "push"]}
    assert (hook.stages, second.grants) == (("pre-commit", "pre-push"), {Grant.HOOKS})


@pytest.mark.parametrize(
    ("text", "version"),
    [
        (config("ruff-check", repo="https://example.com/ruff-pre-commit", rev="v0.4.1"), "0.4.1"),
        (config("ruff", repo="https://example.com/many-hooks"), None),
        (config({"id": "a", "entry": "ruff check", "additional_dependencies": ["ruff==0.5.0"]}), "0.5.0"),
        ("repos:\n- repo: x/ruff-pre-commit\n  rev: abc123 # frozen: v0.6.0\n  hooks: [{id: ruff}]", "0.6.0"),
    ],
)
def test_a_catalogued_tool_keeps_its_id_and_needs_no_grant(profile, text, version):
    (check,) = profile({**PYTHON, CONFIG: text}).checks
    assert (check.id, check.tool, check.grants, check.hook_config.version) == ("ruff", "ruff", set(), version)


def test_a_hook_that_reads_more_than_the_tools_check_is_a_check_too(profile):
    checks = profile({**PYTHON, "Makefile": "lint:\n\truff check app\n", CONFIG: config("ruff")}).checks
    assert [(each.id, each.tool) for each in checks] == [("ruff", "ruff"), ("ruff-2", None)]


def test_stages_decide_what_a_hook_becomes(profile):
    hooks = [
        {"id": "links", "stages": ["manual"]},
        "commitizen",
        "no-commit-to-branch",
        "greengate",
        "review",
    ]
    found = profile({CONFIG: config(*hooks)})
    assert [(each.id, each.kind, each.hook_config.about_branch) for each in found.checks] == [
        ("commitizen", Kind.MESSAGE, False),
        ("no-commit-to-branch", Kind.LINT, True),
        ("review-2", Kind.LINT, False),
    ]
    assert [each.name for each in found.not_run] == ["links"]


def test_preks_own_format_and_nested_configurations(profile):
    toml = '[[repos]]\nrepo = "builtin"\nhooks = [\n  {\n    id = "trim",\n    files = { glob = "*.md" },\n  },\n]\n'
    nested = {
        f"{folder}/{CONFIG}": config("spell") for folder in ("api", "old", ".hidden", "tests/fixtures/a")
    }
    checks = profile({"prek.toml": toml, ".prekignore": "old/\n", **nested}).checks
    assert [(each.id, each.dir) for each in checks] == [("trim", "."), ("api:spell", "api")]


def test_commitlint_is_a_message_check_where_it_is_installed_and_set_up(commands):
    manifest = {"package.json": {"name": "a", "devDependencies": {"@commitlint/cli": "19"}}}
    assert commands({**manifest, "commitlint.config.js": ""}) == {"commitlint": "commitlint --edit '{files}'"}
    assert commands(manifest) == commands({".commitlintrc.yml": ""}) == {}


def test_aliases_that_multiply_are_refused(profile):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    (problem,) = profile({CONFIG: f"a0: &a0 [x]\n{levels}repos: []\n"}).problems
    assert "over 200,000 characters" in problem.message


@pytest.mark.parametrize("command", [["run"], ["ci", "--base", "HEAD~"]])
def test_a_hook_that_was_not_run_never_makes_a_pass(repo, command):
    repo.commit({CONFIG: config("spell"), "README.md": "a\n"})
    repo.commit({"README.md": "b\n"})
    repo.write({"README.md": "c\n"} if command[0] == "run" else {})
    verdict = json.loads(repo.gate(*command, "--format", "json").stdout)
    (check,) = [each for each in verdict["checks"] if each["id"] == "spell"]
    assert (verdict["status"], check["status"]) == ("incomplete", "skipped")
    assert check["awaits"] == "hooks"


def test_doctor_names_a_version_that_differs_from_the_pin(repo):
    repo.commit({**PYTHON, CONFIG: config("ruff", repo="https://example.com/ruff-pre-commit", rev="v0.1.0")})
    assert "pins 0.1.0" in repo.gate("doctor").stdout


@pytest.mark.parametrize(("files", "ids"), [("", ["mypy", "mypy-2"]), ("^app/", ["mypy"])])
def test_a_hook_also_runs_itself_where_it_takes_files_that_the_tools_settings_leave_out(profile, files, ids):
    hooks = config({"id": "mypy", "files": files}, repo="https://example.com/mirrors-mypy")
    found = profile({**PYTHON, "pyproject.toml": '[tool.mypy]\nfiles = ["app"]\n', CONFIG: hooks})
    assert [each.id for each in found.checks] == ids
