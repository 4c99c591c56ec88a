"""Shell text, read into the simple commands that it may run. Both sides of a branch are read."""

from __future__ import annotations

import re
from collections.abc import Mapping

from greengate import globs
from greengate.values import field, frozen, mutable, replace

#: Stands in a word for what only running the script would tell.
UNKNOWN = "\0"
#: A word that stands for a list of the project's files, such as `$(git ls-files)`.
FILES = "\1"

_OPERATOR = r"&&|\|\||;;|\|&|\d?<<<|\d?<<-?|[\d&]?>[>&|]?|\d?<&?|[;&|()\n]"
_VARIABLE = r"\$(?:([A-Za-z_]\w*+|[\d@*#?!$])|\{(\w++|[@*])(?:(:?)[-=]([^{}$\n]*+))?\}|\{[^}\n]*+\}*)"
_ASSIGNMENT = r"([A-Za-z_]\w*+)=(.*)"
_KEYWORDS = frozenset({"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}"})
_MAX_DEPTH = 20
_MAX_VALUE = 10_000
_MAX_PATH = 500
_MAX_EXPORTS = 200


@frozen
class Command:
    words: tuple[str, ...]
    #: Holds UNKNOWN after a `cd` that cannot be followed.
    dir: str = "."
    env: Mapping[str, str] = field(default_factory=dict)
    #: The words with a wildcard that the shell would expand.
    wildcards: frozenset[str] = frozenset()
    #: True if its output goes to a file.
    redirected: bool = False
    #: True if it reads what the command before it prints.
    piped: bool = False
    #: True if the script goes on whatever it answers: `|| true`.
    tolerated: bool = False


def commands(text: str, folder: str = ".", variables: Mapping[str, str] | None = None) -> list[Command]:
    reader = _Reader(text, folder, {"@": "", "*": "", **(variables or {})})
    reader.read_list(closer=None, depth=0)
    return reader.found


@mutable
class _Pending:
    """The command being read."""

    words: list[str] = field(default_factory=list)
    wildcards: set[str] = field(default_factory=set)
    redirected: bool = False


