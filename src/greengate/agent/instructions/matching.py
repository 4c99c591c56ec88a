"""One glob against one path, as picomatch reads it with `dot: true`.

A rule comes with the repository, so its glob must not be able to hang the agent. That rules out wcmatch, whose
regular expressions backtrack: version 13 had not matched `+(*)x` against a 38-character name after 20 s. Here all
the places in the path that the glob has reached so far are carried together, as the bits of one number.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from operator import or_

from greengate.globs import Matcher

_DEEPEST = 10
_TOKENS = re.compile(
    r"(?P<folders>(?<![^/{,])\*\*/)|(?P<below>(?<!\*)/\*\*(?:/\*\*)*(?![^},]))|(?P<anything>(?<![^/{,])\*\*(?![^},]))"
    r"|(?P<range>\{\w\.\.\w\})|(?P<set>\[(?:\[:\w+:\]|[^\[\]/])+\])|[?*+@!]\(|\\?.",
    re.DOTALL,
)
_CLASSES = {
    "alnum": string.ascii_letters + string.digits,
    "alpha": string.ascii_letters,
    "digit": string.digits,
    "lower": string.ascii_lowercase,
    "upper": string.ascii_uppercase,
    "space": string.whitespace,
    "punct": string.punctuation,
    "xdigit": string.hexdigits,
}
#: Each runs its inside once for every place, so one within another would multiply.
_COSTLY = ("*(", "+(", "!(")


class _Path:
    """Bit N stands for the place before character N."""

    def __init__(self, text: str) -> None:
        self.before: dict[str, int] = {}
        for at, character in enumerate(text):
            self.before[character] = self.before.get(character, 0) | 1 << at
        self.end = 1 << len(text)
        self.slashes = self.before.get("/", 0)
        self.in_names = (self.end - 1) ^ self.slashes

    def star(self, places: int) -> int:
        """On to the end of each name. The carry of the sum runs there."""
        return places | (((places & self.in_names) + self.in_names) ^ self.in_names)

    def anything(self, places: int) -> int:
        return places and 2 * self.end - (places & -places)

    def folders(self, places: int) -> int:
        return places | (self.anything(places) & self.slashes) << 1

    def below(self, places: int) -> int:
        """`src/**` also selects `src` itself."""
        return places | self.anything((places & self.slashes) << 1)


#: From the places that are reached before a part of the glob, to those after it.
_Step = Callable[[_Path, int], int]


@dataclass
class _Group:
    opener: str
    at: int
    branches: list[list[_Step]] = field(default_factory=lambda: [[]])


@lru_cache(maxsize=16384)
def compiled(glob: str) -> Matcher:
    """One with a bracket that is not closed matches nothing. Raises ValueError for one that nests too much."""
    groups = [_Group("", 0)]
    for found in _TOKENS.finditer(glob):
        token, group = found[0], groups[-1]
        closer, separator = ("}", ",") if group.opener == "{" else (")", "|")
        if token in ("{", "(", "?(", "@(", *_COSTLY):
            if len(groups) > _DEEPEST or (
                token in _COSTLY and any(each.opener in _COSTLY for each in groups)
            ):
                raise ValueError(f"the glob `{glob[:60]}` nests too many groups")
            groups.append(_Group(token, found.start()))
        elif group.opener and token == separator:
            group.branches.append([])
        elif group.opener and token == closer:
            groups.pop()
            groups[-1].branches[-1].append(_closed(group, glob[group.at : found.end()], glob[found.end() :]))
        else:
            group.branches[-1].append(_step(token, found.lastgroup))
    whole = _either(groups[0].branches if len(groups) == 1 else [])
    return lambda text: bool(whole(path := _path_of(text), 1) & path.end)


_path_of = lru_cache(maxsize=256)(_Path)


def _step(token: str, kind: str | None) -> _Step:
    if kind == "range":
        return _set(f"{token[1]}-{token[4]}")
    if kind == "set":  # A router's `[id]` and `[...all]` folders are also matched as they are written.
        return _either([[_set(token[1:-1])], [_text(token)]])
    if kind:
        wide: _Step = getattr(_Path, kind)
        return wide
    if token == "?":
        return lambda path, places: (places & path.in_names) << 1
    return _Path.star if token == "*" else _text(token[-1])


def _text(text: str) -> _Step:
    return lambda path, places: reduce(lambda now, each: (now & path.before.get(each, 0)) << 1, text, places)


def _set(members: str) -> _Step:
    """Only `^` negates it."""
    listed = re.sub(r"\[:(\w+):\]", lambda name: _CLASSES.get(name[1], ""), members.removeprefix("^"))
    ranges = [(first, last or first) for first, last in re.findall(r"\\?(.)(?:-\\?(.))?", listed, re.DOTALL)]

    @lru_cache(maxsize=1)
    def held(path: _Path) -> int:
        found = sum(bits for each, bits in path.before.items() if any(a <= each <= b for a, b in ranges))
        return path.in_names & (~found if members.startswith("^") else found)

    return lambda path, places: (places & held(path)) << 1


def _either(branches: Sequence[Sequence[_Step]]) -> _Step:
    def through(path: _Path, places: int, steps: Sequence[_Step]) -> int:
        return reduce(lambda now, step: now and step(path, now), steps, places)

    return lambda path, places: reduce(or_, (through(path, places, steps) for steps in branches), 0)


def _closed(group: _Group, written: str, rest: str) -> _Step:
    inner = _either(group.branches)
    if group.opener == "{" and len(group.branches) == 1:
        return _either([[_text("{"), inner, _text("}")]])
    repeated = partial(_repeated, inner)
    steps: dict[str, _Step] = {
        "(": _either([[inner], [_text(written)]]),  # A router's `(group)` too.
        "?(": _either([[inner], []]),
        "*(": repeated,
        "+(": _either([[inner, repeated]]),
        "!(": partial(_other_than, inner, rest.startswith("/")),
    }
    return steps.get(group.opener, inner)


def _repeated(inner: _Step, path: _Path, places: int) -> int:
    fresh = places
    while fresh := inner(path, fresh) & ~places:
        places |= fresh
    return places


def _other_than(inner: _Step, ends_folder: bool, path: _Path, places: int) -> int:
    """Before a slash, picomatch's `!(a)` refuses every name that starts with `a`."""
    reached = 0
    while place := places & -places:
        places ^= place
        refused = inner(path, place)
        reached |= path.star(place) & ~(path.star(refused) if ends_folder else refused)
    return reached
