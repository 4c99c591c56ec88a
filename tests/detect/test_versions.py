import pytest

from greengate.detect.versions import satisfies


@pytest.mark.parametrize(
    ("requirement", "met", "unmet"),
    [
        (">=3.9, <3.12", "3.11.7", "3.12.0"),
        (">= 3.9,!=3.10.*", "3.11", "3.10.2"),
        ("^18.2 || >=22", "18.20.1", "20.0.0"),
        ("^0.13.1", "0.13.6", "0.14.0"),
        ("~1.2", "1.2.9", "1.3.0"),
        ("~> 1.14", "1.18.0", "2.0.0"),
        ("~> 1.14.2", "1.14.5", "1.15.0"),
        (">= 1.0.0 and < 2.0.0", "1.14.0", "2.0.0"),
        ("v22", "22.3.0", "23.0.0"),
        ("20.x", "20.1.0", "21.0.0"),
        ("18 - 20", "20.5.0", "21.0.0"),
        (">=3.0.0-0 <4.0.0", "3.12.1+2", "2.19.0"),
    ],
)
def test_each_notation(requirement, met, unmet):
    assert (satisfies(met, requirement), satisfies(unmet, requirement)) == (True, False)


@pytest.mark.parametrize("requirement", ["lts/*", "any", "", "pypy3.10", "jruby-9.4"])
def test_another_notation_decides_nothing(requirement):
    assert satisfies("1.0", requirement) is None
