"""A secret's place in a text, and how to tell a real value from a made-up one."""

from __future__ import annotations

import re
from itertools import groupby, pairwise
from typing import NamedTuple

Span = tuple[int, int]

_PLACEHOLDER = (
    r"(?i)example|sample|placeholder|redacted|changeme|dummy|x{6}|0{12}"
    r"|(?:your|fake|test|my)[_-]?(?:api|key|token|secret)|not[_-]?a?[_-]?real"
)
#: Letters that follow each other in random text, and seldom in a word.
_UNSPOKEN = r"(?i)[^aeiouy]{5}|q[^ul]|[jv][^aeiouy]|[^aeiou][xj]"


class Secret(NamedTuple):
    """`text[start:end]` is a secret. `parts` are the spans that hold its value: a key has one a line."""

    start: int
    end: int
    #: What it is, such as `GitHub token`.
    vendor: str
    parts: tuple[Span, ...]
    #: False where only its name or its position suggests that it is one.
    is_certain: bool = True

    def value_in(self, text: str) -> str:
        return "".join(text[start:end] for start, end in self.parts)


def is_generated(value: str) -> bool:
    """Generated text has two kinds of character, and does not count, repeat itself or call itself an example."""
    if re.search(_PLACEHOLDER, value):
        return False
    body = value[-32:] if len(value) >= 36 else value[4:] if len(value) >= 20 else value
    classes = sum(any(map(test, body)) for test in (str.isupper, str.islower, str.isdigit))
    steps = (ord(after) - ord(before) in (0, 1) for before, after in pairwise(body))
    counted = sum(run for regular, group in groupby(steps) if regular and (run := len(list(group))) >= 3)
    return (classes > 1 or value.isupper()) and len(set(body)) > 6 and counted < len(body) * 0.6


def is_random(value: str) -> bool:
    """Unlike a name or a phrase, it is not mostly made of words."""
    words = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])", value)
    spoken = (word for word in words if re.search("(?i)[aeiouy]", word) and not re.search(_UNSPOKEN, word))
    is_hex = re.fullmatch(r"[0-9a-f-]+|[0-9A-F-]+", value)
    in_words = 0 if is_hex else sum(map(len, spoken))
    return len(value) >= 16 and in_words < len(value) * 0.6 and is_generated(value)
