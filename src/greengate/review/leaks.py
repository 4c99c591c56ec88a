"""`secret` and `env-file`: what must stay out of a repository."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate import secrets
from greengate.model import Edit, Finding
from greengate.review.diff import Diff, finding
from greengate.review.languages import is_test, name_of

_TEMPLATE = (
    r"(?i)example|sample|template|tmpl|tpl|dist|default|schema|vault|enc|gpg|\.(?:[cm]?[jt]s|py|sh|md|j2)$"
)
#: Frameworks have teams commit the files of the other environments, such as `.env.test`.
_PRIVATE = r"\.env(?:\.(?:.*local|prod|production|staging|secrets?))?"
_SETTING = r"(?m)^[ \t]*+(?:export )?(\w++) ?= ?[\"']?([^\s\"']*+)"
_PUBLIC = ("VITE_", "NEXT_PUBLIC_", "REACT_APP_", "EXPO_PUBLIC_", "PUBLIC_", "DOTENV_PUBLIC_KEY")
#: Firebase's settings for an app hold a Google API key that is meant to be shipped.
_SHIPPED_KEYS = ("google-services.json", "GoogleService-Info.plist", "firebase_options.dart")


def added_secrets(diff: Diff) -> Iterator[Finding]:
    """Compared by value and not by line, so that a secret which the base had is never new."""
    found = {file: each for file in diff.files if (each := secrets.find(file.new.text))}
    if not found:
        return
    had = {_value(secret, file.old.text) for file in diff.files for secret in secrets.find(file.old.text)}
    for file, in_file in found.items():
        for secret, line, column in _placed(in_file, file.new.text):
            shipped = secret.vendor == "Google API key" and name_of(file.path) in _SHIPPED_KEYS
            value = _value(secret, file.new.text)
            if (
                not shipped
                and value not in had
                and _is_stored(file.edit, file.new.text[slice(*secret.parts[0])])
            ):
                message = (
                    f"A secret was added: {secret.vendor}. Remove it, and revoke it if it was ever pushed."
                )
                yield finding("secret", message, file.path, line, column)


def _is_stored(edit: Edit, text: str) -> bool:
    """What a filter encrypts or strips does not reach the repository."""
    return edit.stored is None or text.partition("\n")[0].encode(errors="replace") in edit.stored


def _placed(found: list[secrets.Secret], text: str) -> Iterator[tuple[secrets.Secret, int, int]]:
    line, line_start, counted = 1, 0, 0
    for secret in found:
        line += text.count("\n", counted, secret.start)
        line_start = text.rfind("\n", counted, secret.start) + 1 or line_start
        counted = secret.start
        yield secret, line, secret.start - line_start + 1


def _value(secret: secrets.Secret, text: str) -> str:
    return "".join(text[start:end] for start, end in secret.parts)


def env_files(diff: Diff) -> Iterator[Finding]:
    for file in diff.own:
        name = name_of(file.path)
        arrived = file.edit.new and name_of(file.edit.old or "") != name
        is_env = name == ".env" or (name.startswith(".env.") and not re.search(_TEMPLATE, name))
        in_a_test = is_test(file.path.removesuffix(name))
        encrypted = file.edit.stored is not None and not re.search(
            rb"(?m)^(?:export )?\w+ ?=[^=\n]", file.edit.stored
        )
        if arrived and is_env and not encrypted and not in_a_test and _is_private(name, file.new.text):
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
    return not name.endswith((".test", ".testing", ".ci")) and any(
        re.search(r"SECRET|PASSW|TOKEN|_KEY$", key) and value for key, value in plain
    )
