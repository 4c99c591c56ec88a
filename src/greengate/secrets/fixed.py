"""Secrets of a shape that their vendor fixes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.secrets.secret import Secret, Span, is_generated, is_random

_HEX = "[0-9a-f]"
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
    ("SendGrid key", "SG.", rf"{_URLSAFE}{{22}}\.{_URLSAFE}{{43}}"),
    ("Twilio key", "SK", f"{_HEX}{{32}}"),
    ("Discord webhook", "discord.com/api/webhooks/", rf"\d{{17,20}}/{_URLSAFE}{{60,}}+"),
    ("Discord webhook", "discordapp.com/api/webhooks/", rf"\d{{17,20}}/{_URLSAFE}{{60,}}+"),
    ("DigitalOcean token", "dop_v1_", f"{_HEX}{{64}}"),
    ("DigitalOcean token", "doo_v1_", f"{_HEX}{{64}}"),
    ("DigitalOcean token", "dor_v1_", f"{_HEX}{{64}}"),
    ("Vault token", "hvs.", f"{_URLSAFE}{{24,}}+"),
    ("Vault token", "hvb.", f"{_URLSAFE}{{90,}}+"),
    ("Docker Hub token", "dckr_", f"[po]at_{_URLSAFE}{{27,}}+"),
    ("Groq key", "gsk_", f"{_WORD}{{48,56}}"),
    ("OpenRouter key", "sk-or-v1-", f"{_HEX}{{64}}"),
    ("xAI key", "xai-", f"{_WORD}{{80}}"),
    ("Shopify token", "shp", "(?:at|ca|pa|ss)_[0-9a-fA-F]{32}"),
    ("Databricks token", "dapi", rf"{_HEX}{{32}}(?:-\d)?"),
    ("Stripe webhook secret", "whsec_", f"{_WORD}{{32,}}+"),
    ("Google access token", "ya29.", f"{_URLSAFE}{{60,}}+"),
    ("RubyGems key", "rubygems_", f"{_HEX}{{48}}"),
    ("Sentry token", "sntryu_", f"{_HEX}{{64}}"),
    ("Grafana token", "glsa_", f"{_WORD}{{32}}_{_HEX}{{8}}"),
    ("Linear key", "lin_api_", f"{_WORD}{{40}}"),
    ("Atlassian token", "ATATT3", "[A-Za-z0-9_=-]{150,}+"),
    ("age key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
)
#: Those with no prefix: a label, a literal that the text must hold, and a pattern whose group is the value.
_OTHERS = (
    ("Azure key", "AccountKey=", rf"AccountKey=({_BASE64}{{86}}==)"),
    ("Azure key", "SharedAccessKey=", rf"SharedAccessKey=({_BASE64}{{43}}=)"),
    ("Azure client secret", "Q~", r"(?<![\w~.-])([\w~.]{3}\dQ~[\w~.-]{31,34})(?![\w~.-])"),
    ("Telegram token", ":AA", rf"(?<!\d)(\d{{8,10}}:AA{_URLSAFE}{{33}})(?!{_URLSAFE})"),
)
#: How the keys of Azure's storage and Cosmos DB emulators start. Their documentation publishes them.
_PUBLISHED = ("Eby8vdM02xNOcqFl", "C2y6yDjf5/R+ob0N")
_PUTTY_KEY = rf"Private-Lines: \d+\s+((?:{_BASE64}{{4,}}+=*\r?\n)++)"
# An escape such as `\n`, `%20` or a colour may end in a letter or digit right before a token.
_CONTINUES_A_WORD = r"(?<!\\)(?<!%[0-9A-F])(?<![\[;]\d)(?<![\[;]\d\d)(?<!\x1b\[)[A-Za-z0-9]"
_AWS_SECRET = rf"(?i:[_ .-]?(?:access[_ .-]?)?key)\W{{1,24}}?(?:str\W{{1,8}}?)?({_BASE64}{{40}})(?![\w+/=])"
_KEY_OPENS = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE = rf"-----(?:END|BEGIN)|(?<!\\)((?:{_BASE64}|\\/){{40,}}+={{0,2}})"
_KEY_TAIL = rf"(?m)(?<!\\)(?:{_BASE64}{{4,}}+={{0,2}}|{_BASE64}{{2,3}}=+)(?=\\+[rn]|[\"'`]|\s*$)"
#: How far apart a key's lines may stand: room for its headers, for quotes, or for a tool's margin.
_KEY_GAP = 240


def found_in(text: str) -> Iterator[Secret]:
    """All that has such a shape, placeholders too."""
    yield from _tokens(text)
    for vendor, literal, pattern in _OTHERS:
        for match in re.finditer(pattern, text) if literal in text else ():
            yield Secret(*match.span(1), vendor, (match.span(1),))
    yield from _discord_tokens(text)
    yield from _aws_secret_keys(text)
    yield from _private_keys(text)
    for match in re.finditer(_PUTTY_KEY, text) if "PuTTY-User-Key-File" in text else ():
        lines = tuple(line.span() for line in re.compile(r"\S+").finditer(text, *match.span(1)))
        yield Secret(match.start(), lines[-1][1], "PuTTY key", lines)


def shortened_in(text: str) -> Iterator[Span]:
    """The two ends of a token that a tool has printed with dots for its middle."""
    if "..." in text or "\u2026" in text:
        prefixes = "|".join(re.escape(prefix) for _, prefix, _ in _TOKENS if len(prefix) > 3)
        pattern = (
            rf"(?<![\w-])((?:gh[pousr]_|glpat-|sk-proj-|{prefixes})[\w-]{{4,}}+)(?:\.\.\.|\u2026)([\w-]*+)"
        )
        for match in re.finditer(pattern, text):
            if re.search(r"[A-Z\d]", match[1][4:]):
                yield from (match.span(end) for end in (1, 2) if match[end])


def _tokens(text: str) -> Iterator[Secret]:
    for vendor, prefix, rest in _TOKENS:
        if prefix in text:
            opening = re.escape(prefix)
            for match in re.finditer(f"{opening}(?<!{_CONTINUES_A_WORD}{opening}){rest}(?!{_WORD})", text):
                yield Secret(*match.span(), vendor, (match.span(),))


def _discord_tokens(text: str) -> Iterator[Secret]:
    """Three parts, as a long name in Java or C# has. So they must look random."""
    for tail in re.finditer(rf"\.{_URLSAFE}{{6}}\.{_URLSAFE}{{27,38}}(?![\w-])", text):
        start = max(tail.start() - 27, 0)
        head = re.search(rf"(?<!{_WORD})[MNO]{_WORD}{{23,25}}\Z", text[start : tail.start()])
        if head and is_random(head[0] + tail[0]):
            yield Secret(
                start + head.start(), tail.end(), "Discord token", ((start + head.start(), tail.end()),)
            )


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


def is_real(secret: Secret, text: str) -> bool:
    value = secret.value_in(text)
    if secret.vendor == "private key":
        # The shortest real key, Ed25519, fills one line; a sample is cut off with dots.
        cut_off = len(secret.parts) == 1 and text.startswith(("...", "\u2026"), secret.end)
        return len(value) >= 60 and len(set(value)) > 16 and not cut_off
    return is_generated(value) and not value.startswith(_PUBLISHED)
