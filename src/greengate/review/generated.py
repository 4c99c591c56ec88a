"""`generated-edit`: a generated file changed, and nothing that it could be made from did."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.globs import named
from greengate.model import Finding
from greengate.review.diff import Diff, FileDiff, finding, source_of
from greengate.review.headers import generator_in, header_of
from greengate.review.languages import name_of
from greengate.text import is_binary

_LOCKFILES = ("*.lock", "*.lockfile", "*[.-]lock.*", "*.sum", "*requirements*.txt", "manifest.toml")
#: What generators commonly read, the generators themselves, and what pins their versions.
_INPUTS = (
    *_LOCKFILES,
    *("*.proto", "*.graphql", "*.graphqls", "*.gql", "*.prisma", "*.sql", "*.thrift", "*.fbs", "*.idl"),
    *("*.y", "*.l", "*.g4", "*.peg", "*.in", "*.tmpl", "*.tpl", "*.j2", "*.jinja", "*.arb", "*.resx"),
    *("*openapi*", "*swagger*", "*schema*", "gen[._]*", "*[._-]gen.*", "*generat*", "*codegen*", "go.mod"),
)
#: Nobody edits this many generated files by hand at once, or rewrites this many lines of one.
_A_GENERATOR_RUN, _A_REWRITE = 3, 30


def generator_of(path: str, data: bytes) -> str | None:
    """The tool that wrote a file: empty if it is not named, None if the file is not generated."""
    return None if is_binary(data) else generator_in(source_of(path, data))


def generated_edits(diff: Diff) -> Iterator[Finding]:
    tools = {
        file: tool
        for file in diff.own
        if file.edit.old and not named(_LOCKFILES)(file.path) and (tool := generator_in(file.old)) is not None
    }
    others = [file for file in diff.files if file not in tools]
    if len(tools) >= _A_GENERATOR_RUN or (tools and any(named(_INPUTS)(file.path) for file in others)):
        return
    for file, tool in tools.items():
        if file.edit.new and file.hunks and not _was_regenerated(file, others):
            message = (
                f"This file is generated{f' by `{tool}`' if tool else ''}, and nothing that it is made from "
                "changed. The generator will overwrite an edit by hand: change the source and generate it again."
            )
            yield finding("generated-edit", message, file.path, file.line_with())


def _was_regenerated(file: FileDiff, others: list[FileDiff]) -> bool:
    header = header_of(file.new)
    is_rewritten = header != header_of(file.old) or min(len(file.added), len(file.removed)) >= _A_REWRITE
    if is_rewritten and generator_in(file.new) is not None:
        return True
    changed_names = _names(file.added_text) ^ _names(file.removed_text)
    for other in others:
        stem = name_of(other.path).partition(".")[0]
        if name_of(other.path) in header or (len(stem) > 2 and stem in name_of(file.path)):
            return True
        # A stringer, a mock or a route table repeats the names that changed in its source.
        if changed_names & (_names(other.added_text + other.path) ^ _names(other.removed_text)):
            return True
    return False


def _names(text: str) -> set[str]:
    return {name.lower() for name in re.findall(r"[A-Za-z][A-Za-z0-9]{3,}", text)}
