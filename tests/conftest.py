import json
import os

import pytest
from hypothesis import settings

from greengate.detect.repository import detect
from support import BINS, MemoryFiles, Repo

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

#: Variables that would configure the gate, or make it think that it runs in CI or in a hook.
AMBIENT = (
    "GREENGATE_",
    "CI",
    "GITHUB_",
    "GIT_DIR",
    "GIT_INDEX",
    "GIT_WORK",
    "VIRTUAL_ENV",
    "PYTHON",
    "PRE_COMMIT",
)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Every test has its own greengate home and git configuration, and the real tools on PATH."""
    for name in [name for name in os.environ if name.startswith(AMBIENT)]:
        monkeypatch.delenv(name)
    (tmp_path / "bin").mkdir()
    (tmp_path / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, [tmp_path / "bin", *BINS]), os.environ["PATH"]]))
    monkeypatch.setenv("GREENGATE_HOME", str(tmp_path / "greengate"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("CGO_ENABLED", "0")
    monkeypatch.setenv(
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1"
    )  # Our own plugins would double each pytest's start.


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "project").mkdir()
    made = Repo(tmp_path / "project", tmp_path)
    made.git("init", "-q", "-b", "main")
    return made


def _profile(files, ignore=()):
    written = {path: json.dumps(data) if isinstance(data, dict) else data for path, data in files.items()}
    return detect(MemoryFiles(written), ignore)


@pytest.fixture(scope="session")
def profile():
    """Detect in files given as text, bytes or, for JSON, a dict."""
    return _profile


@pytest.fixture(scope="session")
def commands():
    """The command of each detected check, by its id."""
    return lambda files, ignore=(): {check.id: check.command for check in _profile(files, ignore).checks}
