"""The greengate.toml that `greengate init` writes. Every line of it is a comment."""

from __future__ import annotations

import json
from collections.abc import Iterator

from greengate.commands.source import PLACEHOLDER, Source
from greengate.config.settings import CheckSettings, Settings
from greengate.detect.configured import configure
from greengate.errors import GreengateError
from greengate.model import REVIEW_RULES, Check, Files, Profile
from greengate.text import printable

NAME = "greengate.toml"


def schema_address(source: Source | None) -> str:
    """Only GitHub's addresses for a single file are known, so any other source gets the placeholder."""
    try:
        repository, _, ref = (source or PLACEHOLDER).action.partition("@")
    except GreengateError:
        return schema_address(None)
    return f"https://raw.githubusercontent.com/{repository}/{ref}/greengate.schema.json"


def render(profile: Profile, files: Files, source: Source | None) -> str:
    usual = Settings()
    detected = [check for check in profile.checks if not check.configured]
    restatable = _restatable(profile, detected, files)
    parts = [
        [
            f"#:schema {schema_address(source)}",
            "## What greengate does here with no configuration. To change a setting, take the `# ` off its line",
            "## and off its table's lines, and edit it. What stays a comment goes on following the repository.",
        ],
        [
            _setting("timeout", usual.timeout),
            _setting("strict", usual.strict),
            _setting("ignore", usual.ignore),
        ],
        ["# [stages]", _setting("commit", usual.stages.commit), _setting("push", usual.stages.push)],
        [
            "## Each rule is error, warning, notice or off.",
            "# [review]",
            *map(_setting, REVIEW_RULES, REVIEW_RULES.values()),
        ],
        *(list(_check(check, with_command=check.id in restatable)) for check in detected),
    ]
    if not detected:
        example = (_setting("id", "lint"), _setting("kind", "lint"), _setting("command", "./lint {files}"))
        parts.append(["## No check was detected. This is how to add one.", "# [[checks]]", *example])
    return "\n\n".join(map("\n".join, parts)) + "\n"


def _restatable(profile: Profile, detected: list[Check], files: Files) -> set[str]:
    """The checks that a `command` describes in full, so that writing it out changes nothing."""
    plain = [
        check
        for check in detected
        if check.tool and not (check.before or check.covers or check.needs or check.writes or check.env)
    ]
    entries = [CheckSettings(check.id, command=check.argv) for check in plain]
    again = {(each.id, each.tool, each.dir, each.argv) for each in configure(profile, entries, files).checks}
    return {each.id for each in plain if (each.id, each.tool, each.dir, each.argv) in again}


def _check(check: Check, *, with_command: bool) -> Iterator[str]:
    about = f"{check.kind}, from {check.evidence}" + ("" if with_command else f": {check.command}")
    yield "## " + " ".join(printable(about).split())
    yield "# [[checks]]"
    yield _setting("id", check.id)
    if with_command:
        yield _setting("command", check.argv)
    yield _setting("enabled", True)


def _setting(key: str, value: object) -> str:
    # JSON's strings, numbers and lists are TOML's too.
    return f"# {key} = {printable(json.dumps(value, ensure_ascii=False))}"
