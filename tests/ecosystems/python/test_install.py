import shutil

import pytest

PROJECT = '[project]\nname = "a"\n'
GROUPS = '[dependency-groups]\ndev = [{include-group = "lint"}]\nlint = ["ruff"]\ntypes = ["mypy"]\n'
EXTRAS = '[project.optional-dependencies]\nall = ["mypy", "rich"]\ntyping = ["mypy>=1"]\n'


@pytest.mark.parametrize(
    ("manifest", "lock", "command"),
    [
        (GROUPS, "uv.lock", "uv sync --group types"),
        (EXTRAS, "uv.lock", "uv sync --extra typing"),
        (EXTRAS, "poetry.lock", "poetry install --extras typing"),
        (GROUPS, "README", "pip install -e . --group dev --group types"),
        (EXTRAS, "README", "pip install -e '.[typing]'"),
    ],
)
def test_the_install_command_brings_the_tools_of_the_checks(profile, manifest, lock, command):
    (project,) = profile({"pyproject.toml": PROJECT + manifest, lock: "", "a/__init__.py": ""}).projects
    assert project.commands["install"] == command


def test_doctor_adds_a_tool_that_the_project_does_not_declare(repo):
    repo.commit({"pyproject.toml": PROJECT + "[tool.uv]\n[tool.pyrefly]\n", "a.py": ""})
    (repo.scratch / "bin/git").symlink_to(shutil.which("git"))
    said = repo.sh(shutil.which("greengate"), "doctor", check=False, PATH=str(repo.scratch / "bin")).stdout
    assert "uv add --dev pyrefly" in said
    assert "uv sync" not in said
