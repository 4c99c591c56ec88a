"""Putting file names where a line for the shell has `{files}`, so that no name is run as code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from greengate import system
from greengate.errors import GreengateError
from greengate.text import one_line

PLACEHOLDER = "{files}"
_HARMLESS_NAME = r"[\w@%+=:,./-]+"
#: These hand their words to a shell or to another reader of quotes, or quote in ways that we do not follow.
_READS_AGAIN = (
    r"(?:^|[\s;&|(/])(?:eval|xargs|ssh|su|watch|parallel|trap|cmd|pwsh|powershell)\s"
    r"|\|\s*\S*sh\b|\s-\w*c\s+\{files\}|`|<<|\$'|\$\(\(|\bcase\s"
)


def filled(line: str, names: Sequence[str]) -> str:
    """`"{files}"` means the same as `{files}`. Where quoting cannot protect a name, only harmless ones may go."""
    line = re.sub(r"""(?<!\S)(["'])\{files\}\1(?![^\s;&|)<>])""", _without_quotes, line)
    if all(_are_whole_words(line)) and not re.search(_READS_AGAIN, line):
        return line.replace(PLACEHOLDER, system.quote(names))
    if name := next((name for name in names if not re.fullmatch(_HARMLESS_NAME, name)), None):
        raise GreengateError(
            f"The file name `{one_line(name)}` could be run as shell code by `{one_line(line)}`.",
            "Write {files} as a word of its own, outside quotes, `eval` and `xargs`. "
            "For a second shell, write: sh -c 'COMMAND \"$@\"' sh {files}",
        )
    return line.replace(PLACEHOLDER, " ".join(names))


def _without_quotes(match: re.Match[str]) -> str:
    before = match.string[: match.start()]
    return PLACEHOLDER if list(_are_whole_words(before + PLACEHOLDER))[-1] else match[0]


def _are_whole_words(line: str) -> Iterator[bool]:
    """For each placeholder: whether it starts a word, outside quotes and comments."""
    opened: list[str] = []
    for token in re.finditer(r"""(?s)\\(?!\{files\}).|\{files\}|\$\(|(?<!\S)#|[()"'\n]""", line):
        text, inside = token[0], opened[-1] if opened else "("
        if text == PLACEHOLDER:
            yield inside == "(" and re.search(r"(?:^|(?<!\\)\s)\Z", line[: token.start()]) is not None
        elif text == {"(": ")", "#": "\n"}.get(inside, inside) or (inside == "'" and text == "\\'"):
            del opened[-1:]
        elif text == "$(" and inside in '("':
            opened.append("(")
        elif inside == "(" and text in ("(", '"', "'", "#"):
            opened.append(text)
