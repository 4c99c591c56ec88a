"""What a secret looks like, and its redaction.

Only shapes that a vendor fixes are known: a guess from entropy would block on hashes and ids.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

MASK = "[redacted]"

Span = tuple[int, int]


class Secret(NamedTuple):
    """`text[start:end]` is a secret. `parts` are the spans that hold its value: a key has one a line."""

    start: int
    end: int
    #: What it is, such as `GitHub token`.
    vendor: str
    parts: tuple[Span, ...]


_WORD = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/]"
#: Label, literal prefix, and the pattern of the rest. A pattern that opens with a literal is searched
#: quickly, and each is bounded or cannot fail once it is long enough, so that a search is linear.
_TOKENS = (
    ("AWS access key", "AKIA", "[A-Z0-9]{16}"),
    ("AWS access key", "ASIA", "[A-Z2-7]{16}"),
    ("GitHub token", "gh", f"[pousr]_{_WORD}{{36,}}+"),
    ("GitHub token", "github_pat_", f"{_WORD}{{22}}_{_WORD}{{50,}}+"),
    ("GitLab token", "gl", rf"(?:pat|dt|rt|ptt|cbt|oas|agent)-{_URLSAFE}{{20,}}+(?:\.[0-9a-z]++){{0,2}}"),
    ("Anthropic key", "sk-ant-", rf"[a-z]{{3,5}}\d\d-{_URLSAFE}{{40,}}+"),
    ("OpenAI key", "sk-", f"(?:(?:proj|svcacct|admin)-{_URLSAFE}{{40,}}+|{_WORD}{{48}})"),
    ("Slack token", "xox", rf"[abeprs]-(?:\d{{1,16}}-){{1,4}}{_WORD}{{20,}}+"),
    ("Slack token", "xapp-", rf"\d-[A-Z0-9]{{8,16}}-\d{{8,16}}-{_WORD}{{32,}}+"),
    ("Slack webhook", "hooks.slack.com/services/", f"T[A-Z0-9]{{6,14}}/B[A-Z0-9]{{6,14}}/{_WORD}{{23,}}+"),
    ("Stripe key", "sk_live_", f"{_WORD}{{20,}}+"),
    ("Stripe key", "rk_live_", f"{_WORD}{{20,}}+"),
    ("Google API key", "AIza", f"{_URLSAFE}{{35}}"),
    ("Google client secret", "GOCSPX-", f"{_URLSAFE}{{28}}"),
    ("npm token", "npm_", f"{_WORD}{{36}}"),
    ("PyPI token", "pypi-AgE", f"{_URLSAFE}{{50,}}+"),
    ("Hugging Face token", "hf_", f"{_WORD}{{34,40}}"),
)
_SHORTEST = 20
# An escape such as `\n`, `%20` or a colour may end in a letter or digit right before a token.
_CONTINUES_A_WORD = r"(?<!\\)(?<!%[0-9A-F])(?<![\[;]\d)(?<![\[;]\d\d)(?<!\x1b\[)[A-Za-z0-9]"
_AWS_SECRET = rf"(?i:[_ .-]?(?:access[_ .-]?)?key)\W{{1,24}}?(?:str\W{{1,8}}?)?({_BASE64}{{40}})(?![\w+/=])"
_KEY_OPENS = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE = rf"-----(?:END|BEGIN)|(?<!\\)((?:{_BASE64}|\\/){{40,}}+={{0,2}})"
_KEY_TAIL = rf"(?m)(?<!\\)(?:{_BASE64}{{4,}}+={{0,2}}|{_BASE64}{{2,3}}=+)(?=\\+[rn]|[\"'`]|\s*$)"
#: How far apart a key's lines may stand: room for its headers, for quotes, or for a tool's margin.
_KEY_GAP = 240
_PLACEHOLDER = (
    r"(?i)example|sample|placeholder|redacted|changeme|dummy|x{6}|0{12}"
    r"|(?:your|fake|test|my)[_-]?(?:api|key|token|secret)|not[_-]?a?[_-]?real"
)
#: This many of a secret's characters in a row are a piece of it.
_PIECE = 8


def find(text: str) -> list[Secret]:
    """The secrets in a text, in order. Placeholders and the vendors' example keys are none."""
    return [secret for secret in _shaped(text) if _is_plausible(secret, text)]


