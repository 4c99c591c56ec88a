"""Whether the lockfiles of Python, Go, Rust and the rest hold a manifest."""

from __future__ import annotations

import re

from greengate.detect import workspaces
from greengate.detect.manifest import Table, parse
from greengate.review.lockfiles.question import Fact, Question

_CARGO_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")
#: Words of a declaration that name no package, so that a lockfile need not repeat them.
_KEYWORDS = frozenset(
    {"dependencies", "dev_dependencies", "dev-dependencies", "version", "git", "github", "path", "url"}
    | {"group", "only", "dev", "development", "test", "require", "runtime", "optional", "true", "false"}
)


def never_holds(question: Question) -> bool:
    """For a lockfile that keeps a hash of what it was made from."""
    return _respelt(question)


def names_everything(question: Question) -> bool:
    """For a format that we do not parse: it holds if it has each new name and version."""
    old, new = (
        {word for fact in facts for part in fact for word in re.findall(r"\d++(?:\.\d++)++|[\w-]{2,}+", part)}
        for facts in (question.old, question.new)
    )
    text = question.lock.text.lower()
    return all(word.lower().removesuffix(".0") in text for word in new - old - _KEYWORDS)


def uv_covers(question: Question) -> bool:
    root = question.survey.manifest(question.root, "pyproject.toml").lenient()
    return _is_member(question, "pyproject.toml", root.table("tool", "uv", "workspace")) or bool(
        _uv_entry(question)
    )


def uv_holds(question: Question) -> bool:
    resolved, _, metadata = _uv_entry(question).partition("[package.metadata")
    asked = re.findall(r'\{ name = "([^"]++)"([^\n{}]*+)\}', metadata)
    recorded = {(name, _extras(rest), _clauses(rest.partition("specifier")[2])) for name, rest in asked}
    gained, lost = (
        {(fact[0], _extras(fact[-1]), _clauses(fact[-1])) for fact in facts}
        for facts in (question.gained, question.lost)
    )
    # A lockfile may leave out what was asked for, and have only what it resolved.
    is_told = bool(recorded) or "dependencies" not in resolved
    return _respelt(question) or (gained <= recorded and recorded.isdisjoint(lost) and is_told)


def go_holds(question: Question) -> bool:
    """Go needs a sum for each module that it fetches, and does not mind sums that are left over."""
    replaced = {fact[0] for fact in question.new if "=>" in fact}
    fetched = (fact[-2:] for fact in question.gained if "=>" in fact or fact[0] not in replaced)
    return all(fact[0] == "=>" or f"{' '.join(fact)}/go.mod " in question.lock.text for fact in fetched)


def cargo_covers(question: Question) -> bool:
    root = question.survey.manifest(question.root, "Cargo.toml").lenient()
    return _is_member(question, "Cargo.toml", root.table("workspace")) or (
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


def _respelt(question: Question) -> bool:
    """Whether only the order of clauses or the kind of quotes changed."""

    def spelling(facts: frozenset[Fact]) -> list[list[str]]:
        return sorted(sorted(re.split(r"[,;]", ",".join(fact).replace("'", '"'))) for fact in facts)

    return spelling(question.gained) == spelling(question.lost)


def _is_member(question: Question, manifest: str, workspace: Table) -> bool:
    patterns = [*workspace.texts("members"), *(f"!{each}" for each in workspace.texts("exclude"))]
    return question.folder in workspaces.members(question.survey, question.root, manifest, patterns)


def _uv_entry(question: Question) -> str:
    source = rf'\nsource = \{{ (?:editable|virtual) = "{re.escape(question.member)}" \}}'
    return next((entry for entry in question.lock.text.split("[[package]]") if re.search(source, entry)), "")


def _extras(requirement: str) -> frozenset[str]:
    listed = requirement.partition("[")[2].partition("]")[0]
    return frozenset(re.findall(r"[\w-]+", listed.lower().replace("_", "-")))


def _clauses(specifier: str) -> frozenset[str]:
    return frozenset(re.findall(r"[<>=!~]{1,3}+\d[\w.*+!]*+", specifier.partition(";")[0]))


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
