"""Haskell. The packages of a Cabal or Stack project are checked once, from its root."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Folder, reaches
from greengate.detect.manifest import Table, parse
from greengate.model import Check, Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_ROOTS = ("cabal.project", "stack.yaml")
_PACKAGES = ("*.cabal", "package.yaml")
_LIBRARIES = {
    "servant": "Servant",
    "yesod": "Yesod",
    "hspec": "Hspec",
    "tasty": "Tasty",
    "QuickCheck": "QuickCheck",
    "hedgehog": "Hedgehog",
}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    if not folder.find("*.hs", "*.lhs") or _is_a_member(folder):
        return None
    manifest = folder.first(*_ROOTS, *_PACKAGES) or dir
    packages = folder.find(*_PACKAGES) if folder.first(*_ROOTS) else [globs.relative(manifest, dir)]
    text = "\n".join(map(folder.text, packages))
    if not re.search(r"(?im)^name[ \t]*:", text):
        survey.complain(manifest, "it names no package")
        return None
    # Cabal is the one that can be kept from downloading, so it is preferred where both will do.
    only_stack = folder.mentions("^stack$") and not (
        folder.mentions("^cabal$") or folder.first("cabal.project")
    )
    is_stack = folder.first("stack.yaml") and (only_stack or not folder.find("*.cabal"))
    tested = re.search(r"(?im)^(?:test-suite\s|tests:)", text)
    commands, checks = (_stack if is_stack else _cabal)(folder, manifest)
    project = Project(
        dir,
        "haskell",
        "stack" if is_stack else "cabal",
        commands=commands,
        facts={"stack": ("Haskell", *(label for name, label in _LIBRARIES.items() if name in text))},
    )
    # HLint reads whatever lies in a folder that it is given, build products included.
    sources = sorted({path.partition("/")[0] for path in folder.find("*.hs", "*.lhs")})
    linters = (
        *folder.checks("hlint", folder.first(".hlint.yaml"), targets=sources),
        *folder.checks_on_files("fourmolu", folder.first("fourmolu.yaml")),
        *folder.checks_on_files("ormolu", None if folder.first("fourmolu.yaml") else folder.first(".ormolu")),
    )
    return Found(project, (*linters, *(checks if tested else checks[1:])))


def _is_a_member(folder: Folder) -> bool:
    above = folder.dir != "." and folder.survey.nearest(globs.parent(folder.dir), *_ROOTS)
    return bool(above) and not folder.first("cabal.project")


def _cabal(folder: Folder, manifest: str) -> tuple[dict[str, str], list[Check]]:
    commands = {
        "install": "cabal update && cabal build all --enable-tests --only-dependencies",
        "lock": "cabal freeze --enable-tests --enable-benchmarks",
        "test one": "cabal test <suite> --test-show-details=direct",
    }
    # Both have the same options, or each would configure the packages anew.
    return commands, [
        folder.fixed_check(f"cabal-{verb}", manifest, "cabal", verb, "all", "--enable-tests")
        for verb in ("test", "build")
    ]


def _stack(folder: Folder, manifest: str) -> tuple[dict[str, str], list[Check]]:
    commands = {"install": "stack build --test --only-dependencies", "test one": "stack test :<suite>"}
    # It writes a .cabal file from each package.yaml.
    writes = (".",) if folder.find("package.yaml") and folder.find("*.cabal") else ()
    return commands, [
        folder.fixed_check(f"stack-{verb}", manifest, writes=writes) for verb in ("test", "build")
    ]


def declared(path: str, text: str) -> object:
    if path.endswith("stack.yaml"):
        table = Table(parse(text, "yaml")).lenient()
        return [table.text("resolver") or table.text("snapshot"), *table.texts("extra-deps")]
    text = re.sub(r"(?m)^[ \t]*+--.*", "", text)
    own = re.findall(r"(?im)^(?:name[ \t]*:[ \t]*|library[ \t]+)([\w-]+)", text)
    fields = re.findall(r"(?im)^([ \t]*+)build-depends *:(.*(?:\n\1[ \t].*)*+)", text)
    names = (re.match(r"\s*+([A-Za-z][\w-]*)", item) for _, listed in fields for item in listed.split(","))
    return [[name] for name in sorted({found[1] for found in names if found} - set(own))]


ECOSYSTEM = Ecosystem(
    name="haskell",
    manifests=(*_ROOTS, *_PACKAGES),
    detect=detect,
    replaces=lambda survey, outer, inner: inner.tool == "hlint" and reaches(survey, outer, inner),
    lockfiles=("cabal.project.freeze", "stack.yaml.lock"),
    declared=declared,
    caches=("dist-newstyle", "dist", ".stack-work", ".hie", ".ghc.environment.*", "*.hi", "*.o"),
    stamps=("cabal.project.local", "stack.yaml.lock"),
    audit=leaks.manifest_audit(*_ROOTS, *_PACKAGES, local=("cabal.project.local",)),
    resolves_per_tree=True,
)
