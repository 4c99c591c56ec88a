"""Whether the lockfiles of npm, pnpm, Yarn and Bun hold a `package.json`. They record its ranges."""

from __future__ import annotations

import re
from collections.abc import Iterable

from greengate.detect.manifest import Table, parse
from greengate.ecosystems.node import workspaces
from greengate.review.lockfiles.lockfile import (
    Fact,
    Lockfile,
    Question,
    never_holds,
)

_INSTALLED = ("dependencies", "devDependencies", "optionalDependencies")
_GROUPS = (*_INSTALLED, "peerDependencies")

#: A package's name, and the range that is asked for.
Range = tuple[str, str]


def covers(question: Question) -> bool:
    return workspaces.node_root(question.survey, question.folder) == question.root


def npm_holds(question: Question) -> bool:
    lock = Table(parse(question.lock.text, "json")).lenient()
    if "packages" not in lock:
        # The first format has only the versions that it resolved.
        old, new = (dict(_ranges(facts, _INSTALLED)).keys() for facts in (question.old, question.new))
        return new - old <= set(lock.table("dependencies")) and _mentions(question, question.gained)
    return _entry_holds(question, lock.table("packages", "" if question.member == "." else question.member))


def bun_holds(question: Question) -> bool:
    lock = Table(parse(question.lock.text, "json")).lenient()
    return _entry_holds(question, lock.table("workspaces", "" if question.member == "." else question.member))


def pnpm_holds(question: Question) -> bool:
    lock = Table(parse(question.lock.text, "yaml")).lenient()
    entry = lock.table("importers", question.member) if "importers" in lock else lock
    recorded = {
        (name, entry.table(group, name).text("specifier") or entry.table("specifiers").text(name))
        for group in _INSTALLED
        for name in entry.table(group)
    }

    def wanted(facts: frozenset[Fact]) -> set[Range]:
        peers = lock.table("settings").text("autoInstallPeers") == "true"
        ranges = dict([*_ranges(facts, _GROUPS[3:] * peers), *_ranges(facts, _INSTALLED)])
        return {each for each in ranges.items() if each[0] not in lock.table("overrides")}

    # A catalogue's entry is recorded only while some package uses it.
    catalogued = (fact for fact in question.gained if fact[0].startswith("catalog"))
    catalogues = lock.table("catalogs")
    current = all(
        catalogues.table(name, fact[-2]).text("specifier") in ("", fact[-1])
        for fact in catalogued
        for name in [fact[1] if fact[0] == "catalogs" else "default"]
    )
    return (
        current and _agree(wanted(question.old), wanted(question.new), recorded) and _has_overrides(question)
    )


def yarn_holds(question: Question) -> bool:
    text, siblings = question.lock.text, _siblings(question)
    old, new = (_ranges(facts, _INSTALLED) for facts in (question.old, question.new))
    if "\n__metadata:" in text:
        own = f'@workspace:{question.member}"\n'
        entry = next((block for block in text.split("\n\n") if own in block), "").partition("\n  peerDep")[0]
        recorded = set(re.findall(r'(?m)^    "?([^\s":]++)"?: "?(?:npm:)?(.*?)"?$', entry))
        old, new = ({(name, wanted.removeprefix("npm:")) for name, wanted in side} for side in (old, new))
        return _agree(old, new, recorded) and _has_overrides(question)
    # Yarn 1 lists `name@range` for each package from outside, and not who asked for it.
    listed = {key.strip('"') for line in re.findall(r"(?m)^(\S.*): *+$", text) for key in line.split(", ")}
    missing = any(f"{name}@{wanted}" not in listed for name, wanted in new - old if name not in siblings)
    unneeded = not siblings and any(
        f"{name}@{wanted}" in listed
        and not re.search(rf'(?m)^    "?{re.escape(name)}"? "?{re.escape(wanted)}"?$', text)
        for name, wanted in old - new
    )
    return not missing and not unneeded


def _entry_holds(question: Question, entry: Table) -> bool:
    recorded = {
        (group, name, entry.table(group).text(name)) for group in _GROUPS for name in entry.table(group)
    }
    # A sibling's version moves with each release, and brings in nothing new.
    bumped = (
        _siblings(question) & {name for _, name, _ in recorded} & {name for name, _ in _ranges(question.new)}
    )
    gained, lost = (
        {fact for fact in facts if fact[0] in _GROUPS and fact[1] not in bumped}
        for facts in (question.gained, question.lost)
    )
    # A package in two groups is recorded in only one of them.
    held = {fact[1:] for fact in recorded}
    return all(fact[1:] in held for fact in gained) and not (lost & recorded) and _has_overrides(question)


def _ranges(facts: Iterable[Fact], groups: tuple[str, ...] = _GROUPS) -> set[Range]:
    return {(fact[1], fact[-1]) for fact in facts if fact[0] in groups}


def _agree(old: set[Range], new: set[Range], recorded: set[Range]) -> bool:
    return new - old <= recorded and recorded.isdisjoint(old - new)


def _has_overrides(question: Question) -> bool:
    """An override matters only for a package that the lockfile has."""
    overrides = (fact for fact in question.gained if fact[0] in ("overrides", "resolutions", "pnpm"))
    return _mentions(question, (fact for fact in overrides if fact[-2] in question.lock.text))


def _mentions(question: Question, facts: Iterable[Fact]) -> bool:
    versions = (re.search(r"\d[\d.]*\d", fact[-1]) for fact in facts)
    return all(version[0] in question.lock.text for version in versions if version)


def _siblings(question: Question) -> set[str]:
    folders = workspaces.node_members(question.survey, question.root)
    return {question.survey.manifest(folder, "package.json").lenient().text("name") for folder in folders}


LOCKFILES = {
    "package-lock.json": Lockfile("npm install", npm_holds, covers),
    "npm-shrinkwrap.json": Lockfile("npm install", npm_holds, covers),
    "pnpm-lock.yaml": Lockfile("pnpm install", pnpm_holds, covers),
    "yarn.lock": Lockfile("yarn install", yarn_holds, covers),
    "bun.lock": Lockfile("bun install", bun_holds, covers),
    "bun.lockb": Lockfile("bun install", never_holds, covers),
}
