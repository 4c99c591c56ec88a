"""The hooks of pre-commit and prek, as the commands that they would run."""

from __future__ import annotations

import fnmatch
import json
import shlex
from collections.abc import Iterator

from greengate import globs
from greengate.detect import hooks, patterns
from greengate.detect.manifest import Table
from greengate.detect.script import Origin, Script
from greengate.detect.shell import FILES
from greengate.detect.survey import Survey
from greengate.model import Hook
from greengate.tools import registry

#: What a published hook runs, where that is not its id followed by the files.
_ENTRIES = {name: line.replace("$files", FILES) for name, line in registry.commands("hook").items()}


def scripts(survey: Survey, folder: str) -> Iterator[Script]:
    if path := survey.first(folder, *hooks.CONFIGS):
        yield from map(as_script, filter(hooks.is_a_check, hooks.hooks_in(survey, path)))


def as_script(hook: Hook) -> Script:
    entry, defaults = Table(json.loads(hook.entry)), Table(json.loads(hook.defaults))
    return Script(
        hook.id,
        globs.parent(hook.file),
        hook.file,
        Origin.HOOK,
        (_line(entry),),
        include=tuple(filter(None, (_filter(defaults, "files"), _filter(entry, "files")))),
        exclude=tuple(filter(None, (_filter(defaults, "exclude"), _filter(entry, "exclude")))),
    )


def _filter(table: Table, key: str) -> str:
    """As a regular expression. prek also takes `{ glob = ... }`."""
    if not (wanted := table.table(key).texts("glob")):
        return table.text(key)
    spelt = (each for pattern in wanted for each in patterns.without_braces(pattern))
    # `*` crosses folders here, and `**/` may stand for none.
    return "|".join(f"^{fnmatch.translate(each.replace('**/', '*'))}" for each in spelt)


def _line(hook: Table) -> str:
    name, arguments = hook.text("id"), hook.get("args")
    arguments = [str(each) for each in arguments] if isinstance(arguments, list) else []
    entry = f"{hook.text('entry')} {FILES}" if "entry" in hook else _ENTRIES.get(name, f"{name} {FILES}")
    if name == "mypy" and "entry" not in hook and "args" not in hook:
        arguments = ["--ignore-missing-imports"]
    if name.startswith("terraform_"):
        # These hooks take options of their own, which wrap the tool's.
        arguments = [word.removeprefix("--args=") for word in arguments if word.startswith("--args=")]
    files = FILES if FILES in entry and hook.text("pass_filenames").lower() != "false" else ""
    return f"{entry.removesuffix(FILES).strip()} {shlex.join(arguments)} {files}"
