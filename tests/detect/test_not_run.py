import json

import pytest

PYTHON = {"app/__init__.py": "", "docs/conf.py": ""}


def workflow(*steps):
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  ci:\n    steps: [{', '.join(steps)}]\n"}


def package(**scripts):
    return {"package.json": {"name": "a", "scripts": {k.replace("_", ":"): v for k, v in scripts.items()}}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (package(lint="eslint .", lint_md="markdownlint ."), {"lint:md": "npm run lint:md"}),
        (package(lint="eslint src", lint_docs="eslint docs"), {"lint:docs": "npm run lint:docs"}),
        (package(lint="eslint .", lint_src="eslint src", lint_fix="eslint --fix .", dev="vite"), {}),
        (package(lint="eslint . && prettier -c app docs") | PYTHON, {}),
        (package(test_e2e="playwright test"), {"test:e2e": "npm run test:e2e"}),
        (
            package(lint="eslint .", lint_md="mdl .") | workflow("{run: npm run lint:md}"),
            {"lint:md": "npm run lint:md"},
        ),
        (
            workflow("{run: codespell docs}", "{run: pip install codespell}"),
            {"codespell docs": "codespell docs"},
        ),
        (workflow("{uses: actions/checkout@v4}", "{uses: crate-ci/typos@v1}"), {"crate-ci/typos": ""}),
        (workflow("{run: pre-commit run --all-files}", "{run: ./upload.sh}"), {}),
        ({**PYTHON, "tox.ini": "[testenv:lint]\ncommands = bandit -r app\n"}, {"lint": "bandit -r app"}),
        ({".husky/pre-commit": "npx lint-staged\n", ".lintstagedrc": "'*.md': spell"}, {"spell": ""}),
    ],
)
def test_what_the_project_checks_and_we_do_not_is_listed_once(profile, files, expected):
    assert [(each.name, each.command) for each in profile(files).not_run] == list(expected.items())


@pytest.mark.parametrize(
    "tasks",
    [
        '[tool.poe.tasks]\nlint = [{cmd = "mypy docs"}]',
        '[tool.poe.tasks]\nlint.sequence = ["_a"]\n_a = """mypy\n  docs # why\n"""',
        '[tool.poe.tasks]\nlint = {sequence = ["mypy docs"], default_item_type = "cmd"}',
        '[tool.poe.tasks]\nlint.parallel = [{ref = "a"}]\na.shell = "mypy docs"',
        '[tool.taskipy.tasks]\nlint = "task a"\na = "mypy docs"',
        '[tool.pixi.tasks]\nlint = {depends-on = ["a"]}\na = ["mypy", "docs"]',
        '[tool.rye.scripts]\nlint = {chain = ["a"]}\na = "mypy docs"',
        '[tool.pdm.scripts]\nlint = {composite = ["mypy docs"]}',
    ],
)
def test_each_form_of_a_task_is_read(commands, tasks):
    assert commands({**PYTHON, "pyproject.toml": tasks}) == {"mypy": "mypy docs"}


def test_the_lines_that_detect_shows_add_the_check(repo):
    repo.shim("mdl", "exit 0")
    repo.commit({"package.json": json.dumps(package(lint="./lint", lint_md="mdl .")["package.json"])})
    repo.write({"a.md": "a\n"})
    assert any("Not run: 1 more" in note for note in repo.run().data["notes"])
    (entry,) = json.loads(repo.gate("detect", "--format", "json").stdout)["not_run"]
    assert list(entry) == ["name", "evidence", "reason"]
    text = repo.gate("detect").stdout
    repo.write({"greengate.toml": text[text.index("[[checks]]") :]})
    verdict = repo.run()
    assert (verdict.check("lint-md")["status"], verdict.data["notes"]) == ("passed", [])


@pytest.mark.parametrize(
    ("command", "code"), [("no-such-speller {files}", 3), ("cd . && ! grep -n a {files}", 0), ("./gone", 3)]
)
def test_doctor_looks_for_the_programs_of_a_configured_command(repo, command, code):
    repo.commit({"greengate.toml": f'[[checks]]\nid = "a"\ncommand = "{command}"\n'})
    assert repo.gate("doctor").returncode == code
