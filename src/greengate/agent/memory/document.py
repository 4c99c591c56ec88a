"""MEMORY.md's text. Only the entries of its three sections are ever changed; every other byte stays."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from greengate import secrets
from greengate.agent.memory import entries
from greengate.values import frozen

SECTIONS = ("Decisions", "Preferences", "Lessons")
_BULLET = re.compile(r"([-*+\u2022]|\d{1,3}[.)])[ \t\xa0]+(\S.*)")
_UPDATE = re.compile(r"^[*_`]{0,3}\[update\][*_`]{0,3}:?|\s[*_`]{0,3}\[update\][*_`]{0,3}$", re.IGNORECASE)

Entries = Mapping[str, Sequence[str]]


@frozen
class _Entry:
    at: int
    text: str
    #: It has lines of its own below it, which would lose their meaning without it.
    continued: bool


@dataclass
class _Section:
    #: The line before which a new entry goes.
    end: int
    entries: list[_Entry] = field(default_factory=list)


@dataclass
class Merged:
    added: list[str] = field(default_factory=list)
    #: The old entry, and the new.
    replaced: list[tuple[str, str]] = field(default_factory=list)
    repeated: int = 0
    withheld: int = 0


class Document:
    def __init__(self, text: str) -> None:
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self.lines: list[str] = re.findall(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+", text.removeprefix("\ufeff"))
        self._newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"

    @property
    def text(self) -> str:
        return self._mark + "".join(self.lines)

    def entries(self, *, changeable: bool = False) -> dict[str, list[str]]:
        """Of each section that is there. One that holds a secret is not `changeable`: no model may see it."""
        return {
            name: [
                each.text
                for each in section.entries
                if not _is_none(each.text)
                and not (changeable and (each.continued or secrets.redact(each.text) != each.text))
            ]
            for name, section in self._sections().items()
        }

    def merge(self, incoming: Entries) -> Merged:
        done = Merged()
        for name, texts in incoming.items():
            for given in texts:
                text = _UPDATE.sub("", given, count=1).strip()
                held = [each for section in self.entries().values() for each in section]
                if _is_none(text) or not text:
                    continue
                if secrets.find(text):
                    done.withheld += 1
                elif text != given and text not in held and (old := self._updated_by(text, name, done)):
                    self.lines[old.at] = self.lines[old.at].replace(old.text, text, 1)
                    done.replaced.append((old.text, text))
                elif any(entries.repeats(text, each) for each in held):
                    done.repeated += 1
                else:
                    self._add(name, text)
                    done.added.append(text)
        return done

    def condense(self, shorter: Entries) -> None:
        """Put these in the place of the changeable entries."""
        changeable = self.entries(changeable=True)
        for name in [name for name in SECTIONS if name in changeable or shorter.get(name)]:
            held, wanted = changeable.get(name, []), dict.fromkeys(shorter.get(name, ()))
            dropped = set(held) - set(wanted)
            for text in [text for text in wanted if text not in held]:
                self._add(name, text)
            for each in reversed(self._sections()[name].entries):
                if each.text in dropped and not each.continued:
                    del self.lines[each.at]

    def _updated_by(self, text: str, name: str, done: Merged) -> _Entry | None:
        """The one entry that it matches best, in its own section if there is one."""
        fresh = {*done.added, *(new for _, new in done.replaced)}
        ranked = [
            ((title == name, score), each)
            for title, section in self._sections().items()
            for each in section.entries
            if not each.continued and each.text not in fresh and (score := entries.kinship(text, each.text))
        ]
        best = max((rank for rank, _ in ranked), default=None)
        matching = [each for rank, each in ranked if rank == best]
        return matching[0] if len(matching) == 1 else None

    def _add(self, name: str, text: str) -> None:
        if name not in self._sections():
            for title in [name] if self._sections() else SECTIONS:
                gap = [""] if self.lines and self.lines[-1].strip() else []
                self._insert(len(self.lines), [*gap, f"## {title}"])
        if name not in (sections := self._sections()):
            raise ValueError("a code block or a comment in it is never closed")
        section = sections[name]
        last = section.entries[-1] if section.entries else None
        if last and _is_none(last.text) and not last.continued:
            self.lines[last.at] = self.lines[last.at].replace(last.text, text, 1)
            return
        bullet = self.lines[last.at][0] if last and self.lines[last.at][0] in "*+" else "-"
        following = self.lines[section.end : section.end + 1]
        gap = [""] if following and following[0].strip() and not last else []
        self._insert(section.end, [*([] if last else [""]), f"{bullet} {text}", *gap])

    def _insert(self, at: int, lines: list[str]) -> None:
        if at and not self.lines[at - 1].endswith(("\n", "\r")):
            self.lines[at - 1] += self._newline
        self.lines[at:at] = [line + self._newline for line in lines]

    def _sections(self) -> dict[str, _Section]:
        found: dict[str, _Section] = {}
        section, closer, in_entry = None, "", False
        lines = [line.rstrip() for line in self.lines]
        for at, line in enumerate(lines):
            bare, following = line.lstrip(), "".join(lines[at + 1 : at + 2])
            underlined = bool(bare and not _BULLET.match(bare) and re.fullmatch(r"={3,}|-{3,}", following))
            if closer:
                closer = "" if (closer in line if closer == "-->" else bare.startswith(closer)) else closer
            elif opening := re.match(r"```+(?!.*`)|~~~+|<!--(?!.*-->)", bare):
                closer = "-->" if opening[0] == "<!--" else opening[0]
            elif underlined or re.match(r"#{1,6}(?!#)(?:\s|[A-Z])|\*\*\w+:?\*\*:?$", bare):
                name = re.sub(r"[\W\d_]", "", bare).title().removesuffix("learned")
                section = found.setdefault(name, _Section(at + 1 + underlined)) if name in SECTIONS else None
                in_entry = False
                continue
            elif section and (bullet := _BULLET.fullmatch(line if section.entries else bare)):
                section.entries.append(_Entry(at, bullet[2], False))
                section.end, in_entry = at + 1, True
                continue
            if section and bare and in_entry and (line != bare or section.end == at):
                if (bullet := _BULLET.fullmatch(bare)) and _margin(line) <= _margin(
                    lines[section.entries[-1].at]
                ):
                    section.entries.append(_Entry(at, bullet[2], False))
                else:
                    section.entries[-1] = _Entry(section.entries[-1].at, section.entries[-1].text, True)
                section.end = at + 1
            elif bare:
                in_entry = False
                if section and not section.entries:
                    section.end = at + 1
        return found


def entries_in(reply: str) -> dict[str, list[str]]:
    """The entries in a model's reply, which may have wrapped the whole in a code block."""
    lines = [line for line in reply.splitlines() if not line.startswith("```")]
    return Document("\n".join(lines)).entries()


def rendered(given: Entries) -> str:
    return "\n\n".join(
        "\n".join([f"## {name}", *(f"- {text}" for text in given.get(name, ()))]) for name in SECTIONS
    )


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_none(text: str) -> bool:
    return text.strip("_*`(). ").lower() == "none"
