"""`stub`: a function that only says that it is not written yet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from greengate.globs import is_under, parent
from greengate.model import Finding
from greengate.review.diff import Diff, read
from greengate.review.languages import is_test
from greengate.review.markers import Hit, Marker, added_markers
from greengate.review.source import Source

_UNWRITTEN = r"(?i:not[ _](?:yet[ _])?implemented|unimplemented|implement me|(?-i:\bTODO\b)|(?<=[\"'`])todo(?=[\"'`:]))"
_FAILS = (
    r"(?:\bthrow(?: new)? [\w.:\\]{1,60}|\braise(?: \w{1,60})?|@panic|\bpanic!?|\bfatalError|\bfailwith"
    r"|\berror|\bdie|\bcroak)"
)
_ABSTRACT = (
    r"(?i)abstract|overridable|overload\b|singledispatch|overrid(?:e|den) (?:this|in|by|me)|sub-?class"
    r"|child class|derived|(?:must|should)(?: be)? (?:implement|overrid)"
    r"|(?:not |un)support(?!edOp)|(?:cannot|can't) be"
)
_ABSTRACT_TYPE = (
    r"\bABC|Protocol\b|\b(?:class|module) (?:_?Base|Abstract|\w*(?:Base|Mixin|Interface)\b)|\btrait "
)
#: How many files beside and below a class are searched for a subclass.
_NEIGHBOURS = 200


def is_unfinished(hit: Hit) -> bool:
    """On a branch it rejects a case; in a test it fills in a fake; in a base class it is abstract."""
    return not (hit.is_conditional or _is_in_an_arm(hit) or _is_in_a_test(hit) or _is_abstract(hit))


def _is_in_a_test(hit: Hit) -> bool:
    """Rust keeps its tests in the file that they test."""
    above = (hit.source.line(opener - 1) for opener in hit.source.enclosing(hit.line))
    return is_test(hit.file.path) or any(re.match(r"\s*+#\[(?:cfg\(|\w++::)?test\b", line) for line in above)


def _is_in_an_arm(hit: Hit) -> bool:
    if hit.source.language == "csharp":  # After a bracket, the arrow opens a method's body.
        return hit.before.endswith(" => ") and not hit.before.endswith(") => ")
    opener = hit.source.line(next(hit.source.enclosing(hit.line), 0))
    is_an_arm = hit.before.endswith(" => ") or opener.endswith(" => {")
    return hit.source.language in ("rust", "scala") and is_an_arm


def _is_abstract(hit: Hit) -> bool:
    source = hit.source
    function, *outer = [*source.enclosing(hit.line)] or [hit.line]
    if re.search(r"\bdef \w", hit.before):
        function, outer = hit.line, [function, *outer]
    start = function
    while source.line(start - 1).lstrip().startswith(("@", "#", "//", "*", "/*")):
        start -= 1
    end = hit.line + 3 * hit.after.endswith("(")
    if re.search(_ABSTRACT, "\n".join(map(source.line, range(start, end + 1)))):
        return True
    # A message that points elsewhere is a refusal, and meant to stay.
    message = " ".join([hit.after, *map(source.line, range(hit.line + 1, end + 1))])
    if re.search(r"(?i)\b(?:use|instead|should)\b", message) and not re.search(_UNWRITTEN, message):
        return True
    return bool(outer and re.search(_ABSTRACT_TYPE, source.line(outer[0])))


def _owner(hit: Hit) -> str | None:
    owners = (re.search(r"\bclass (\w+)", hit.source.line(line)) for line in hit.source.enclosing(hit.line))
    return next((owner[1] for owner in owners if owner), None)


def _extended(sources: Iterable[Source]) -> set[str]:
    """The names that follow a class's own, where it is declared."""
    heads = (head for source in sources for head in re.findall(r"\bclass \w++([^\n]{0,200}+)", source.text))
    return {name for head in heads for name in re.findall(r"\w+", head)}


def _neighbours(diff: Diff, folder: str, suffix: str) -> Iterator[Source]:
    candidate = diff.change.candidate
    near = (path for path in candidate.paths if path.endswith(suffix) and is_under(path, folder))
    return (read(candidate, path) for path in islice(near, _NEIGHBOURS))


#: Those that several ecosystems share.
STUBS = (
    Marker(
        "typescript csharp java kotlin dart php",
        r"\bthrow (?:new )?(?:System\.)?(?:NotImplemented|Unimplemented)(?:Exception|Error)\b",
        counts=is_unfinished,
    ),
    Marker(
        "python typescript go rust ruby java kotlin groovy scala csharp fsharp swift php elixir erlang dart "
        "cpp zig haskell ocaml lua perl",
        rf"{_FAILS}(?:[ (]|, )[\"'`]?[\w' ]{{0,40}}?{_UNWRITTEN}(?:[^\"'`\n]{{0,40}}[\"'`]\)?)?",
        counts=lambda hit: not hit.before.endswith(".") and is_unfinished(hit),
    ),
)


def stubs(diff: Diff) -> Iterator[Finding]:
    by_line = {
        (hit.file, hit.line): hit for hit in reversed(added_markers(diff, "STUBS", STUBS, loosely=True))
    }
    in_the_change = cache(lambda: _extended(file.new for file in diff.written))
    nearby = cache(lambda folder, suffix: _extended(_neighbours(diff, folder, suffix)))
    for hit in by_line.values():
        # `todo!()` and its like say outright that they are unfinished. Otherwise a class that others extend
        # may leave a method to them without saying so.
        owner = None if "todo" in (hit.name + hit.after).lower() else _owner(hit)
        place = parent(hit.file.path), hit.file.path.rpartition(".")[2]
        if not (owner and (owner in in_the_change() or owner in nearby(*place))):
            yield hit.report("stub", f"This code is not written yet: `{hit.name}`.")
