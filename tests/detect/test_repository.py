import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greengate.detect.repository import detect
from support import MemoryFiles

LINTED = {"scripts": {"lint": "eslint ."}}
RUFF = {"ruff.toml": "", "a.py": ""}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_may_be_saved_by_any_editor(commands, encoding):
    text = '{\r\n// why\r\n"scripts": {"lint": "eslint ."},\r\n}'
    assert commands({"package.json": text.encode(encoding)}) == {"eslint": "eslint ."}


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        ("package.json", "{", "not valid JSON"),
        ("package.json", "", "not valid JSON"),
        ("package.json", "[" * 100_000, "not valid JSON"),
        ("package.json", "[]", "top level"),
        ("package.json", {"scripts": ["lint"]}, "`scripts` should be a table"),
        ("package.json", {"scripts": {"lint": 1}}, "`scripts.lint` should be a string"),
        ("pyproject.toml", "[tool", "not valid TOML"),
        ("pyproject.toml", "[project]\ndependencies = 3", "`project.dependencies`"),
        ("setup.cfg", "no section", "line 1"),
        ("Cargo.toml", "", "neither"),
        ("go.mod", "go 1.22", "`module`"),
        (".github/workflows/ci.yml", "a: [", "not valid YAML"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_manifest_is_named_and_costs_only_its_own_checks(profile, path, content, said):
    found = profile({**RUFF, path: content})
    assert [check.id for check in found.checks] == ["ruff"]
    assert [(problem.path, said in problem.message) for problem in found.problems] == [(path, True)]


NAMES = (
    "scripts lint test name workspaces packages dependencies exports main engines references path extends include "
    "compilerOptions paths repos hooks id entry args files jobs steps run env on tasks cmds deps vars dir services "
    "image uses with"
)
KEYS = st.sampled_from(NAMES.split())
WORDS = st.sampled_from(["", "..", "/", "*", "(", "eslint .", "npm run lint", "task lint", "ruff", "a/*"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.dictionaries(KEYS, VALUES, max_size=6))
def test_no_shape_of_manifest_stops_detection(profile, data):
    names = "package.json a/b/package.json a/b/tsconfig.json tsconfig.json .pre-commit-config.yaml"
    names += " Taskfile.yml .gitlab-ci.yml compose.yml pnpm-workspace.yaml"
    found = profile({**RUFF, "a/b/c.ts": "", **dict.fromkeys(names.split(), json.dumps(data))})
    identities = [check.id for check in found.checks]
    assert len(set(identities)) == len(identities)
    assert "ruff" in identities


@pytest.mark.parametrize(
    "folder",
    ["tests/cases/a", "examples/a", "vendor/a", "src/__fixtures__/a", "template-vue", "{{name}}", ".cache/a"],
)
def test_fixtures_examples_and_vendored_code_are_not_projects(profile, folder):
    assert profile({f"{folder}/package.json": LINTED}).projects == ()


def test_a_package_may_have_any_name(commands):
    assert commands({"packages/templates/package.json": LINTED}) == {"packages/templates:eslint": "eslint ."}


def test_an_ignored_folder_is_no_project(commands):
    assert list(commands({"old/package.json": LINTED, "web/package.json": LINTED}, ("old/",))) == [
        "web:eslint"
    ]


def test_a_polyglot_repository_has_each_project_in_its_own_folder(profile):
    found = profile({"web/package.json": LINTED, "api/pyproject.toml": "[tool.ruff]", "api/a.py": ""})
    assert [(check.id, check.dir, check.ecosystem) for check in found.checks] == [
        ("api:ruff", "api", "python"),
        ("web:eslint", "web", "node"),
    ]


def test_source_files_are_not_read():
    files = MemoryFiles({"pyproject.toml": "[tool.pytest]", **{f"tests/test_{n}.py": "" for n in range(50)}})
    read = []
    files.read = lambda path: read.append(path) or files.paths.get(path)
    assert [check.id for check in detect(files).checks] == ["pytest"]
    assert read == ["pyproject.toml"]


def test_facts_describe_the_whole_repository(profile):
    files = {
        "compose.yaml": "services:\n  db: {image: 'postgres:16'}\n  app: {build: .}\n",
        ".gitattributes": "api/schema.ts linguist-generated\n",
        **dict.fromkeys(["tests/test_a.py", "src/a.test.ts", "src/generated/a.ts", "a.pb.go"], ""),
    }
    assert profile(files).facts == {
        "services": ("app", "db (postgres:16)"),
        "tests": ("`*.test.ts` beside the code", "`test_*.py` in tests/"),
        "generated": ("api/schema.ts", "*.pb.go", "src/generated/"),
    }


def test_finding_an_ecosystem_loads_no_reader_and_no_catalogue():
    code = "import sys; from greengate.detect import ecosystems; ecosystems.every(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"yaml", "greengate.detect.calls", "greengate.ecosystems.python.tools"}.isdisjoint(loaded)