def redact(text: str) -> str:
    """The text with everything shaped like a secret masked. It keeps its number of lines."""
    return _masked(text, (part for secret in _shaped(text) for part in secret.parts))


def redact_known(text: str, source: str) -> str:
    """Redact a quotation from the file `source`, where only a piece of one of its secrets may show."""
    text, pieces = redact(text), _pieces(source)
    if not pieces:
        return text

    # A log repeats its words, so each is looked at once.
    @cache
    def without_pieces(word: str) -> str:
        starts = (at for at in range(len(word) - _PIECE + 1) if word[at : at + _PIECE] in pieces)
        return _masked(word, ((at, at + _PIECE) for at in starts))

    return re.sub(rf"[\w+/=\\-]{{{_PIECE},}}+", lambda word: without_pieces(word[0]), text)


@lru_cache(maxsize=8)
def _pieces(source: str) -> frozenset[str]:
    return frozenset(
        source[at : at + _PIECE]
        for secret in _shaped(source)
        for start, end in secret.parts
        for at in range(start, end - _PIECE + 1)
    )


def _shaped(text: str) -> list[Secret]:
    if len(text) < _SHORTEST:
        return []
    return sorted([*_tokens(text), *_aws_secret_keys(text), *_private_keys(text)])


def _tokens(text: str) -> Iterator[Secret]:
    for vendor, prefix, rest in _TOKENS:
        if prefix in text:
            opening = re.escape(prefix)
            for match in re.finditer(f"{opening}(?<!{_CONTINUES_A_WORD}{opening}){rest}(?!{_WORD})", text):
                yield Secret(*match.span(), vendor, (match.span(),))


def _aws_secret_keys(text: str) -> Iterator[Secret]:
    """These have no prefix, so only the name beside one tells it from a hash."""
    for name in ("ecret", "ECRET"):
        if name in text:
            for match in re.finditer(name + _AWS_SECRET, text):
                if re.search("(?i)aws|access", text[max(match.start() - 24, 0) : match.start(1)]):
                    yield Secret(*match.span(1), "AWS secret key", (match.span(1),))


def _private_keys(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" not in text:
        return
    key_line = re.compile(_KEY_LINE)
    for opening in re.finditer(_KEY_OPENS, text):
        parts: list[Span] = []
        end = opening.end()
        while (line := key_line.search(text, end)) and line.start() - end <= _KEY_GAP:
            if not line[1]:
                if parts and line[0].endswith("END"):
                    parts += (tail.span() for tail in re.compile(_KEY_TAIL).finditer(text, end, line.start()))
                break
            parts.append(line.span())
            end = line.end()
        if parts:
            yield Secret(opening.start(), parts[-1][1], "private key", tuple(parts))


def _is_plausible(secret: Secret, text: str) -> bool:
    value = "".join(text[start:end] for start, end in secret.parts)
    if secret.vendor == "private key":
        # The shortest real key, Ed25519, fills one line; a sample is cut off with dots.
        cut_off = len(secret.parts) == 1 and text.startswith(("...", "\u2026"), secret.end)
        return len(value) >= 60 and len(set(value)) > 16 and not cut_off
    if re.search(_PLACEHOLDER, value):
        return False
    body = value[-32:] if len(value) >= 36 else value[4:]
    # Random text has both cases (or capitals and digits), and does not count or repeat itself.
    classes = sum(any(map(test, body)) for test in (str.isupper, str.islower, str.isdigit))
    steps = (ord(after) - ord(before) in (0, 1) for before, after in pairwise(body))
    counted = sum(run for regular, group in groupby(steps) if regular and (run := len(list(group))) >= 3)
    return (classes > 1 or value.isupper()) and len(set(body)) > 6 and counted < len(body) * 0.6


def _masked(text: str, spans: Iterable[Span]) -> str:
    kept: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not kept:
            kept += (text[done:start], MASK)
        done = max(done, end)
    return "".join([*kept, text[done:]]) if kept else text
