"""Shell scripts, with or without an extension. Most repositories have a few, so a tool needs evidence."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Argv, Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_SCRIPTS = ("*.sh", "*.bash")
_SOURCES_ANOTHER = r"(?m)(?:^|[;&|{(]|\bthen|\bdo|\belse)[ \t]*+(?:source|\.)[ \t]"
#: A repository is a shell project where at least one file in this many is a script.
_SHARE = 4
#: Bats and its helper libraries, where a project keeps a copy.
_BATS_ITSELF = r"(?:^|/)(?:bats(?:-[a-z]+)?|test_helper|libs)/"


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    linted = folder.first(".shellcheckrc", "shellcheckrc") or folder.mentions(r"(?:^|/)shellcheck\b")
    formatted = folder.mentions(r"(?:^|/)shfmt\b") or _shfmt_settings(folder)
    suites = [name for name in folder.find("*.bats") if not re.search(_BATS_ITSELF, name)]
    named = folder.find(*_SCRIPTS)
    programs = [*named, *survey.within("bin", "*"), *survey.within("libexec", "*")]
    if not (linted or formatted or suites or _are_many(survey, programs)):
        return None
    bare = folder.scripts_for("(?:ba|da|k)?sh")
    mostly = _are_many(survey, [*named, *bare])
    if mostly and not linted:
        linted = next(
            (folder.path(name) for name in (*named, *bare) if "# shellcheck " in folder.text(name)), None
        )
    shellcheck = folder.checks_on_files("shellcheck", linted, bare)
    # What it says of a script depends on the scripts that it sources.
    if shellcheck and any(re.search(_SOURCES_ANOTHER, folder.text(name)) for name in (*named, *bare)):
        shellcheck = [replace(check, per_file=False) for check in shellcheck]
    checks = (*shellcheck, *folder.checks_on_files("shfmt", formatted, bare), *_bats(folder, suites))
    project = Project(
        dir,
        "shell",
        commands={"test one": "bats <file> --filter '<name>'"} if suites else {},
        facts={"stack": ("shell", *(["Bats"] if suites else []))},
    )
    return Found(project, checks) if checks or mostly else None


def _are_many(survey: Survey, scripts: list[str]) -> bool:
    return len(scripts) > 2 and len(scripts) * _SHARE >= len(survey.under("."))


def _shfmt_settings(folder: Folder) -> str | None:
    own = r"(?m)^[ \t]*+(?:shell_variant|binary_next_line|switch_case_indent|space_redirects)\b"
    return folder.path(".editorconfig") if re.search(own, folder.text(".editorconfig")) else None


def _bats(folder: Folder, suites: list[str]) -> list[Check]:
    if not suites:
        return []

    def whole(argv: Argv) -> Argv | None:
        return None if any(word.startswith(("-f", "--filter")) for word in argv) else argv

    targets = sorted({globs.parent(name) for name in suites})
    return folder.checks("bats", folder.path(suites[0]), targets=targets, revise=whole)


ECOSYSTEM = Ecosystem(
    name="shell",
    manifests=(),
    loose=("*",),
    detect=detect,
    # A script can reach other code only by a path, and a mirror's variables are already its own.
    audit=leaks.manifest_audit(*_SCRIPTS, "*.bats", ".shellcheckrc"),
)
