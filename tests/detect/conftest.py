import json
import sys
from pathlib import Path

import pytest

from greengate.detect.repository import detect
from support import MemoryFiles

# For `manifest_samples`.
sys.path.insert(0, str(Path(__file__).parent))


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
