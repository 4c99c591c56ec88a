"""Values that only their name or position shows to be secrets. These are guesses, so they never block."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.secrets.secret import Secret, Span, is_generated, is_random

# Each pattern is searched in a lower-case copy of the text, and opens with a literal, which makes that quick.
_URL = r"://([^\s:/@\"'<>]{0,200}):([^\s/@\"'<>]{3,200})@([\w.-]++)"
_LOCAL_HOST = r"localhost|127\.|0\.0\.0\.0|host$|hostname$|(?:.*\.)?(?:example|test|invalid)(?:\.\w+)?$"
#: What stands for a value that comes from elsewhere.
_REFERENCE = r"^[$%<\[{!@*#(/~.]|[$#%]\{|\{\{|\{\w*\}|\$\(|%\(|%s|\.\.\.|\*\*\*|://|^(?:encrypted|env|file|vault|arn):|^ENC[\[(]"
_USUAL_PASSWORD = (
    r"(?i)pass|pwd|secret|test|demo|admin|root|postgres|mysql|guest|change|replace|foo|token|1234"
)
_PASSWORD_NAMES = ("password", "passwd", "passphrase", "pwd", "_pass")
_KEY_NAMES = ("key", "token", "secret", "credential", "auth")
#: What may follow a name: an ending that leaves its meaning, a type, the sign that assigns, and the value.
_ASSIGNED = (
    r"(?:s|[_-]?(?:base|data|value|prod|production|live))?[\"']?\]?(?:: ?(?:&?str|string|final))?"
    r"[ \t]{0,40}(?::=|=>|[:=]|>|\" value=|\n[ \t]{0,40}value:)[ \t]{0,40}"
    r"(?:[br@]?(?:\"([^\s\"\\]{8,4000})\"|'([^\s'\\]{8,4000})'|\\\"([^\s\"\\]{8,4000})\\\")"
    r"|([^\s\"'`;,<&]{8,4000}+))"
)
#: Most keys are no secrets: those of caches, maps and sorting, and public ones.
_SECRET_KEY = (
    r"(?:api|access|secret|private|auth|app|application|client|master|admin|encryption|signing|service|"
    r"subscription|license|account|shared|storage|deploy|consumer|crypto|aes|hmac|jwt|session|tls)[_. -]?$"
)
_NOT_SECRET = (
    r"(?:public|publishable|csrf|xsrf|page|next|continuation|cancel|search|site|publickey)[_. -]?\w{0,8}$"
)
_FORMS = (
    ("bearer token", "bearer ", r"([\w.~+/-]{20,4000}+=*)"),
    ("password of a Basic header", "basic ", r"([a-z0-9+/]{16,400}+=*)(?![\w.-])"),
    ("JSON web token", "eyj", r"[\w-]{10,2000}+\.eyj[\w-]{10,8000}+\.[\w-]{20,2000}+"),
    ("password in a .netrc", "machine ", r"\S{1,200}\s{1,40}login \S{1,200}\s{1,40}password (\S{6,400}+)"),
    ("Docker credentials", ".dockerconfigjson", r"[\"']?: ?[\"']?([a-z0-9+/]{40,}+=*)"),
)
#: The payload of the token that documentation copies from jwt.io.
_SAMPLE_CLAIMS = "eyJzdWIiOiIxMjM0NTY3ODkw"


def found_in(text: str, *, is_code: bool, to_mask: bool) -> Iterator[Secret]:
    """In code, a value without quotes is an expression. `to_mask` adds weak and local passwords of URLs."""
    lower = text.encode("ascii", "replace").lower().decode()  # Unlike `str.lower`, this keeps every position.
    for match in re.finditer(_URL, lower) if "@" in lower and "://" in lower else ():
        password = text[slice(*match.span(2))]
        is_real = _is_password(password) and not re.match(_LOCAL_HOST, match[3])
        if is_real or (to_mask and match[1] != match[2] and not re.search(_REFERENCE, password)):
            yield _guess("password in a URL", match.span(2))
    for kind, opening, rest in _FORMS:
        for match in re.finditer(re.escape(opening) + rest, lower) if opening in lower else ():
            span = match.span(match.lastindex or 0)
            value = text[slice(*span)]
            is_real = _is_password(value) if opening == "machine " else is_random(value)
            if is_real and _SAMPLE_CLAIMS not in value and (opening != "basic " or _is_login(value)):
                yield _guess(kind, span)
    yield from _assigned(text, lower, is_code=is_code)
    if "kind: Secret" in text:
        yield from _in_kubernetes_secrets(text)


def _assigned(text: str, lower: str, *, is_code: bool) -> Iterator[Secret]:
    for name in (*_PASSWORD_NAMES, *_KEY_NAMES):
        at = 0
        while (start := lower.find(name, at)) >= 0:
            at = start + len(name)
            if lower[at : at + 1] in "(.,)" or not (match := re.compile(_ASSIGNED).match(lower, at)):
                continue
            before, span = lower[max(start - 24, 0) : start], match.span(match.lastindex or 0)
            value = text[slice(*span)]
            is_expression = match[4] and (
                is_code or re.match(r"[A-Za-z_][\w.:-]*[(\[]|\w+(\.\D\w*)+$", value)
            )
            if is_expression or re.search(_REFERENCE, value) or re.search(_NOT_SECRET, before):
                continue
            at = match.end()
            if name in _PASSWORD_NAMES:
                if _is_password(value):
                    yield _guess("password", span)
            elif name == "auth" and _is_login(value):
                yield _guess("registry password", span)
            elif (name != "key" or re.search(_SECRET_KEY, before)) and _is_key(value):
                yield _guess("key or token", span)


def _in_kubernetes_secrets(text: str) -> Iterator[Secret]:
    """Every value of a Secret's `data` is one, whatever its name."""
    for document in re.finditer(r"(?m)(?:^(?!---).*\n?)++", text):
        block = re.search(r"(?m)^(?:data|stringData):[ \t]*\n((?:[ \t]+.*\n?)++)", document[0])
        if block and re.search(r"(?m)^kind: Secret\s*$", document[0]):
            start, end = (document.start() + each for each in block.span(1))
            for entry in re.compile(r"(?m)^ +([\w.-]+): +[\"']?([^\s\"']{8,})").finditer(text, start, end):
                value = _from_base64(entry[2]) if block[0].startswith("data") else entry[2]
                if _is_password(value) and not re.search(r"(?i)user|host|name|crt|cert", entry[1]):
                    yield _guess("value of a Kubernetes Secret", entry.span(2))


def _guess(kind: str, span: Span) -> Secret:
    return Secret(*span, kind, (span,), is_certain=False)


def _is_key(value: str) -> bool:
    # `0x` opens an address on a blockchain, and the others a hash or a key that is meant to be shipped.
    return is_random(value) and value.isascii() and not re.match(r"0x\w{40}$|sha\d+[-:]|pk[_.]|phc_", value)


def _is_password(value: str) -> bool:
    """People choose passwords, so one need not be random. A word or a name alone is more often a label."""
    if re.search(_REFERENCE, value) or not value.isascii():
        return False
    is_mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
    is_chosen = len(value) >= 8 and is_mixed and not re.search(_USUAL_PASSWORD, value) and is_generated(value)
    return bool(is_chosen) or is_random(value)


def _is_login(value: str) -> bool:
    return _is_password(_from_base64(value).partition(":")[2])


def _from_base64(value: str) -> str:
    import binascii

    try:
        return binascii.a2b_base64(value, strict_mode=True).decode(errors="replace").strip()
    except ValueError:
        return ""
