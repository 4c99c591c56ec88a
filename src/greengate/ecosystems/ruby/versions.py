"""The gems that a project asks for. Bundler runs on exactly those or not at all, so it says if they are there."""

from __future__ import annotations

import re

from greengate import globs, process, system
from greengate.detect.ecosystem import Workdir
from greengate.detect.packages import Packages, Wanted, packages_of
from greengate.detect.survey import Survey
from greengate.ecosystems.ruby.detect import declared


def wanted(survey: Survey, dir: str) -> Wanted:
    gemfile = survey.nearest(dir, "Gemfile")
    root = globs.parent(gemfile) if gemfile else dir
    if not (lockfile := survey.first(root, "Gemfile.lock")):
        manifests = survey.within(root, "Gemfile", "*.gemspec")
        asked = [declared(path, survey.text(path)) for path in manifests]
        return Wanted(manifests[0] if manifests else dir, other=asked)
    locked = packages_of(
        (name, f"{version} {''.join(re.findall(r'revision: (.*)', section))}")
        for section in survey.text(lockfile).replace("\r", "").split("\n\n")
        if not section.startswith("PATH")
        for name, version in re.findall(r"(?m)^    (\S++) \((.*)\)$", section)
    )
    return Wanted(lockfile, locked=locked, required=frozenset(locked))


def present(workdir: Workdir, wanted: Wanted) -> Packages:
    bundle = system.which("bundle", workdir.variables["PATH"])
    if bundle and wanted.locked:
        folder = workdir.root / globs.parent(wanted.file)
        done = process.ask([str(bundle), "check", "--dry-run"], folder, workdir.variables)
        if done and done.exit_code:
            return {}
    return packages_of(
        (name, each.partition(" ")[0]) for name in wanted.locked for each in wanted.locked[name]
    )


def allows(_asked: str, _version: str) -> bool:
    """Only locked versions are compared."""
    return True
