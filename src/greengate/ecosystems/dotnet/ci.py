"""What `greengate init --ci` writes."""

import re

from greengate.detect.ci_setup import CiSetUp, Subject


def _pinned(subject: Subject) -> str | None:
    sdk = re.search(r'"sdk"\s*:\s*\{[^}]*"version"\s*:\s*"([\d.]+)"', subject.text("global.json"))
    return sdk[1] if sdk else None


SET_UP = CiSetUp(
    version="10.0",
    version_pattern=r"\d+\.\d+",
    pinned=_pinned,
    github="actions/setup-dotnet@v5",
    inputs=lambda version: {"dotnet-version": version},
    brings=lambda _subject, _program: True,
)
