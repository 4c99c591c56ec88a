import zipfile

import pytest
import yaml
from shipping import RED

from greengate.commands.init.ci_files import SYSTEMS, render, templates
from greengate.commands.source import PLACEHOLDER
from greengate.detect.repository import detect
from support import PROJECT, MemoryFiles

SCHEMAS = {
    "github": "github-workflows",
    "gitlab": "gitlab-ci",
    "azure": "azure-pipelines",
    "circleci": "circle-ci",
    "bitbucket": "bitbucket-pipelines",
    "buildkite": "buildkite",
    "travis": "travis",
}
MIXED = {
    "pyproject.toml": '[project]\nname = "lab"\nrequires-python = ">=3.13"\n[tool.ruff]\n',
    "uv.lock": "",
    "web/package.json": '{"engines": {"node": "20.x"}, "workspaces": ["ui"], "scripts": {"test": "jest"}}',
    "web/package-lock.json": "{}",
    "web/ui/package.json": '{"name": "ui"}',
}


@pytest.mark.parametrize("name", SYSTEMS)
def test_templates_and_written_files_are_valid(repo, name):
    repo.git("switch", "-qc", "master")
    repo.commit(MIXED)
    repo.sh("greengate", "init", "--ci", name, "--source", "acme/gate@v1")
    written = repo.read(SYSTEMS[name].path)
    for wanted in ("acme/gate@v1", "bin/uv sync", "(cd web && npm ci)"):
        assert wanted in written
    for unwanted in (PLACEHOLDER.action, "[main", " main:", "web/ui", "Set up the project"):
        assert unwanted not in written
    files = [SYSTEMS[name].path, *templates().glob(f"{name}*.yml")]
    if name in SCHEMAS:
        # As in check-jsonschema's own hook for Azure, whose schema has patterns of an older kind.
        options = ["--regex-variant=nonunicode"] * (name == "azure")
        repo.sh("check-jsonschema", *options, "--builtin-schema", f"vendor.{SCHEMAS[name]}", *files)
    if name == "github":
        repo.sh("actionlint", *files)
        assert "python-version: '3.13'" in written
        assert 'echo /tmp/managers/bin >>"$GITHUB_PATH"' in written
        assert "node-version: '20'" in written


GO = {"go.mod": "module shop\n\ngo 1.22\n", "shop.go": "package shop\n"}
PNPM = {
    "package.json": '{"packageManager": "pnpm@10.0.0", "engines": {"node": ">=20"}}',
    "pnpm-lock.yaml": "",
}
LINT_JOB = """\
jobs:
  a:
    steps:
    - uses: golangci/golangci-lint-action@v9
      with:
        version: v2.1.6
"""
UV = {name: MIXED[name] for name in ("pyproject.toml", "uv.lock")}


@pytest.mark.parametrize(
    ("files", "wanted", "unwanted"),
    [
        ({**GO, ".golangci.yml": 'version: "2"\n'}, ["install.sh", "go-version: stable"], '/bin" v'),
        ({**GO, ".golangci.yml": "linters: {}\n"}, ['/bin" v1.64.8', "go-version: '1.24'"], "stable"),
        ({**GO, ".github/workflows/a.yml": LINT_JOB}, ['/bin" v2.1.6', "go-version: '1.22'"], "stable"),
        ({**GO, "go.mod": "module a\ngo 1.22\ntoolchain go1.25.1\n"}, ["go-version: '1.25.1'"], "golangci"),
        ({**PNPM, ".nvmrc": "v24.1.0\n"}, ["node-version: '24.1.0'", "corepack enable"], "--force"),
        ({**PNPM, "mise.toml": '[tools]\nnode = "26"\n'}, ["--force corepack", "corepack enable"], "'22'"),
        ({"package.json": "{}", "pnpm-lock.yaml": "lockfileVersion: '6.0'\n"}, ["pnpm@8"], "corepack"),
        ({**UV, ".python-version": "3.14\n"}, ["'3.14'", "sync --frozen", "uv pip install ruff"], "3.13"),
        ({".shellcheckrc": "", "a.sh": "echo\n"}, ["# Install shellcheck here"], "- run"),
        (
            {"Gemfile": "", ".ruby-version": "ruby-3.3.6\n"},
            ["ruby-version: '3.3.6'", "bundle install"],
            "3.4",
        ),
    ],
)
def test_the_file_installs_the_checks_tools_on_the_pinned_runtime(files, wanted, unwanted):
    tree = MemoryFiles(files)
    text = render(SYSTEMS["github"], PLACEHOLDER, detect(tree), tree, "main")
    assert yaml.safe_load(text)["jobs"]["greengate"]["steps"]
    assert [each for each in wanted if each not in text] == []
    assert unwanted not in text


def test_the_action_is_valid_and_has_what_the_templates_use(repo):
    repo.sh("check-jsonschema", "--builtin-schema", "vendor.github-actions", PROJECT / "action.yml")
    repo.write({"gate/action.yml": (PROJECT / "action.yml").read_text()})
    for template in templates().glob("github*.yml"):
        repo.write(
            {f".github/workflows/{template.name}": template.read_text().replace(PLACEHOLDER.action, "./gate")}
        )
    repo.sh("actionlint")


def test_the_wheel_holds_the_templates(repo):
    repo.sh("uv", "build", "--wheel", "--out-dir", repo.root, PROJECT)
    with zipfile.ZipFile(next(repo.root.glob("*.whl"))) as wheel:
        assert "greengate/commands/init/ci-templates/travis.yml" in wheel.namelist()


def test_nothing_is_overwritten(repo):
    repo.commit({**RED, ".gitlab-ci.yml": "mine: {script: 'true'}\n"})
    before, done = repo.state(), repo.gate("init", "--ci", "gitlab")
    assert (done.returncode, "--print" in done.stderr) == (2, True)
    done = repo.gate("init", "--ci", "gitlab", "--print")
    assert ".venv/bin/pip install ruff" in yaml.safe_load(done.stdout)["greengate"]["script"]
    assert "--source" in done.stderr
    assert repo.state() == before
