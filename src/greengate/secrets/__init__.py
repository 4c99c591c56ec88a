"""Finding secrets in a text, and masking them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from greengate.secrets import fixed, generic
from greengate.secrets.secret import Secret, Span, is_random

__all__ = ["MASK", "Known", "Secret", "find", "in_variables", "is_random", "redact"]

MASK = "[redacted]"
_SHORTEST = 14
#: This many of a secret's characters in a row are a piece of it; beside an ellipsis, half as many are.
_PIECE = 8
#: Few people choose a password of this length.
_LONG = 20
_SECRET_WORDS = frozenset(
    (
        "TOKEN",
        "SECRET",
        "PASSWORD",
        "PASSWD",
        "PASS",
        "PASSPHRASE",
        "KEY",
        "APIKEY",
        "CREDENTIALS",
        "AUTH",
        "PAT",
    )
)
#: With one of these last, a variable tells of a secret and holds none.
_OTHER_WORDS = frozenset(
    ("FILE", "PATH", "DIR", "SOCK", "URL", "URI", "ID", "NAME", "USER", "USERNAME", "TYPE", "METHOD", "HOST")
)
_USUAL_VALUES = ("password", "postgres", "changeme", "disabled", "required", "optional")


def find(text: str, *, is_code: bool = False, guess: bool = True) -> list[Secret]:
    """The secrets in a text, in order. Placeholders and the vendors' example keys are none."""
    if len(text) < _SHORTEST:
        return []
    guessed = generic.found_in(text, is_code=is_code, to_mask=False) if guess else ()
    found: list[Secret] = []
    for secret in sorted(
        [*fixed.found_in(text), *guessed], key=lambda each: (each.start, not each.is_certain)
    ):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
        elif secret.is_certain and not found[-1].is_certain:
            found[-1] = secret
    return [secret for secret in found if not secret.is_certain or fixed.is_real(secret, text)]


def redact(text: str, known: Known | None = None) -> str:
    """The text with its secrets masked, and those of the environment. It keeps its number of lines."""
    if len(text) >= _SHORTEST:
        found = (*fixed.found_in(text), *generic.found_in(text, is_code=False, to_mask=True))
        text = _masked(
            text, [*(part for secret in found for part in secret.parts), *fixed.shortened_in(text)]
        )
    return (known or _of_environment()).masked(text)


def in_variables(variables: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The values of the variables that are named like secrets, and the passwords in the others' URLs."""
    for name, value in variables:
        words = name.upper().split("_")
        is_secret = not _SECRET_WORDS.isdisjoint(words) or words[-1].endswith(("PASSWORD", "TOKEN", "SECRET"))
        if "://" in value:
            yield from (secret.value_in(value) for secret in find(value))
        elif is_secret and words[-1] not in _OTHER_WORDS and not name.startswith("GIT_CONFIG_KEY"):
            lines = (line.strip() for line in value.split("\n") if not line.startswith("-----"))
            yield from (
                line
                for line in lines
                if len(line) >= _PIECE and line.lower() not in _USUAL_VALUES and not os.path.exists(line)
            )


class Known:
    """Values that are secrets whatever their shape. Tools cut lines short, so their pieces are masked too."""

    def __init__(self, values: Iterable[str]) -> None:
        self._values = sorted(set(values), key=len, reverse=True)

    @cached_property
    def _random(self) -> frozenset[str]:
        """A piece of a chosen password may be an ordinary word."""
        return frozenset(each for each in self._values if len(each) >= _LONG or is_random(each))

    @cached_property
    def _pieces(self) -> frozenset[str]:
        return frozenset(
            each[at : at + _PIECE] for each in self._random for at in range(len(each) - _PIECE + 1)
        )

    def masked(self, text: str) -> str:
        if not (self._values and text):
            return text
        for value in self._values:
            if value not in self._random or not re.fullmatch(r"[\w+/=\\-]+", value):
                text = text.replace(value, MASK)
        if "..." in text or "\u2026" in text:
            text = re.sub(r"(?<![\w+/=-])([\w+/=-]*+)(\.\.\.|\u2026)([\w+/=-]*+)", self._without_ends, text)

        @cache  # A log repeats its words.
        def without_pieces(word: str) -> str:
            starts = (at for at in range(len(word) - _PIECE + 1) if word[at : at + _PIECE] in self._pieces)
            return _masked(word, ((at, at + _PIECE) for at in starts))

        long_words = rf"[\w+/=\\-]{{{_PIECE},}}+"
        return re.sub(long_words, lambda word: without_pieces(word[0]), text) if self._pieces else text

    def _without_ends(self, match: re.Match[str]) -> str:
        head, dots, tail = match.groups()
        is_head = len(head) >= _PIECE // 2 and any(each.startswith(head) for each in self._values)
        is_tail = len(tail) >= _PIECE // 2 and any(each.endswith(tail) for each in self._values)
        return f"{MASK if is_head else head}{dots}{MASK if is_tail else tail}"


@cache
def _of_environment() -> Known:
    return Known(in_variables(os.environ.items()))


def _masked(text: str, spans: Iterable[Span]) -> str:
    kept: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not kept:
            kept += (text[done:start], MASK)
        done = max(done, end)
    return "".join([*kept, text[done:]]) if kept else text
