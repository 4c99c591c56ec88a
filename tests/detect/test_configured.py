import pytest

from greengate.config.settings import CheckSettings
from greengate.detect.configured import configure
from greengate.model import Profile
from support import MemoryFiles


def configured(command):
    checks = configure(Profile(), [CheckSettings(id="own", command=command)], MemoryFiles({})).checks
    return [(check.tool, check.command) for check in checks]


def test_a_command_of_known_tools_is_a_check_for_each():
    assert configured("echo start && flake8 a && mypy b") == [("flake8", "flake8 a"), ("mypy", "mypy b")]


@pytest.mark.parametrize("command", ["flake8 && test -f schema.sql", "flake8; exit 1", "! flake8 bad.py"])
def test_a_command_with_a_condition_of_its_own_runs_as_written(command):
    assert configured(command) == [(None, command)]
