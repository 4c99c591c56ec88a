"""A rule's header as people and editors write it, which is often not YAML: `globs: *.ts, *.tsx`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from greengate.values import frozen

_KEY = re.compile(r"""["']?([A-Za-z_][\w-]*+)["']?[ \t]*+:(.*)""")
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_NOTHING = ("", "~", "null")
_CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")


@frozen
class Header:
    """Each key's lines, read when they are asked for: a key that is of no use to us cannot be at fault."""

    lines: Mapping[str, list[str]]

    def text(self, key: str) -> str:
        first, *rest = self.lines.get(key.lower(), [""])
        value = " ".join(" ".join(rest if _opens_block(first) else [first, *rest]).split())
        quoted = re.match(_QUOTED, value)
        value = _unquoted(quoted[0]) if quoted and _uncommented(value) == quoted[0] else _uncommented(value)
        return "" if value in _NOTHING else value

    def flag(self, key: str) -> bool | None:
        word = self.text(key).lower()
        return word in ("true", "yes", "on") if word else None

    def globs(self, key: str) -> tuple[str, ...] | None:
        """A list, or a string with commas. None if it is absent or blank; ValueError if it is neither."""
        given = self.lines.get(key.lower(), [])
        lines = [line for each in given if (line := _uncommented(each.translate(_CURLY_QUOTES).strip()))]
        if lines and _opens_block(lines[0]):
            del lines[0]
        whole = "\n".join(lines).replace("\\\n", "").replace("\n", " ")
        if whole.lower() in _NOTHING:
            return None
        if re.fullmatch(r"\d+|true|false", whole, re.IGNORECASE):
            raise ValueError(f"`{key}` is `{whole}`, and must be a list of globs or a string")
        if whole[0] in "[\"'" and not all(re.fullmatch(_QUOTED, line) for line in lines):
            lines = [whole]  # One value, folded over the lines.
        try:
            return tuple(
                glob for line in lines for glob in _globs_in(re.sub(r"^[-*](\s+|$)(?=\S)|^-$", "", line))
            )
        except ValueError as error:
            raise ValueError(f"`{key}` {error}") from None


def split(text: str) -> tuple[Header, str]:
    """The header and the body. Raises ValueError for a header that is never closed."""
    lines = text.replace("\r", "\n").replace("\xa0", " ").lstrip("\ufeff \t\n").split("\n")
    first = next((line.strip() for line in lines[1:] if line.strip() and line.strip()[0] != "#"), "")
    if not _is_fence(lines[0]) or not (_KEY.fullmatch(first) or _is_fence(first)):
        return Header({}), text.strip()
    end = next((at for at, line in enumerate(lines) if at and _is_fence(line)), None)
    if end is None:
        raise ValueError("its frontmatter has no closing `---`")
    margin = next((len(line) - len(line.lstrip()) for line in lines[1:end] if line.strip() == first), 0)
    fields: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines[1:end]:
        if keyed := _KEY.fullmatch(line[margin:] if not line[:margin].strip() else line):
            current = fields[keyed[1].lower()] = [keyed[2].strip()]
        else:
            current.append(line)
    return Header(fields), "\n".join(lines[end + 1 :]).strip()


def _is_fence(line: str) -> bool:
    return bool(re.fullmatch(r"-{3,}+[ \t]*", line))


def _opens_block(value: str) -> bool:
    return bool(re.fullmatch(r"[|>][-+\d]{0,2}", value))


def _uncommented(line: str) -> str:
    for found in re.finditer(rf"(?<![^\s,\[])(?:{_QUOTED}|[\"'].*)|(?<!\S)#", line):
        if found[0] == "#":
            return line[: found.start()].rstrip()
    return line


def _unquoted(value: str) -> str:
    if value[0] == "'":
        return value[1:-1].replace("''", "'")
    if "\\" not in value:
        return value[1:-1]
    from greengate import yaml_reader

    try:
        return str(yaml_reader.load(value))
    except (ValueError, OverflowError):  # The backslash is the glob's own.
        return value[1:-1]


def _globs_in(value: str) -> Iterator[str]:
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    for item in _items(value):
        if re.fullmatch(_QUOTED, item):
            yield from _items(_unquoted(item), strict=False)
        elif item[0] in "\"'":
            raise ValueError(f"has a quotation mark out of place in `{item[:60]}`")
        elif re.search(r":(\s|$)", item):
            raise ValueError("is a mapping, and must be a list of globs or a string")
        else:
            yield item


def _items(value: str, *, strict: bool = True) -> list[str]:
    """Split at the commas that are outside quotes and brackets."""
    items, depth, start = [], 0, 0
    quoted = rf"(?<![^\s,])(?:{_QUOTED}|[\"'].*)|" if strict else ""
    for found in re.finditer(rf"{quoted}\\.|[][{{}}(),]", value):
        depth = max(0, depth + (found[0] in ("[", "{", "(")) - (found[0] in ("]", "}", ")")))
        if found[0] == "," and not depth:
            items.append(value[start : found.start()])
            start = found.end()
    if depth and strict:
        raise ValueError("has a bracket that is not closed")
    return [item.strip() for item in (*items, value[start:]) if item.strip()]
