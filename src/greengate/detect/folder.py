"""One folder of a survey, with all that an ecosystem needs in order to name its checks.

The readers of scripts and the catalogue load on first use, so that importing an ecosystem stays cheap.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from greengate import globs
from greengate.model import Check
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.manifest import Format, Table
    from greengate.detect.survey import Survey

Argv = tuple[str, ...]
#: Not `LICENSE` or `Makefile`, nor the wrappers that Gradle and Maven generate.
_SCRIPT_NAME = r"(?!gradlew$|mvnw$|configure$)[a-z0-9_][\w-]*"


class Folder:
    def __init__(self, survey: Survey, dir: str):
        self.survey = survey
        self.dir = dir

    def path(self, name: str) -> str:
        return globs.join(self.dir, name)

    def first(self, *patterns: str) -> str | None:
        """The path of the first file directly in the folder that matches; it serves as evidence."""
        return self.survey.first(self.dir, *patterns)

    def find(self, *patterns: str) -> list[str]:
        """The project's own files at any depth that match, named from the folder."""
        return [globs.relative(path, self.dir) for path in self.survey.find(self.dir, *patterns)]

    def text(self, name: str) -> str:
        return self.survey.text(self.path(name))

    def load(self, name: str, form: Format | None = None) -> Table:
        return self.survey.manifest(self.dir, name, form)

    def checks(
        self,
        tool: str,
        evidence: str | None = None,
        *,
        options: Sequence[str] = (),
        targets: Sequence[str] | None = None,
        revise: Callable[[Argv], Argv | None] = lambda argv: argv,
        per_file: bool = False,
    ) -> list[Check]:
        """The project's own runs of a tool here, made read-only; else its default form.

        The default form is given only with `evidence`, or where the project runs the tool with arguments
        that cannot be known. It has `options` added, and `targets` in place of the catalogue's. `targets`
        also stand in where a script passes a list of files. `revise` may change each of the project's own
        commands, or turn it down with None.
        """
        from greengate import tools
        from greengate.detect import usage
        from greengate.tools import commandline

        entry = tools.find(tool)
        named = None if targets is None else tuple(targets)
        found = usage.own_checks(self.survey, self.dir, entry, named, revise)
        if not found and (evidence := evidence or self.runs(tool)):
            argv = (*entry.command, *options, *entry.defaults)
            if named is not None:
                argv = commandline.with_targets(entry, argv, named)
            found = [Check(tool, entry.kind, argv, self.dir, evidence, tool)]
        return [replace(check, per_file=per_file) for check in found]

    def checks_on_files(self, tool: str, evidence: str | None, scripts: Sequence[str] = ()) -> list[Check]:
        """As `checks`, for a tool that is given `{files}`: its sources here, and these scripts too."""
        from greengate import tools
        from greengate.detect import coverage
        from greengate.tools import commandline

        entry = tools.find(tool)

        def on_files(check: Check) -> Check:
            named = [
                self.path(each) for each in commandline.split(entry, check.argv).targets if each != "{files}"
            ]
            places = [path for path in named if self.survey.exists(path)] or [self.dir]

            def wanted(paths: Sequence[str]) -> list[str]:
                return [path for path in paths if any(globs.is_under(path, place) for place in places)]

            chosen = wanted(self.survey.find(self.dir, *entry.sources))
            folders = coverage.cover(self.dir, chosen, self.survey.under(self.dir, *entry.sources))
            files = (*wanted(list(map(self.path, scripts))), *filter(self.survey.has, named))
            covers = tuple(sorted({*map(self.path, folders), *files}))
            argv = commandline.with_targets(entry, check.argv, ["{files}"])
            return replace(check, id=tool, argv=argv, covers=covers)

        merged: dict[Argv, Check] = {}
        for check in map(on_files, self.checks(tool, evidence, per_file=True)):
            first = merged.get(check.argv, check)
            merged[check.argv] = replace(first, covers=tuple(sorted({*first.covers, *check.covers})))
        return [check for check in merged.values() if check.covers]

    def fixed_check(self, tool: str, evidence: str, *argv: str, writes: Sequence[str] = ()) -> Check:
        """A build system's check. A project's own command for one mostly installs or publishes too."""
        from greengate import tools

        entry = tools.find(tool)
        return Check(tool, entry.kind, argv or entry.command, self.dir, evidence, tool, writes=tuple(writes))

    def scripts_for(self, interpreters: str) -> list[str]:
        """The files with no extension whose first line starts a program that this regex matches."""
        names = (name for name in self.find("*") if re.fullmatch(_SCRIPT_NAME, name.rpartition("/")[2]))
        shebang = rf"#![^\n]{{0,60}}?\b(?:{interpreters})\b"
        return [name for name in names if re.match(shebang, self.text(name))]

    def mentions(self, pattern: str) -> str | None:
        """Evidence that a script or CI has a word that this regex is found in, however it is run."""
        from greengate.detect import usage

        return next(
            (
                call.script.evidence
                for _, calls in usage.entries(self.survey, self.dir)
                for call in calls
                if not call.tolerated and any(re.search(pattern, word) for word in call.argv)
            ),
            None,
        )

    def runs(self, tool: str) -> str | None:
        """Evidence that a script, CI or a hook runs the tool in this folder."""
        from greengate.detect import usage

        return next((use.call.script.evidence for use in usage.uses(self.survey, self.dir, tool)), None)

    def runs_from_above(self, tool: str) -> str | None:
        """Evidence that the tool is run on this folder from one above it."""
        from greengate.detect import usage

        return next((use.call.script.evidence for use in usage.reaching(self.survey, self.dir, tool)), None)

    def unread_scripts(self, name: str) -> list[Check]:
        """Checks that wait for permission, for this file's scripts that could not be read through."""
        from greengate.detect import unread

        return unread.checks(self.survey, self.dir, self.path(name))

    def cover(self, chosen: Sequence[str], *patterns: str) -> Argv:
        """Few targets that hold the chosen files, named from the folder, and no others that match."""
        from greengate.detect import coverage

        return coverage.cover(self.dir, list(map(self.path, chosen)), self.survey.under(self.dir, *patterns))


def reaches(survey: Survey, outer: Check, inner: Check) -> bool:
    """Whether the outer check's targets take in the inner one's folder, and nothing excludes it."""
    from greengate.detect import coverage

    return coverage.reaches(survey, outer, inner.dir)
