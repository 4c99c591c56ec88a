"""How to tell that a lockfile is out of date, and how to update it."""

import re

from greengate.detect.manifest import Table, parse
from greengate.review.lockfiles.lockfile import Lockfile, Question, is_member

_CARGO_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")


def cargo_covers(question: Question) -> bool:
    root = question.survey.manifest(question.root, "Cargo.toml").lenient()
    return is_member(question, "Cargo.toml", root.table("workspace")) or (
        "workspace" in root and _cargo_entry(question) is not None
    )


def cargo_holds(question: Question) -> bool:
    """A change of features is taken to hold: only Cargo can tell whether it brings in a crate."""
    old, new = (_crates(side.text) for side in (question.manifest.old, question.manifest.new))
    entry = _cargo_entry(question)
    used = {name.split()[0] for name in entry.texts("dependencies")} if entry else set()
    inherited = {fact[0] for fact in question.new if fact[1:2] == ("workspace",)}
    if (
        not (new - old <= used or (new - old - used <= inherited and len(used) >= len(new)))
        or (old - new) & used
    ):
        return False
    locked = re.findall(r'(?m)^name = "(.*)"\nversion = "(.*)"', question.lock.text)
    renamed = {fact[0]: fact[-1] for fact in question.new if fact[1:2] == ("package",)}
    for name, key, value in (fact for fact in question.gained if len(fact) == 3):
        versions = [version for crate, version in locked if crate == renamed.get(name, name)]
        if key == "version" and versions and not any(_cargo_allows(value, each) for each in versions):
            return False
        if key in ("git", "rev", "tag", "branch") and versions and value not in question.lock.text:
            return False
    return True


def _crates(manifest: str) -> set[str]:
    """Those that this package itself uses, by their published names."""
    top = Table(parse(manifest, "toml")).lenient()
    holders = [top, *(top.table("target", target) for target in top.table("target"))]
    groups = (holder.table(group) for holder in holders for group in _CARGO_GROUPS)
    return {group.table(name).text("package") or name for group in groups for name in group}


def _cargo_entry(question: Question) -> Table | None:
    name = Table(parse(question.manifest.new.text, "toml")).lenient().table("package").text("name")
    entries = (entry for entry in question.lock.text.split("[[package]]") if f'\nname = "{name}"\n' in entry)
    return next((Table(parse(entry, "toml")) for entry in entries if "\nsource = " not in entry), None)


def _cargo_allows(requirement: str, version: str) -> bool:
    have = _numbers(version)
    for clause in requirement.split(","):
        operator, want = re.split(r"[\d*]", clause)[0].strip(), _numbers(clause)
        # How many leading numbers must stay the same: for a caret, up to the first that is not zero.
        caret = next((at + 1 for at, number in enumerate(want) if number), len(want))
        fixed = (
            len(want) if operator == "=" or "*" in clause else min(2, len(want)) if operator == "~" else caret
        )
        seen = have[: len(want)]
        bounds = {">=": seen >= want, ">": seen > want, "<=": seen <= want, "<": seen < want}
        if not bounds.get(operator, seen >= want and have[:fixed] == want[:fixed]):
            return False
    return True


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,18}", re.split(r"[-+]", version)[0])]


LOCKFILES = {"Cargo.lock": Lockfile("cargo update --workspace", cargo_holds, cargo_covers)}
