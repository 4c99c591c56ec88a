"""What a check reads only because its settings name it, or because a link leads there."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from greengate import globs, tools
from greengate.model import Check, Files, Kind, Profile
from greengate.text import decode
from greengate.tools.tool import Tool
from greengate.values import replace

#: A manifest names these as its description.
_DESCRIPTIONS = ("README*", "LICENSE*", "CHANGE*", "COPYING*", "NOTICE*", "AUTHORS*")
#: What an import may leave out.
_IMPLIED = (".js", ".ts", "/index.js", "/index.ts")
_IMPORT = r"""\b(?:from|require|import)[ (]{0,3}["'](\.\.?/[^"'\n]*+)"""
#: Settings that others extend may have any name.
_EXTENDED = r"""\b(?:extends?|inherit_from)["']?\s{0,9}[=:][\s\["']{0,20}([\w@./-]+)"""
_VARIABLE = r"(?<![\w])([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)*)\b|\b(?i:env|environ|getenv)\W{1,3}(\w+)"


def with_indirect_inputs(profile: Profile, files: Files, links: Mapping[str, str]) -> Profile:
    """`links` gives the place that each of the tree's links leads to."""

    @cache
    def settings_named(patterns: tuple[str, ...]) -> list[str]:
        return [path for path in filter(globs.named(patterns), files.paths) if not path.endswith("ignore")]

    @cache
    def words_in(path: str) -> frozenset[str]:
        return frozenset(re.findall(r"[\w@./-]+", decode(files.read(path) or b"")))

    @cache
    def imports_in(path: str) -> frozenset[str]:
        return frozenset(re.findall(_IMPORT, decode(files.read(path) or b"")))

    @cache
    def extended_in(path: str) -> frozenset[str]:
        return frozenset(re.findall(_EXTENDED, decode(files.read(path) or b"")))

    @cache
    def variables_in(path: str) -> frozenset[str]:
        return frozenset(
            one or other for one, other in re.findall(_VARIABLE, decode(files.read(path) or b""))
        )

    def named_by(check: Check, tool: Tool, settings: Sequence[str]) -> set[str]:
        """Settings that are extended, and scripts with no extension that are listed."""
        is_source, found, pending = globs.named(tool.sources), set(), list(settings)
        is_narrowed = check.per_file or tool.affected is not None
        while pending:
            naming = pending.pop()
            suffix = posixpath.splitext(naming)[1]
            # A manifest names entry points; only the tool's own file imports code to set its rules.
            imports = is_narrowed and (naming in found or tool.name in posixpath.basename(naming))
            for word in words_in(naming):
                is_code = imports and word in imports_in(naming)
                imported = is_code or (imports and check.per_file and word.startswith(("./", "../")))
                for ending in ("", suffix, ".json", *(_IMPLIED if is_code else ())) if imported else ("",):
                    path = globs.join(globs.parent(naming), word + ending)
                    # Settings that are named and gone are what a change that deletes them breaks.
                    named = path in files.paths or bool(suffix and word.endswith(suffix))
                    wanted = (
                        named and not globs.named(_DESCRIPTIONS)(path) and (imported or not is_source(path))
                    )
                    if wanted and path not in found:
                        found.add(path)
                        is_alike = suffix and path.endswith(suffix)
                        pending += [path] if is_code or is_alike or word in extended_in(naming) else []
        return found.difference(settings)

    def completed(check: Check) -> Check:
        tool = tools.find(check.tool) if check.tool else None
        if tool is None:
            return check
        settings = [path for path in settings_named(tool.configs) if _in_line(check, path)]
        selective = tool.sources and (tool.closed or check.per_file or tool.affected)
        included = named_by(check, tool, settings) if selective else set()
        included.update(check.includes, (links[path] for path in settings if path in links))
        folders, is_static = set(check.reads), check.kind not in (Kind.TEST, Kind.BUILD)
        for target in _linked_from(check, tool, links):
            (included if target in files.paths else folders).add(target)
        return replace(
            check,
            includes=tuple(sorted(included)),
            variables=tuple(sorted(set().union(*map(variables_in, (*settings, *included)))))
            if is_static
            else (),
            reads=check.reads if folders == set(check.reads) else tuple(sorted(folders)),
        )

    return replace(profile, checks=tuple(map(completed, profile.checks)))


def _in_line(check: Check, path: str) -> bool:
    """Whether a file is in the check's folder, below it or straight above it."""
    return globs.is_under(path, check.dir) or globs.is_under(check.dir, globs.parent(path))


def _linked_from(check: Check, tool: Tool, links: Mapping[str, str]) -> Iterator[str]:
    """Where the links in its folder lead, if it would not read that place anyway."""
    is_source = globs.named(tool.sources or ("*",))
    for path, target in links.items():
        if not globs.is_under(path, check.dir) or target.startswith(("../", "/")):
            continue
        if not globs.is_under(target, check.dir) or (is_source(path) and not is_source(target)):
            yield target
