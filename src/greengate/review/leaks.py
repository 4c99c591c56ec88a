"""`secret` and `env-file`: what must stay out of a repository."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate import secrets
from greengate.model import Edit, Files, Finding, Severity
from greengate.repo.diff import LINE_BY_LINE_LIMIT
from greengate.review.diff import Diff, FileDiff, finding, read
from greengate.review.languages import is_test, name_of
from greengate.review.pieces import pieces
from greengate.review.source import Source
from greengate.values import frozen, replace

REMEDY = "Remove it, and rotate it if it was ever pushed."
_MADE_UP = (
    r"(?i)(?:^|/)(?:mocks?|cassettes|locales?|i18n)/"
    r"|(?:[._-](?:example|sample|template|dist|snap)|lock)(?:\.\w+)?$"
)
_TEMPLATE = (
    r"(?i)example|sample|template|tmpl|tpl|dist|default|schema|vault|enc|gpg|\.(?:[cm]?[jt]s|py|sh|md|j2)$"
)
#: Frameworks have teams commit the files of the other environments, such as `.env.test`.
_PRIVATE = r"\.env(?:\.(?:.*local|prod|production|staging|secrets?))?"
_SETTING = r"(?m)^[ \t]*+(?:export )?(\w++) ?= ?[\"']?([^\s\"']*+)"
_PUBLIC = ("VITE_", "NEXT_PUBLIC_", "REACT_APP_", "EXPO_PUBLIC_", "PUBLIC_", "DOTENV_PUBLIC_KEY")
#: Firebase's settings for an app hold a Google API key that is meant to be shipped.
_SHIPPED_KEYS = ("google-services.json", "GoogleService-Info.plist", "firebase_options.dart")


@frozen
class Leak:
    """A secret in a file."""

    path: str
    line: int
    column: int | None
    secret: secrets.Secret
    value: str

    @property
    def finding(self) -> Finding:
        found = finding("secret", message_for(self.secret), self.path, self.line, self.column)
        return found if self.secret.is_certain else replace(found, severity=Severity.WARNING)


def message_for(secret: secrets.Secret) -> str:
    what = "A secret was added" if secret.is_certain else "What looks like a secret was added"
    return f"{what}: {secret.vendor}. {REMEDY}"


def added_secrets(diff: Diff) -> Iterator[Finding]:
    return (leak.finding for leak in added_leaks(diff))


def added_leaks(diff: Diff) -> list[Leak]:
    """Compared by value and not by line, so that a secret which the base had is never new."""
    change = diff.change
    own = set(diff.own)
    found = [
        leak
        for file in diff.files
        for leak in _of_side(change.candidate, file, file.new, guess=file in own and may_guess(file.path))
        if _is_stored(file.edit, leak.value) and not _is_shipped(leak)
    ]
    if not found:
        return []
    had = {leak.value for file in diff.files for leak in _of_side(change.base, file, file.old, guess=False)}
    # A guess depends on the name beside the value, which the change may have altered.
    return [
        leak
        for leak in found
        if leak.value not in had
        and (leak.secret.is_certain or not any(leak.value in file.old.text for file in diff.files))
    ]


def may_guess(path: str) -> bool:
    """Tests and templates are full of values that are made to look like secrets."""
    return not (is_test(path) or re.search(_MADE_UP, path))


def leaks_in(files: Files, path: str, *, guess: bool) -> Iterator[Leak]:
    """All the secrets of a file of any size."""
    if files.size(path) > LINE_BY_LINE_LIMIT:
        return _in_pieces(files, path)
    return _in_source(files, read(files, path), guess=guess)


def _of_side(files: Files, file: FileDiff, side: Source, *, guess: bool) -> Iterator[Leak]:
    return _in_pieces(files, side.path) if file.edit.is_large else _in_source(files, side, guess=guess)


def _in_source(files: Files, source: Source, *, guess: bool) -> Iterator[Leak]:
    text = source.text
    data = (files.read(source.path) or b"") if source.path and not text else b""
    if data and not re.search(rb"[\x01-\x08]", data):  # PowerShell's `>>` adds UTF-16 to a UTF-8 file.
        text = data.replace(b"\0", b"").decode(errors="replace")
    is_code = source.language not in (None, "yaml", "toml", "bash")
    return _placed(source.path, secrets.find(text, is_code=is_code, guess=guess), text)


def _in_pieces(files: Files, path: str) -> Iterator[Leak]:
    seen = set()
    for number, (line, text) in enumerate(pieces(files, path)):
        # What a piece's end cuts off stands whole in the next piece, and what starts one stood in the last.
        found = [each for each in secrets.find(text, guess=False) if each.start or not number]
        for leak in _placed(path, found, text, line):
            if (place := (leak.line, leak.value[:20])) not in seen:
                seen.add(place)
                yield replace(leak, column=None)


def _placed(path: str, found: list[secrets.Secret], text: str, line: int = 1) -> Iterator[Leak]:
    line_start, counted = 0, 0
    for secret in found:
        line += text.count("\n", counted, secret.start)
        line_start = text.rfind("\n", counted, secret.start) + 1 or line_start
        counted = secret.start
        yield Leak(path, line, secret.start - line_start + 1, secret, secret.value_in(text))


def _is_stored(edit: Edit, value: str) -> bool:
    """What a filter encrypts or strips does not reach the repository."""
    return edit.stored is None or value[:40].encode(errors="replace") in edit.stored


def _is_shipped(leak: Leak) -> bool:
    return name_of(leak.path) in _SHIPPED_KEYS and leak.secret.vendor == "Google API key"


def is_env_file(name: str) -> bool:
    is_named = name in (".env", ".envrc") or name.startswith(".env.") or name.endswith(".env")
    return is_named and not re.search(_TEMPLATE, name)


def env_files(diff: Diff) -> Iterator[Finding]:
    for file in diff.own:
        name = name_of(file.path)
        arrived = file.edit.new and name_of(file.edit.old or "") != name
        in_a_test = is_test(file.path.removesuffix(name))
        encrypted = file.edit.stored is not None and not re.search(
            rb"(?m)^(?:export )?\w+ ?=[^=\n]", file.edit.stored
        )
        if (
            arrived
            and is_env_file(name)
            and not encrypted
            and not in_a_test
            and _is_private(name, file.new.text)
        ):
            message = (
                f"git does not ignore `{name}`, and such files usually contain secrets. Add it to .gitignore and "
                "unstage it; commit a `.env.example` instead."
            )
            yield finding("env-file", message, file.path, 1)


def _is_private(name: str, text: str) -> bool:
    settings = re.findall(_SETTING, text)
    plain = [
        (key, value)
        for key, value in settings
        if not key.startswith(_PUBLIC) and not value.startswith("encrypted:")
    ]
    if re.fullmatch(_PRIVATE, name):
        return bool(plain) or not settings or name.endswith("local")
    values = [value for key, value in plain if value and re.search(r"SECRET|PASSW|TOKEN|_KEY$", key)]
    if not name.startswith(
        ".env."
    ):  # Projects commit `.envrc` and `docker.env` with settings for development.
        is_live = re.search(r"prod|staging|secret", name)
        return any(secrets.is_random(value) or (is_live and value[0] not in "$<{") for value in values)
    return bool(values) and not name.endswith((".test", ".testing", ".ci"))
