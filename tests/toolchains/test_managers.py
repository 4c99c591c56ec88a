"""The package managers that the quick tests do not drive."""

import os
import shutil

import managers
import pytest

pytestmark = pytest.mark.toolchain
#: Each name starts with the word by which `.ci/toolchains` selects it.
PROJECTS = {
    "managers.poetry": ("poetry", managers.poetry),
    "managers.pdm": ("pdm", managers.pdm),
    "managers.pnpm": ("pnpm", managers.pnpm),
    "managers.yarn": ("yarn", managers.yarn),
    "managers.yarn-berry": ("yarn", managers.yarn_berry),
    "managers.bun": ("bun", managers.bun),
    "ruby.bundler": ("bundle", managers.bundler),
    "php.composer": ("composer", managers.composer),
}


@pytest.fixture(params=PROJECTS)
def project(request, monkeypatch):
    program, make = PROJECTS[request.param]
    ours = [managers.MANAGERS / folder for folder in ("bin", "node_modules/yarn/bin", "node_modules/.bin")]
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, ours), os.environ["PATH"]]))
    if not shutil.which(program):
        pytest.skip(f"it needs {program}")
    return make


def test_upgrades_in_a_red_repository_are_decided(repo, project):
    managers.check_upgrades(repo, project)


def test_a_fresh_clone_needs_no_set_up(repo, project):
    managers.check_fresh_clone(repo, project)