class _Reader:
    def __init__(self, text: str, folder: str, variables: dict[str, str]):
        self.text = text
        self.at = 0
        self.dir = folder
        self.pushed: list[str] = []
        self.variables = variables
        self.exported: dict[str, str] = {}
        self.documents: list[str] = []
        self.found: list[Command] = []

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def read_list(self, closer: str | None, depth: int) -> None:
        """Commands up to the end of the text, or of the subshell that `closer` ends."""
        if depth > _MAX_DEPTH:
            self.give_up()
        outer, pending, after = self.dir, _Pending(), ""
        while True:
            self.take(r"(?:[ \t\r]|\\\n)*+(?:#[^\n]*)?")
            if self.at >= len(self.text) or (closer and self.take(re.escape(closer))):
                break
            operator = self.take(_OPERATOR)
            if not operator:
                self.read_word(pending, closer, depth)
            elif "<" in operator[0] or ">" in operator[0]:
                self.read_redirection(operator[0], pending, closer, depth)
            elif operator[0] == "(" and pending.words and self.take(r"\)"):
                pending = _Pending()  # The name of a function; its body follows.
            else:
                self.finish(pending, after)
                pending, after = _Pending(), operator[0]
                if after == "(":
                    self.read_list(")", depth + 1)
                elif after == "\n":
                    self.skip_documents()
        self.finish(pending, after)
        self.dir = outer

    def give_up(self) -> None:
        """The rest of the text stands for a command of which nothing is known."""
        self.found.append(Command((UNKNOWN,), self.dir))
        self.at = len(self.text)

    def read_redirection(self, operator: str, pending: _Pending, closer: str | None, depth: int) -> None:
        self.take(r"[ \t]*")
        target = _Pending()
        self.read_word(target, closer, depth)
        name = "".join(target.words)
        if operator.endswith(("<<", "<<-")) and not operator.endswith("<<<"):
            self.documents.append(name)
        elif ">" in operator and not operator.endswith(">&") and not name.startswith("/dev/"):
            pending.redirected = True

    def skip_documents(self) -> None:
        for end in self.documents:
            while (line := self.take(r"[^\n]+\n?|\n")) and line[0].strip() != end:
                pass
        self.documents.clear()

    def read_word(self, pending: _Pending, closer: str | None, depth: int) -> None:
        """One word as written, which an unquoted variable may turn into several or none."""
        fields: list[str] = []
        parts: list[str] = []
        wild = False
        while self.at < len(self.text) and self.text[self.at] not in f" \t\r\n;&|()<>{closer or ''}":
            if self.take(r"\\\n"):
                continue
            if quoted := self.take(r"'([^']*+)'?|\\(.?)"):
                parts.append(quoted[1] or quoted[2] or "")
            elif self.take(r'"\$(?:@|\{@\})"'):
                fields += self.variables["@"].split()
            elif self.take('"'):
                parts.append(self.read_quoted(depth))
            elif (value := self.read_expansion(depth)) is not None:
                assigning = bool(parts) and not pending.words and "=" in parts[0]
                wild = wild or "*" in value
                for index, piece in enumerate([value] if assigning else re.split(r"[ \t\n]+", value)):
                    if index and parts:
                        fields.append("".join(parts))
                        parts = []
                    parts += [piece] if piece else []
            elif plain := self.take(r"""\$|[^ \t\r\n;&|()<>'"\\$`]+"""):
                parts.append(plain[0])
                wild = wild or any(mark in plain[0] for mark in "*?{")
        fields += ["".join(parts)] if parts else []
        pending.words += fields
        pending.wildcards.update(fields if wild else ())

    def read_quoted(self, depth: int) -> str:
        parts = []
        while self.at < len(self.text) and not self.take('"'):
            if (value := self.read_expansion(depth)) is not None:
                parts.append(value)
            elif piece := self.take(r'\\([$`"\\])|\\\n|([^"\\$`]+|[\\$])'):
                parts.append(piece[1] or piece[2] or "")
        return "".join(parts)

    def read_expansion(self, depth: int) -> str | None:
        if opener := self.take(r"\$\(|`"):
            start = len(self.found)
            self.read_list("`" if opener[0] == "`" else ")", depth + 1)
            inner = self.found[start].words if len(self.found) > start else ("",)
            return FILES if inner[0] == "find" or inner[:2] == ("git", "ls-files") else UNKNOWN
        if match := self.take(_VARIABLE):
            value = self.variables.get(match[1] or match[2] or "", UNKNOWN)
            if match[4] is not None and (value == UNKNOWN or (match[3] and not value)):
                return match[4].strip("\"'")
            return value if len(value) < _MAX_VALUE else UNKNOWN
        return None

    def finish(self, pending: _Pending, after: str) -> None:
        words = pending.words
        words = words[next((i for i, word in enumerate(words) if word not in _KEYWORDS), len(words)) :]
        exporting = words[:1] == ["export"]
        words = words[1:] if words[:1] in (["export"], ["local"], ["readonly"]) else words
        assigned, words = split_assignments(words)
        if exporting or not words:
            self.variables |= assigned
            self.exported |= assigned if exporting else {}
            if len(self.exported) > _MAX_EXPORTS:
                self.give_up()
        elif after == "||" and words in (["true"], [":"], ["exit", "0"]) and self.found:
            self.found[-1] = replace(self.found[-1], tolerated=True)
        elif words[0] in ("cd", "pushd", "popd"):
            self.move(words)
        elif words[0] == "for":
            self.variables.update(dict.fromkeys(words[1:2], UNKNOWN))
        else:
            env, wildcards, piped = self.exported | assigned, frozenset(pending.wildcards), after == "|"
            self.found.append(Command(tuple(words), self.dir, env, wildcards, pending.redirected, piped))

    def move(self, words: list[str]) -> None:
        if words[0] == "popd" or words[1:] == ["-"]:
            self.dir = self.pushed.pop() if self.pushed else self.dir
        else:
            self.pushed.append(self.dir)
            self.dir = enter(self.dir, words[-1] if words[1:] else UNKNOWN)


def enter(folder: str, name: str) -> str:
    """Where `cd name` leads; UNKNOWN if that is not known, or not in the repository."""
    moved = globs.join(folder, name)
    lost = UNKNOWN in folder + name or len(moved) > _MAX_PATH
    return UNKNOWN if lost or (moved + "/").startswith(("/", "../", "~")) else moved


def split_assignments(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The leading `NAME=value` words, and the rest."""
    assigned: dict[str, str] = {}
    for index, word in enumerate(words):
        if not (match := re.fullmatch(_ASSIGNMENT, word, re.DOTALL)):
            return assigned, words[index:]
        assigned[match[1]] = match[2]
    return assigned, []
