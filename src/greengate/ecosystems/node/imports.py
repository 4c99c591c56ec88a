"""Which files may import a file. Where a specifier cannot be followed, its file is taken to import everything."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping

from greengate import globs

_SPECIFIER = r"""(?<!["'])(?:\bfrom|\bimport|\brequire|\.mock|<reference path=)[\s(]*+["'`]([^"'`\n]*+)"""
_COMPUTED = (
    r"""\b(?:import|require)\s*+\(\s*+(?!["'][^"'\n]*+["']\s*+[,)])|import\.meta\.glob|require\.context"""
)
_ASSET = r"\.(?:s?css|less|json|svg|png|jpe?g|gif|webp|woff2?)(?:\?|$)"
_BUILT_IN = frozenset(
    """assert buffer child_process crypto events fs http https module net os path process readline stream url util
    worker_threads zlib""".split()  # noqa: SIM905
)


def importers(changed: Iterable[str], texts: Mapping[str, str], packages: Collection[str]) -> list[str]:
    """The changed files, and all that may import one, directly or not. `packages` are the installed ones."""
    by_name: dict[str, list[str]] = {}
    by_ending: dict[str, list[str]] = {}
    for path in texts:
        for name in _names_of(path):
            by_name.setdefault(name, []).append(path)
            by_ending.setdefault(posixpath.basename(name), []).append(name)
    imported_by: dict[str, set[str]] = {}
    reached = list(changed)
    for path, text in texts.items():
        is_known = not re.search(_COMPUTED, text)
        for specifier in set(re.findall(_SPECIFIER, text)):
            package = re.match(r"(?:@[^/]+/)?[^/]*", specifier)
            if specifier.startswith("node:") or (
                package and (package[0] in packages or package[0] in _BUILT_IN)
            ):
                continue
            wanted = _without_suffix(specifier.partition("?")[0])
            if specifier.startswith("."):
                names = [globs.join(globs.parent(path), wanted)]
                # A generated file, or a folder with a package.json, may lead anywhere.
                is_known &= names[0] in by_name or re.search(_ASSET, specifier) is not None
            else:  # An alias such as `@/lib/cart` stands for a path that ends in the same way.
                tail = wanted.partition("/")[2]
                names = [
                    each
                    for each in by_ending.get(posixpath.basename(tail), ())
                    if f"/{each}".endswith(f"/{tail}")
                ]
                is_known &= bool(names)
            for target in (target for name in names for target in by_name.get(name, ())):
                imported_by.setdefault(target, set()).add(path)
        if not is_known:
            reached.append(path)
    seen = set(reached)
    for path in reached:
        new = imported_by.get(path, set()) - seen
        seen |= new
        reached += new
    return sorted(seen)


def _names_of(path: str) -> list[str]:
    name = _without_suffix(path)
    return [name, globs.parent(name)] if posixpath.basename(name) == "index" else [name]


def _without_suffix(path: str) -> str:
    return re.sub(r"(?:\.d)?\.(?:[cm]?[jt]sx?|vue|svelte)$", "", path)
