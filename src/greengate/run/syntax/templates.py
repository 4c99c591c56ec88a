"""Masking a template's tags, so that what is around them can be parsed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count, product

#: Go, Jinja, Liquid, Handlebars, ERB and Terraform. `${{ … }}` is a workflow's expression, and `{{"a": 1}}` a slip.
_TAGS = (
    r"\{\{\{[^{}\n]{1,200}\}\}\}|\{\{-? ?/\*(?s:.){0,2000}?\*/ ?-?\}\}"
    r"|(?<!\$)\{\{(?!\{)(?!\s*+(?:\"[^\"\n]*+\"|'[^'\n]*+'|\w++)\s*+:[^=])(?:(?!\{\{)(?s:.)){1,2000}?\}\}"
    r"|\{%(?s:.){1,2000}?%\}|\{#[\s-](?s:.){0,2000}?#\}|<%(?s:.){1,2000}?%>"
    r"|%\{~? *+(?:if|for|else|endif|endfor)\b[^}]{0,500}\}"
)
#: Terraform, envsubst, Maven and CMake.
_VARIABLES = r"|\$\{(?!\{)[^}\n]{1,200}\}|(?<![\w@])@[A-Za-z][\w.-]{0,100}@"
#: Tags that write nothing where they stand.
_STATEMENT = (
    r"<%(?![=-])|<%-\s*+(?:if|unless|els(?:e|if)|end|for|.*\bdo)\b"
    r"|\{[%#]|%\{|\{\{[-~]?\s*+(?:[#/^!]|(?:if|else|end|range|with|define|block)\b|\$\w++\s*+:?=)"
    r"|\{\{(?s:.)*\bnindent\b"
)
_OPENS = r"\W++(?:if|unless|for|each|range|with|define|block)\b|<%.*\bdo\b"
_ELSE = r"\W++(?:else|elif|elsif)\b"
_CLOSES = r"\W++end(?:if|unless|for|with|block)?\b|\{\{~?/\w"
#: Characters. A larger file is masked in one way only.
_ALL_WAYS_UP_TO = 256 * 1024


def masked(text: str, *, is_data: bool) -> Iterator[str]:
    """The ways in which the template might read once filled in, line for line. None if it has no tags."""
    tags = list(re.finditer(_TAGS + _VARIABLES * is_data, text))
    ways = product((False, True), (False, True), ("", "x") if is_data else ("x", ""))
    seen = set()
    for one_branch, fill_lines, prefix in ways if tags else ():
        way = _masked(text, tags, prefix, one_branch=one_branch, fill_lines=fill_lines)
        if way not in seen:
            seen.add(way)
            yield way
        if len(text) > _ALL_WAYS_UP_TO:
            return


def _masked(text: str, tags: list[re.Match[str]], prefix: str, *, one_branch: bool, fill_lines: bool) -> str:
    """Each value becomes a number after `prefix`; one alone on its line only with `fill_lines`.

    `one_branch` leaves out what follows each `else`.
    """
    parts: list[str] = []
    at, numbers = 0, count(1)
    # For each open block, whether its `else` has been passed.
    in_else: list[bool] = []
    for tag in tags:
        before, is_hidden = text[at : tag.start()], one_branch and any(in_else)
        if text.endswith(("-}}", "-%}"), 0, at) and not "".join(parts[-3:]).rpartition("\n")[2].strip():
            before = before.lstrip(" ")
        parts.append("\n" * before.count("\n") if is_hidden else before)
        at = tag.end()
        if re.match(_STATEMENT, tag[0]):
            if re.match(_OPENS, tag[0]):
                in_else.append(False)
            elif in_else and re.match(_ELSE, tag[0]):
                in_else[-1] = True
            elif in_else and re.match(_CLOSES, tag[0]):
                in_else.pop()
        elif not is_hidden and (fill_lines or not _is_alone(text, tag)):
            parts.append(f"{prefix}{next(numbers)}")
        parts.append("\n" * tag[0].count("\n"))
    return "".join(parts) + text[at:]


def _is_alone(text: str, tag: re.Match[str]) -> bool:
    """Whether only other tags share its line."""
    before = text[max(tag.start() - 200, 0) : tag.start()].rpartition("\n")[2].strip()
    after = text[tag.end() : tag.end() + 200].partition("\n")[0].strip()
    openers = ("{{", "{%", "<%")
    return all(
        not side or (side.startswith(openers) and side.endswith(("}", ">"))) for side in (before, after)
    )
