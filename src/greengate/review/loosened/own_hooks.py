"""greengate's own hooks, where a change removes them or turns them off."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate import globs
from greengate.model import Finding
from greengate.review.diff import Diff, finding
from greengate.review.hiding import ANY
from greengate.values import replace

#: Where the settings of agents' programs, and hooks that are committed, lie.
_FOLDERS = (".claude", ".codex", ".gemini", ".cursor", ".pi", ".github/hooks", ".husky", ".githooks")
_OURS = r"""(?m)^(?!\s*#).*?(greengate(?:\.exe)?\\?["']? hook [\w-]+(?: [a-z]\w+)?|/greengate")"""
_SWITCHED_OFF = (
    r"""(?s)"disableAllHooks"\s*:\s*true|"hooksConfig"\s*:\s*\{[^}]*(?:"enabled"\s*:\s*false|greengate)"""
)


def removed_own_hooks(diff: Diff) -> Iterator[Finding]:
    files = [
        file
        for file in diff.files
        if any(globs.is_under(file.edit.old or file.path, each) for each in _FOLDERS)
    ]
    for file in (file for file in files if not file.path.endswith(".md")):
        before, after = (len(re.findall(_OURS, side.text)) for side in (file.old, file.new))
        if after < before:
            told = "A hook of greengate's was removed"
        elif re.search(_SWITCHED_OFF, file.new.text) and not re.search(_SWITCHED_OFF, file.old.text):
            told = "The hooks were turned off, greengate's among them"
        else:
            continue
        message = f"{told}, so later changes may go unchecked."
        yield replace(finding("loosened-check", message, file.path, hides=ANY), details=told)
