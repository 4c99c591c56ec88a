"""The commonest tools at their oldest supported release, at one of two years ago, and at the latest."""

import json
import os
import shutil
import subprocess
import sys
from datetime import date
from functools import cache

import pytest

from greengate import tools
from greengate.model import Kind
from support import TOOLS, same_device

pytestmark = pytest.mark.toolchain

#: Each package's source, the tools that it holds, and its release of December 2024.
PACKAGES = {
    "ruff": ("pypi", "ruff ruff-format", "0.8.4"),
    "mypy": ("pypi", "mypy", "1.14.0"),
    "flake8": ("pypi", "flake8", "7.1.1"),
    "pylint": ("pypi", "pylint", "3.3.2"),
    "black": ("pypi", "black", "24.10.0"),
    "isort": ("pypi", "isort", "5.13.2"),
    "pytest": ("pypi", "pytest", "8.3.4"),
    "pyright": ("npm", "pyright", "1.1.391"),
    "typescript": ("npm", "tsc", "5.7.2"),
    "eslint": ("npm", "eslint", "9.17.0"),
    "prettier": ("npm", "prettier", "3.4.2"),
    "@biomejs/biome": ("npm", "biome-lint", "1.9.4"),
    "vitest": ("npm", "vitest", "2.1.8"),
    "jest": ("npm", "jest", "29.7.0"),
    "go": ("conda", "go-vet go-test", "1.23"),
    "golangci-lint": ("conda", "golangci-lint", "1.61"),
    "rust": ("conda", "clippy cargo-test", "1.83"),
}
AGES = ("oldest", "2024", "latest")
SOURCES = {name: source for source, names, _ in PACKAGES.values() for name in names.split()}

