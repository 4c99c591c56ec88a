import pickle
from dataclasses import FrozenInstanceError, asdict, replace

import pytest

from greengate import values
from greengate.model import Check, Finding, Kind


def test_a_value_behaves_as_a_frozen_dataclass():
    finding = Finding("a", "b", message="c")
    assert finding == replace(finding, line=None) == pickle.loads(pickle.dumps(finding))
    assert finding != replace(finding, line=1)
    assert len({finding, Finding("a", "b", "c")}) == 1
    assert repr(finding).startswith("Finding(source='a', rule='b', message='c', path=None")
    assert Check("a", Kind.LINT, ()).env is not Check("a", Kind.LINT, ()).env
    assert asdict(finding)["message"] == "c"
    assert values.replace(finding, line=1) == replace(finding, line=1)
    with pytest.raises(FrozenInstanceError):
        finding.line = 1


@pytest.mark.parametrize(
    ("given", "named"), [("ab", {}), ("abc", {"lien": 1}), ("abc", {"rule": "d"}), ("a" * 20, {})]
)
def test_wrong_arguments_are_refused(given, named):
    with pytest.raises(TypeError, match="Finding"):
        Finding(*given, **named)
