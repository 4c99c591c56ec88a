"""The versions of the packages that a Composer project asks for, and of those that it has."""

from __future__ import annotations

from greengate import globs
from greengate.detect import disk
from greengate.detect.ecosystem import Workdir
from greengate.detect.manifest import Table
from greengate.detect.packages import Packages, Wanted, packages_of
from greengate.detect.survey import Survey


def wanted(survey: Survey, dir: str) -> Wanted:
    composer = survey.manifest(dir, "composer.json").lenient()
    lock = survey.manifest(dir, "composer.lock", "json").lenient()
    asked = {**composer.table("require-dev").strings(), **composer.table("require").strings()}
    entries = [*lock.tables("packages"), *lock.tables("packages-dev")]
    locked = packages_of((each.text("name"), f"{_version(each)} ") for each in entries)
    return Wanted(
        globs.join(dir, "composer.lock" if lock else "composer.json"),
        locked=locked,
        # A name with no slash is PHP itself, or an extension.
        declared=packages_of(pair for pair in asked.items() if "/" in pair[0]),
        required=frozenset(locked),
    )


def present(workdir: Workdir, wanted: Wanted) -> Packages:
    folder = workdir.root / globs.parent(wanted.file)
    vendor = disk.table_of(folder / "composer.json").table("config").text("vendor-dir") or "vendor"
    installed = disk.table_of(folder / vendor / "composer/installed.json")
    return packages_of((each.text("name"), _version(each)) for each in installed.tables("packages"))


def allows(_asked: str, _version: str) -> bool:
    """Only locked versions are compared."""
    return True


def _version(package: Table) -> str:
    """A branch keeps its name from one commit to the next."""
    return f"{package.text('version')}#{package.table('source').text('reference')}"
