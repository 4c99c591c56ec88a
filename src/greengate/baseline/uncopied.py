"""Whether a base may fail only for want of a git-ignored file that its mirror is not given."""

from __future__ import annotations

import re

from greengate.baseline.runner import CheckRunner
from greengate.model import Kind
from greengate.run.outcome import Outcome

_NOT_FOUND = r"(?i)no such file|not ?found|ENOENT|not exist|cannot (?:find|open)"
#: Other files name a folder in order to read it; these, to leave it out or to describe it.
_NOT_CODE = (".*", "*.md", "*.toml", "*.cfg", "*.ini", "*.yml", "*.yaml", "*.json", "Makefile", "Dockerfile")


def needed_by(runner: CheckRunner, base: Outcome) -> str | None:
    """Such a path that the base's failures say is missing or, unless it is a tool's cache, that its code names."""
    ignored = runner.context.ignored
    if runner.binding.tool and runner.check.kind not in (Kind.TEST, Kind.BUILD):
        return None
    said = [text for each in base.findings if re.search(_NOT_FOUND, text := each.details or each.message)]
    for path in filter(runner.inputs.may_read_in, ignored.uncopied):
        name = re.sub(r"[][\\.*+?^$(){}|]", r"\\\g<0>", path.rpartition("/")[2])
        if any(re.search(rf"(?<![\w.-]){name}(?![\w.-])", text) for text in said):
            return path
        found = (
            ()
            if ignored.is_tool_cache(path)
            else runner.tree.search(f"""["'`/]{name}["'`/]""", ["."], _NOT_CODE)
        )
        if any(runner.inputs.reads(file) for file, _ in found):
            return path
    return None
