"""Whether a file says that a tool wrote it."""

from __future__ import annotations

import re

from greengate.review.languages import name_of
from greengate.review.source import Source

_BY_SUFFIX = {
    "protoc": ("_pb2.py", "_pb2.pyi", "_pb2_grpc.py", ".pb.go", ".pb.cc", ".pb.h", ".pb.swift", ".pb.dart"),
    "build_runner": (".g.dart", ".freezed.dart"),
}
_COMMENT = r"\s*+(?:#|//|/\*|\*|<!--|<\?|--|;|%|\(\*|\{-|\"\"\"|\.\\\"|\.\. )"
#: The claim must open its sentence: a generator's own source speaks of generated files too.
_CLAIM = (
    r"(?i)(?:^|[.:!-] )[^\w@]{0,12}(?:this (?:\w+ ){0,2}(?:is|was|has been) |(?:code|file) )?(?:an? )?"
    r"(?P<auto>@|auto(?:matically)?[ -]?|machine[ -])?generated\b"
)
_WARNING = (
    r"(?i)(?:do not|don't|never|should not be|must not be) (?:\w+ )?(?:edit|modif|change)"
    r"|will be (?:lost|overw)"
)
_TOOL = r"(?i)generated (?:\w+ )?(?:by|with|using|via) (?:the |running )?[`'\"]?([\w@][\w@./+-]*)"


def header_of(source: Source) -> str:
    """The comments that open a file."""
    lines = source.text[:4000].split("\n")[:40]
    header = []
    for line in lines:
        if re.match(_COMMENT, line):
            header.append(line.strip())
        elif line.strip() and not line.startswith((" ", "\t", "package ", "'use ", '"use ')):
            break
    return "\n".join(header)


def generator_in(source: Source) -> str | None:
    """The tool that wrote a file: empty if it is not named, None if the file is not generated."""
    for tool, suffixes in _BY_SUFFIX.items():
        if name_of(source.path).endswith(suffixes):
            return tool
    if "generated" not in source.text[:4000].lower():
        return None
    header = header_of(source)
    claims = [claim for line in header.split("\n") if (claim := re.search(_CLAIM, line))]
    tagged = any(claim["auto"] == "@" for claim in claims) or re.search("<auto-?generated", header)
    if not tagged and not (claims and re.search(_WARNING, header)):
        return None
    named = re.search(_TOOL, header)
    return named[1].rstrip(".") if named and named[1].lower() not in ("a", "an") else ""
