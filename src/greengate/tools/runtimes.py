"""How to ask a runtime for its version."""

from __future__ import annotations

import re

from greengate.tools.tool import Argv

#: The arguments of those that do not take `--version`. None where asking may download the runtime.
_ARGUMENTS: dict[str, Argv | None] = {
    "bazel": None,
    "erl": ("-noshell", "-eval", 'io:format("~s", [erlang:system_info(otp_release)]), halt().'),
    "go": ("version",),
    "java": ("-version",),
    "lua": ("-v",),
    "ocaml": ("-vnum",),
    "zig": ("version",),
}
#: What stands before the version, for those that print another number first.
_LABELS = {"elixir": "Elixir ", "java": r'version "(?:1\.)?', "perl": r"\(v", "swift": "Swift version "}


def version_arguments(runtime: str) -> Argv | None:
    return _ARGUMENTS.get(runtime, ("--version",))


def version_in(runtime: str, printed: str) -> str | None:
    found = re.search(rf"{_LABELS.get(runtime, '')}(\d++(?:\.\d++)*+)", printed)
    return found[1] if found else None
