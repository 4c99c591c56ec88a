"""How to tell that a lockfile is out of date, and how to update it."""

import re

from packaging.utils import canonicalize_version

from greengate.detect.manifest import Table, parse
from greengate.review.lockfiles.lockfile import Lockfile, Question, is_member, is_only_respelt, never_holds


def uv_covers(question: Question) -> bool:
    root = question.survey.manifest(question.root, "pyproject.toml").lenient()
    return is_member(question, "pyproject.toml", root.table("tool", "uv", "workspace")) or bool(
        _uv_entry(question)
    )


def uv_holds(question: Question) -> bool:
    resolved, _, metadata = _uv_entry(question).partition("[package.metadata")
    before, after = question.versions
    recorded_version = re.search(r'(?m)^version = "(.*)"', resolved)
    if after not in ("", before) and recorded_version and canonicalize_version(recorded_version[1]) != after:
        return False
    asked = re.findall(r'\{ name = "([^"]++)"([^\n{}]*+)\}', metadata)
    recorded = {(name, _extras(rest), _clauses(rest.partition("specifier")[2])) for name, rest in asked}
    gained, lost = (
        {(fact[0], _extras(fact[-1]), _clauses(fact[-1])) for fact in facts}
        for facts in (question.gained, question.lost)
    )
    # A lockfile may leave out what was asked for, and have only what it resolved.
    is_told = bool(recorded) or "dependencies" not in resolved
    return is_only_respelt(question) or (gained <= recorded and recorded.isdisjoint(lost) and is_told)


def _own_version(text: str) -> str:
    return canonicalize_version(Table(parse(text, "toml")).table("project").text("version"))


def _uv_entry(question: Question) -> str:
    source = rf'\nsource = \{{ (?:editable|virtual) = "{re.escape(question.member)}" \}}'
    return next((entry for entry in question.lock.text.split("[[package]]") if re.search(source, entry)), "")


def _extras(requirement: str) -> frozenset[str]:
    listed = requirement.partition("[")[2].partition("]")[0]
    return frozenset(re.findall(r"[\w-]+", listed.lower().replace("_", "-")))


def _clauses(specifier: str) -> frozenset[str]:
    return frozenset(re.findall(r"[<>=!~]{1,3}+\d[\w.*+!]*+", specifier.partition(";")[0]))


LOCKFILES = {
    "uv.lock": Lockfile("uv lock", uv_holds, uv_covers, "pyproject.toml", _own_version),
    "poetry.lock": Lockfile("poetry lock", never_holds, manifest="pyproject.toml"),
    "pdm.lock": Lockfile("pdm lock", never_holds, manifest="pyproject.toml"),
    "Pipfile.lock": Lockfile("pipenv lock", never_holds, manifest="Pipfile"),
}
