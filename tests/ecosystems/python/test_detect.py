import pytest

from greengate.detect import ecosystems

CODE = {"app/__init__.py": "", "app/a.py": ""}
UNITTEST = "import unittest\n\nclass A(unittest.TestCase):\n    def test_a(self): ...\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"ruff.toml": ""}, {"ruff": "ruff check --no-fix ."}),
        (
            {"ruff.toml": "[format]"},
            {"ruff": "ruff check --no-fix .", "ruff-format": "ruff format --check ."},
        ),
        ({"setup.cfg": "[flake8]\n[mypy]"}, {"mypy": "mypy app", "flake8": "flake8 app"}),
        ({"requirements-dev.txt": "Black==24  # why\n"}, {"black": "black --check ."}),
        (
            {"pyproject.toml": '[dependency-groups]\ndev = ["ty", "pyright"]'},
            {"pyright": "pyright", "ty": "ty check"},
        ),
        ({"pyproject.toml": "[tool.pyrefly]"}, {"pyrefly": "pyrefly check"}),
        (
            {"tox.ini": "[testenv:typing]\ncommands =\n  ty check\n  pyrefly check --suppress-errors"},
            {"ty": "ty check", "pyrefly": "pyrefly check"},
        ),
        ({"pyproject.toml": '[project]\ndependencies = ["black"]'}, {}),
        ({"requirements.txt": "isort==5\npylint==3\n"}, {"pylint": "pylint --recursive=y app"}),
        ({"requirements.txt": "black==24\n    # via codegen\n"}, {}),
        ({"pyproject.toml": "[tool.ruff]\n[tool.isort]", ".flake8": ""}, {"ruff": "ruff check --no-fix ."}),
        ({"tests/test_a.py": "def test_a(): ..."}, {"pytest": "pytest"}),
        ({"tests/test_a.py": UNITTEST}, {"unittest": "python -m unittest discover -s tests"}),
        ({"tests/test_a.py": UNITTEST, "tests/__init__.py": ""}, {"unittest": "python -m unittest"}),
        ({"manage.py": "", "app/tests.py": ""}, {"django-test": "python manage.py test --noinput"}),
        ({"requirements.txt": "pytest"}, {}),
    ],
)
def test_tools_are_found_by_settings_dependencies_and_layout(commands, files, expected):
    assert commands({**CODE, **files}) == expected


def test_loose_scripts_are_no_project(profile):
    assert profile({"tools/release.py": "", "docs/requirements.txt": "", "docs/conf.py": ""}).projects == ()


def test_mypy_takes_no_target_where_its_settings_choose_the_files(commands):
    files = {**CODE, "mypy.ini": "[mypy]\nfiles = app", "Makefile": "lint:\n\tmypy --strict .\n"}
    assert commands(files) == {"mypy": "mypy --strict"}


def test_mypys_default_targets_hold_no_two_modules_of_one_name(commands):
    files = dict.fromkeys(["mypy.ini", "setup.py", "one/main.py", "two/main.py", "docs/conf.py"], "")
    assert commands({**CODE, **files}) == {"mypy": "mypy app one"}


@pytest.mark.parametrize(("settings", "alone"), [("", True), ('include = ["app/*.py"]', False)])
def test_ruff_checks_files_alone_unless_it_has_includes(profile, settings, alone):
    assert profile({**CODE, "ruff.toml": settings}).checks[0].per_file is alone


@pytest.mark.parametrize(
    ("file", "manager", "install"),
    [
        ("uv.lock", "uv", "uv sync"),
        ("poetry.lock", "poetry", "poetry install"),
        ("pdm.lock", "pdm", "pdm install"),
        ("Pipfile", "pipenv", "pipenv install --dev"),
        ("hatch.toml", "hatch", "hatch env create"),
        ("requirements.txt", "pip", "pip install -r requirements.txt -e ."),
    ],
)
def test_the_manager_gives_the_install_command(profile, file, manager, install):
    (project,) = profile(
        {**CODE, "pyproject.toml": '[project]\nrequires-python = ">=3.9"', file: ""}
    ).projects
    assert (project.package_manager, project.commands["install"]) == (manager, install)
    assert project.runtimes == {"python": ">=3.9"}


def member(name, *needs, settings=""):
    manifest = f'[project]\nname = "{name}"\ndependencies = {list(needs)}\n[tool.ruff]\n{settings}'
    return {f"libs/{name}/pyproject.toml": manifest, f"libs/{name}/src/{name}.py": ""}


def workspace(ruff=""):
    root = {"pyproject.toml": f'[tool.uv.workspace]\nmembers = ["libs/*"]\n[tool.ruff]\n{ruff}'}
    return {**root, **member("a"), **member("b", "a"), **member("c", "b", settings="[tool.mypy]")}


def test_a_uv_workspace_is_linted_once_and_its_members_read_their_dependencies(profile):
    found = profile(workspace())
    assert [(check.id, check.reads) for check in found.checks] == [
        ("ruff", ()),
        ("libs/c:mypy", ("libs/a", "libs/b")),
    ]
    assert {project.package_manager for project in found.projects} == {"uv"}


def test_a_member_that_the_root_excludes_keeps_its_own_check(commands):
    assert "libs/b:ruff" in commands(workspace('extend-exclude = ["libs/b"]'))


def test_only_dependencies_are_declared():
    declared = ecosystems.find("python").declared
    manifest = '[project]\nversion = "1"\ndependencies = ["A_b >= 1", "c"]\n'
    same = '[project]\nversion = "2"\ndependencies = ["c", "a-b>=1"]\n[tool.ruff]\nfix = true'
    assert declared("pyproject.toml", manifest) == declared("pyproject.toml", same)
    assert declared("pyproject.toml", manifest) != declared(
        "pyproject.toml", manifest.replace(">= 1", ">= 2")
    )
    assert declared("ruff.toml", "") is None
    with pytest.raises(ValueError, match="TOML"):
        declared("pyproject.toml", "[")
