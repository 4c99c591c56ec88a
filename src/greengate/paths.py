"""What a folder's name says of the files in it."""

from __future__ import annotations

import re
from collections.abc import Set

#: Filled by a package manager.
DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", ".yarn", "site-packages", ".venv", "venv", ".tox", ".nox", "Pods"}
)
#: Other people's code, committed with the project.
VENDORED_FOLDERS = frozenset(
    {"vendor", "_vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty"}
)
#: Name patterns of what builds and tools write.
GENERATED_FOLDERS = ("__pycache__", "target", ".*_cache", "*.egg-info")
#: Those of the above that no project has ever meant as its source, whether git ignores them or not.
NEVER_SOURCE_FOLDERS = ("node_modules", "__pycache__")
#: A folder that holds one of these is an installed environment, whatever its name.
ENVIRONMENT_MARKS = ("pyvenv.cfg",)
TEST_FOLDERS = frozenset(
    {"test", "tests", "Tests", "__tests__", "__mocks__", "spec", "e2e", "androidTest", "integration-tests"}
)
_FIXTURE_FOLDER = r"(?i)(?:^|/)_*(?:(?:test[_-]?)?fixtures?|test[_-]?data|snapshots|goldens?)_*/"


def is_in(path: str, folders: Set[str]) -> bool:
    """Whether any folder above a file has one of these names."""
    return not folders.isdisjoint(path.split("/")[:-1])


def is_fixture(path: str) -> bool:
    """Whether a file is a test's data, which may be wrong on purpose."""
    return re.search(_FIXTURE_FOLDER, path) is not None
