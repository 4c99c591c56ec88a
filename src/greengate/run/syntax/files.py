"""Choosing each file's checker."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from greengate.model import Files, Finding, Profile
from greengate.run.syntax.fault import Fault, UncheckableError
from greengate.text import decode

if TYPE_CHECKING:
    from greengate.run.syntax.code import Interpreters

SIZE_LIMIT = 32 * 1024 * 1024
LANGUAGES = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".rb", ".rake", ".gemspec"), "ruby"),
    **dict.fromkeys((".sh", ".bash"), "shell"),
    **dict.fromkeys((".json", ".jsonc"), "json"),
    **dict.fromkeys((".yml", ".yaml"), "yaml"),
    ".toml": "toml",
}


@dataclass
class Parsed:
    findings: list[Finding] = field(default_factory=list)
    #: Why this machine cannot check each of these files.
    unchecked: dict[str, str] = field(default_factory=dict)
    #: The limit of ours that each of these is past.
    past_limits: dict[str, str] = field(default_factory=dict)


def language_of(path: str) -> str | None:
    return LANGUAGES.get(posixpath.splitext(path)[1].lower())


def parse(files: Files, paths: Iterable[str], root: Path, profile: Profile) -> Parsed:
    from greengate.run.syntax.code import Interpreters

    interpreters = Interpreters(root, profile)
    parsed = Parsed()
    faults: dict[str, Fault | None] = {}
    scripts: dict[str, str] = {}
    for path in paths:
        data = files.read(path)
        try:
            if data is None or data.startswith(b"version https://git-lfs"):
                continue
            if len(data) > SIZE_LIMIT:
                parsed.past_limits[path] = f"it is over {SIZE_LIMIT >> 20} MiB"
            elif language_of(path) == "javascript":
                scripts[path] = decode(data)
            else:
                faults[path] = _fault(path, data, interpreters)
        except (RecursionError, MemoryError):
            parsed.past_limits[path] = "it is nested too deeply"
        except UncheckableError as error:
            parsed.unchecked[path] = str(error)
    try:
        faults |= interpreters.javascript(scripts) if scripts else {}
    except UncheckableError as error:
        parsed.unchecked |= dict.fromkeys(scripts, str(error))
    parsed.findings = [
        Finding("syntax", language_of(path) or "", fault.message, path, fault.line, fault.column)
        for path, fault in faults.items()
        if fault
    ]
    return parsed


def _fault(path: str, data: bytes, interpreters: Interpreters) -> Fault | None:
    language = language_of(path)
    if language == "python":
        return interpreters.python(path, data)
    if language in ("ruby", "shell"):
        return (interpreters.ruby if language == "ruby" else interpreters.shell)(decode(data))
    from greengate.run.syntax.data import check_json, check_toml, check_yaml

    return {"json": check_json, "toml": check_toml, "yaml": check_yaml}[language or ""](path, decode(data))
