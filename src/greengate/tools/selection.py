"""The paths that a narrowed command names."""

from __future__ import annotations

from collections.abc import Sequence

from greengate.globs import is_under, relative
from greengate.model import Finding
from greengate.tools.tool import Scope


def only_code(scope: Scope, *suffixes: str) -> bool:
    """Whether all that changed is source code in the check's own folder."""
    return bool(scope.changed) and all(
        path.endswith(suffixes) and is_under(path, scope.dir) for path in scope.changed
    )


def failing_files(folder: str, failures: Sequence[Finding]) -> list[str]:
    """The files of these tests, from `folder`; none if a failure is not a test's."""
    paths = [each.path for each in failures if each.test and each.path and is_under(each.path, folder)]
    return sorted({relative(path, folder) for path in paths}) if len(paths) == len(failures) else []
