"""Reading YAML. A file is valid if libyaml or a YAML 1.2 parser accepts it.

Neither is enough alone. libyaml refuses 51 of yaml-test-suite's 308 valid files. yaml-rs takes them all, but refuses
loose indentation that libyaml, and so Python, Ruby and Go programs, accept. libyaml goes first because it streams.
"""

from __future__ import annotations

import re
from typing import Any

import yaml

_DEEPEST = 1000
#: Characters. yaml-rs builds the whole document in memory.
_YAML_12_UP_TO = 4 * 1024 * 1024
# The base loader keeps every scalar a string (`3.10`, `on`) and passes over tags (`!reference`).
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class YamlError(ValueError):
    def __init__(self, problem: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(problem + (f" (line {line})" if line else ""))
        self.problem, self.line, self.column = problem, line, column


class DisputedError(YamlError):
    """Some readers accept the file, but this is more often a slip: a repeated key, an empty key, a stray tab."""


class DuplicateKeyError(DisputedError):
    pass


def load(text: str, *, typed: bool = False) -> Any:
    """The last document that holds anything. Raises YamlError, or RecursionError.

    Every scalar is a string, unless `typed` asks for booleans, numbers and merge keys as PyYAML reads them.
    """
    _refuse_deep(text)
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader) if typed else _LOADER
    try:
        documents = [document for document in yaml.load_all(text, Loader=loader) if document]
    except yaml.YAMLError as error:
        if typed:
            raise _translated(error) from None
        return _as_strings(_load_yaml_12(text, _translated(error)))
    return documents[-1] if documents else {}


def check(text: str, *, libyaml_only: bool = False) -> None:
    """Raises YamlError, or RecursionError for a file that is nested too deeply."""
    try:
        duplicate = _scan(text)
    except yaml.YAMLError as error:
        refusal = _translated(error)
        if libyaml_only:
            raise refusal from None
        _refuse_deep(text)
        _load_yaml_12(text, refusal)
        if re.match(r"[ -]*+(?:\t|:(?!\S))", "".join(text.split("\n")[(refusal.line or 1) - 1 :][:1])):
            raise DisputedError(refusal.problem, refusal.line, refusal.column) from None
    else:
        if duplicate:
            raise duplicate


def _scan(text: str) -> DuplicateKeyError | None:
    """Goes through the events without building the document, so that memory stays flat."""
    anchors: set[str] = set()
    # For each open collection: a mapping's keys so far, and how many nodes it holds.
    keys: list[set[tuple[str, bool]] | None] = []
    counts: list[int] = []
    duplicate = None
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.CollectionEndEvent):
            del keys[-1], counts[-1]
        elif isinstance(event, yaml.DocumentStartEvent):
            anchors.clear()
        if not isinstance(event, yaml.NodeEvent):
            continue
        mark: Any = event.start_mark
        if isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
            raise yaml.MarkedYAMLError(problem=f"found undefined alias `{event.anchor}`", problem_mark=mark)
        if event.anchor:
            anchors.add(event.anchor)
        if keys and (seen := keys[-1]) is not None:
            if counts[-1] % 2 == 0 and isinstance(event, yaml.ScalarEvent) and not event.tag:
                # Quotes make a difference only to what would otherwise be a number or the like.
                key = event.value, bool(event.style) and not event.value[:1].isalpha()
                if key in seen and event.value not in ("", "<<") and not duplicate:
                    problem = f"found duplicate key `{event.value[:60]}`"
                    duplicate = DuplicateKeyError(problem, mark.line + 1, mark.column + 1)
                seen.add(key)
            counts[-1] += 1
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append(set() if isinstance(event, yaml.MappingStartEvent) else None)
            counts.append(0)
            if len(keys) > _DEEPEST:
                raise RecursionError
    return duplicate


def _refuse_deep(text: str) -> None:
    """Both libraries build a document by recursion in native code, where too deep a one ends the process."""
    if re.search(
        rf"(?m)^[ \t]*+(?:[-?:][ \t]++){{{_DEEPEST}}}|^ {{{2 * _DEEPEST}}} *+[-\w]|\[{{{_DEEPEST}}}", text
    ):
        raise RecursionError


def _translated(error: yaml.YAMLError) -> YamlError:
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        return YamlError(error.problem or "invalid YAML", mark.line + 1, mark.column + 1)
    return YamlError(str(error).partition("\n")[0])


def _load_yaml_12(text: str, refusal: YamlError) -> Any:
    """If it refuses the text too, raises the error of the parser that got further."""
    # An error with no line is a forbidden character, which yaml-rs lets through.
    if refusal.line is None or len(text) > _YAML_12_UP_TO:
        raise refusal from None
    import yaml_rs

    try:
        return yaml_rs.loads(
            text, parse_datetime=False, duplicate_key_policy=yaml_rs.DuplicateKeyPolicy.LastWins
        )
    except yaml_rs.YAMLDecodeError as error:
        place = re.match(r"YAML parse error at line (\d+), column (\d+)", str(error))
        # A tag such as `!!python/name` means something to the file's own reader. yaml-rs passes over local ones.
        if not place and (local := re.sub(r"!!(?=\w)", "!_", text)) != text:
            return _load_yaml_12(local, refusal)
        if place and int(place[1]) > refusal.line + 1:
            raise YamlError(str(error).rpartition("\n")[2], int(place[1]), int(place[2])) from None
        raise refusal from None


def _as_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_strings(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_as_strings(each) for each in value]
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