GO = {"go.mod": "module shop\n\ngo 1.20\n"}
RUST = {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'}
RULES = '{"rules": {"no-debugger": 2}}'


def node(name, files):
    return {"package.json": json.dumps({"devDependencies": {name: "*"}}), **files}


def python(table):
    return {"pyproject.toml": f'[project]\nname = "shop"\nversion = "1"\n{table}\n'}


def go_test(text):
    return f'package shop\n\nimport "testing"\n\nfunc TestNAME(t *testing.T) {{\n\t{text}\n}}\n'


#: A tool's settings, then the path and text of a file with one failure, and that failure's line.
PROJECTS = {
    "ruff": (python('[tool.ruff.lint]\nselect = ["F"]'), "NAME.py", "\nimport os\n", 2),
    "ruff-format": (python("[tool.ruff.format]"), "NAME.py", "a = 1\nb = ( 1 )\n", 2),
    "mypy": (python("[tool.mypy]"), "NAME.py", '\na: int = ""\n', 2),
    "flake8": ({**python(""), ".flake8": "[flake8]\n"}, "NAME.py", "\nimport os\n", 2),
    "pylint": (python('[tool.pylint.main]\ndisable = ["C", "R"]'), "NAME.py", "\nimport os\n", 2),
    "black": (python("[tool.black]"), "NAME.py", "a = 1\nb = ( 1 )\n", 2),
    "isort": (python("[tool.isort]"), "NAME.py", "from os import sep, path\n", 1),
    "pytest": (python("[tool.pytest.ini_options]"), "test_NAME.py", "def test_a():\n    assert 0\n", 2),
    "pyright": (python("[tool.pyright]"), "NAME.py", '\na: int = ""\n', 2),
    "tsc": (
        node("typescript", {"tsconfig.json": '{"compilerOptions": {"types": []}}'}),
        "NAME.ts",
        '\nexport const a: number = "";\n',
        2,
    ),
    "eslint": (
        node("eslint", {".eslintrc.json": RULES, "eslint.config.mjs": f"export default [{RULES}];\n"}),
        "NAME.js",
        "\ndebugger;\n",
        2,
    ),
    "prettier": (
        node("prettier", {".prettierrc": "{}\n", ".prettierignore": "*.json\n"}),
        "NAME.js",
        "a();\nb( );\n",
        2,
    ),
    "biome-lint": (
        {"package.json": '{"scripts": {"lint": "biome lint ."}}', "biome.json": "{}\n"},
        "NAME.js",
        "\ndebugger;\n",
        2,
    ),
    "vitest": (
        node("vitest", {"vitest.config.mjs": "export default { test: { globals: true } };\n"}),
        "NAME.test.js",
        'it("a", () => {\n  expect(1).toBe(2);\n});\n',
        2,
    ),
    "jest": (
        node("jest", {"jest.config.js": "module.exports = {};\n"}),
        "NAME.test.js",
        'it("a", () => {\n  expect(1).toBe(2);\n});\n',
        2,
    ),
    "go-vet": (GO, "NAME.go", "package shop\n\nfunc NAME(a int) { a = a }\n", 3),
    "go-test": (GO, "NAME_test.go", go_test('t.Fatal("no")'), 6),
    "golangci-lint": (
        {**GO, ".golangci.yml": 'version: "2"\n'},
        "NAME/a.go",
        "package shop\n\nfunc unusedNAME() {}\n",
        3,
    ),
    "clippy": (
        {**RUST, "src/lib.rs": "", "clippy.toml": ""},
        "examples/NAME.rs",
        "fn main() {\n    loop {\n        break;\n    }\n}\n",
        2,
    ),
    "cargo-test": ({**RUST, "src/lib.rs": ""}, "tests/NAME.rs", "#[test]\nfn a() {\n    panic!();\n}\n", 3),
}


@cache
def installed(source, age):
    """The folder of this source's packages at that age. The latest are installed afresh each day."""
    folder = TOOLS / "releases" / f"{source}-{age}"
    wanted = []
    for package, (its_source, names, then) in PACKAGES.items():
        version = {"oldest": tools.find(names.split()[0]).minimum, "2024": then, "latest": None}[age]
        if its_source == source:
            sign = {"pypi": "==", "npm": "@", "conda": "="}[source]
            wanted.append(f"{package}{sign}{version}" if version else package)
    receipt = folder / "wanted"
    stamp = f"{wanted} {date.today() if age == 'latest' else ''}"
    if not receipt.exists() or receipt.read_text() != stamp:
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(exist_ok=True)
        uv = (sys.executable, "-m", "uv")
        commands = {
            "pypi": [
                (*uv, "venv", "-p", sys.executable, folder),
                (*uv, "pip", "install", "-p", folder, *wanted),
            ],
            "npm": [("npm", "install", "--no-audit", "--prefix", folder, *wanted)],
            "conda": [("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", *wanted)],
        }
        for command in commands[source]:
            subprocess.run(command, check=True)
        receipt.write_text(stamp)
    return folder


@pytest.mark.parametrize("age", AGES)
@pytest.mark.parametrize("name", PROJECTS, ids=lambda name: f"releases.{name}")
def test_an_old_failure_is_known_and_a_new_one_is_blamed(repo, name, age):
    folder = installed(SOURCES[name], age)
    settings, path, text, line = PROJECTS[name]
    if SOURCES[name] == "npm":
        repo.sh("cp", "-a", "-l" if same_device(repo.root) else "-P", folder / "node_modules", repo.root)
    if name == "golangci-lint" and age != "latest":
        settings = {**settings, ".golangci.yml": ""}
    search_path = os.pathsep.join(
        [str(folder / "bin"), str(folder / "node_modules/.bin"), os.environ["PATH"]]
    )
    old, new = ({path.replace("NAME", each): text.replace("NAME", each.title())} for each in ("old", "new"))
    repo.commit({".gitignore": "node_modules\ntarget\nCargo.lock\n.*_cache\n", **settings, **old})
    remark = "# A remark.\n" if path.endswith(".py") else "// A remark.\n"
    repo.write(new | {name: text + remark for name, text in old.items()})
    run = repo.run("--only", name, "--allow", "tests", PATH=search_path, CGO_ENABLED="0")
    # An older test runner gives the line of the assertion, and a later one that of the test.
    lines = {line, line - 1} if tools.find(name).kind is Kind.TEST else {line}
    assert run.code == 1, run
    for state, (file,) in (("new", new), ("known", old)):
        assert run.places(state) in [[(file, each)] for each in lines], run
