"""Parsing files, each with its language's checker."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from greengate.model import Files
from greengate.tools import registry
from greengate.tools.syntax import MIB, Fault, Language, Machine, UncheckableError
from greengate.values import replace

#: How many bytes of files a checker is given at once.
_BATCH = 4 * MIB


def language_of(path: str) -> Language | None:
    return _language_with(posixpath.splitext(path)[1].lower())


@cache
def _language_with(suffix: str) -> Language | None:
    languages = (language for module in registry.each("syntax") for language in module.LANGUAGES)
    return next((language for language in languages if suffix in language.suffixes), None)


def parse(files: Files, paths: Iterable[str], machine: Machine) -> dict[str, list[Fault]]:
    """The faults of each file that does not parse, as it is written or with its template tags masked."""
    faults: dict[str, list[Fault]] = {}
    by_language: dict[Language, list[str]] = {}
    for path in paths:
        if language := language_of(path):
            if files.size(path) > language.size_limit:
                faults[path] = [Fault(f"it is over {language.size_limit // MIB} MiB", kind="limit")]
            else:
                by_language.setdefault(language, []).append(path)
    for language, its_paths in by_language.items():
        for batch in _batches(files, its_paths):
            for path, fault in _check(language, machine, batch):
                if remaining := _with_tags_masked(language, machine, path, batch[path], fault):
                    faults.setdefault(path, []).append(remaining)
    return faults


def _batches(files: Files, paths: Iterable[str]) -> Iterator[dict[str, bytes]]:
    batch: dict[str, bytes] = {}
    size = 0
    for path in paths:
        data = files.read(path)
        if data is None or data.startswith(b"version https://git-lfs"):
            continue
        if batch and size + len(data) > _BATCH:
            yield batch
            batch, size = {}, 0
        batch[path] = data
        size += len(data)
    if batch:
        yield batch


def _check(language: Language, machine: Machine, batch: Mapping[str, bytes]) -> list[tuple[str, Fault]]:
    try:
        return list(language.check(machine, batch))
    except UncheckableError as error:
        return [(path, error.fault) for path in batch]


def _with_tags_masked(
    language: Language, machine: Machine, path: str, data: bytes, fault: Fault
) -> Fault | None:
    from greengate.run.syntax.templates import masked

    # Unlike `decode`, this gives the same bytes back, so that masking hides no fault in them.
    text = data.decode(errors="surrogateescape")
    if fault.kind != "error" or not language.may_be_template(path, text):
        return fault
    faults = []
    for way in masked(text, is_data=language.is_data):
        checked = _check(language, machine, {path: way.encode(errors="surrogateescape")})
        found = [each for _, each in checked if each.kind != "dialect"]
        if not found:
            return None
        faults += found
    furthest = max(faults, key=lambda each: each.line or 0, default=fault)
    # Where masking makes no difference, the tags are only text in a string.
    is_the_same = (furthest.line, furthest.message) == (fault.line, fault.message)
    return fault if is_the_same else replace(furthest, column=None, kind="template")
