"""Makefiles, justfiles and Taskfiles.

A target that was read through gives plain checks of the tools that it runs. Any other waits for permission.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Folder
from greengate.detect.script import RUNNER_FILES
from greengate.model import Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_NAMES = tuple(name for names in RUNNER_FILES.values() for name in names)


def detect(survey: Survey, dir: str) -> Found | None:
    # A runner further down is a part of the one above it, and the manual's builds no code.
    if dir != "." and (survey.nearest(globs.parent(dir), *_NAMES) or dir.endswith(("doc", "docs"))):
        return None
    folder = Folder(survey, dir)
    files = {runner: path for runner, names in RUNNER_FILES.items() if (path := folder.first(*names))}
    checks = [check for path in files.values() for check in folder.unread_scripts(globs.relative(path, dir))]
    return Found(Project(dir, "make", facts={"stack": tuple(files)}), tuple(checks))


ECOSYSTEM = Ecosystem(name="make", manifests=_NAMES, detect=detect)
