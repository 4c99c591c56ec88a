"""Telling a release of a tool that does not take our flags from a fault of the project's."""

from __future__ import annotations

import re
from pathlib import Path

from greengate import process, system
from greengate.detect.versions import satisfies
from greengate.run.bind import Binding
from greengate.tools.reading import Output
from greengate.tools.tool import Argv, Tool

_REFUSAL = (
    r"(?i)\b(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|bad|no such|not expected|not defined"
    r"|not recogni[sz]ed|does not exist|could(?: not|n't) (?:parse|find)|cannot be specified|can only be)\b"
)
_VERSION = r"(?:(?<![\w.])v?|version go)(\d+(?:\.\d+)+)"


def rejected_flag(own: Argv, output: Output) -> str | None:
    """The flag that we added to the project's `own` command, and that a failed run complains of."""
    theirs = {word.partition("=")[0] for word in own}
    names = (word.partition("=")[0] for word in output.argv[1:] if re.match(r"--?[A-Za-z][\w-]", word))
    ours = [name for name in names if name not in theirs]
    refusals = [line for line in output.printed[:20_000].split("\n") if re.search(_REFUSAL, line)]
    for name in ours:
        # Some tools quote an option without its dashes.
        bare = re.escape(name.lstrip("-"))
        named = rf"(?:(?<![\w-])--?|(?i:option|flag|argument)s?:? ['\"`]?){bare}(?![\w-])"
        if any(re.search(named, line) for line in refusals):
            return name
    return None


def mismatch(binding: Binding, tool: Tool, folder: Path, rejected: str | None) -> str | None:
    """Why this release cannot be used, given a run that went wrong. None if the release is not the cause."""
    if not (rejected or tool.minimum):
        return None
    have, name = _version(binding, tool, folder), tool.command[0]
    if have and tool.minimum and not satisfies(have, f">={tool.minimum}"):
        return f"{name} {have} is too old: greengate needs {tool.minimum} or newer. Upgrade it"
    if not rejected:
        return None
    refusal = f"it rejects `{rejected}`, which greengate adds"
    if have and tool.verified and satisfies(have, f">{tool.verified}"):
        return f"{name} {have} is too new: {refusal}. Upgrade greengate, or use {name} {tool.verified}"
    if have and tool.minimum:
        return (
            f"{name} {have} should work, but {refusal}. "
            "See whether its settings turn that option off, or a wrapper runs in its place"
        )
    if have and tool.verified and satisfies(have, f"<{tool.verified}"):
        return f"{name} {have} is too old: {refusal}. Upgrade it; {tool.verified} is known to work"
    wanted = tool.minimum or tool.verified
    remedy = f"Use {name} {wanted} or newer, with the latest greengate" if wanted else "Upgrade both"
    return f"this {name} is too old or too new: {refusal}. {remedy}"


def _version(binding: Binding, tool: Tool, folder: Path) -> str | None:
    quiet = {name: value for name, value in tool.env.items() if "{" not in value}
    argv = [*(binding.program or binding.check.argv[:1]), *tool.version]
    done = process.ask(argv, folder, {**binding.variables, **quiet})
    if not done or done.exit_code:
        return None
    found = re.search(_VERSION, system.decode_output(done.stdout or done.stderr))
    return found[1] if found else None
