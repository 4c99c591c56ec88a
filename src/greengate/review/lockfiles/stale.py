"""Pairs each changed manifest with its lockfile, and asks whether that still holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain

from greengate import globs
from greengate.detect import ecosystems
from greengate.detect.ecosystem import Ecosystem
from greengate.detect.survey import Survey
from greengate.model import Change, Finding
from greengate.review.diff import FileDiff, finding, read
from greengate.review.languages import name_of
from greengate.review.lockfiles.lockfile import Fact, Lockfile, Question, facts_of
from greengate.tools import registry


@cache
def _known(ecosystem: str) -> Mapping[str, Lockfile]:
    return registry.load(ecosystem, "lockfiles").LOCKFILES if registry.has(ecosystem, "lockfiles") else {}


def stale_in(manifests: list[FileDiff], change: Change) -> Iterator[Finding]:
    changed = set(change.paths)
    survey = None
    for ecosystem in ecosystems.every():
        for file in filter(lambda file: _reads(ecosystem, file.path), manifests):
            nearest, *above = _lockfiles(file.path, ecosystem, change) or [[]]
            if not nearest or not changed.isdisjoint(nearest) or not (facts := _declared(ecosystem, file)):
                continue
            if facts[0] == facts[1] and not any(
                _known(ecosystem.name)[name_of(lock)].version_in for lock in nearest
            ):
                continue
            survey = survey or Survey(change.candidate)
            own, outer = (
                [
                    Question(
                        file,
                        *facts,
                        read(change.candidate, lock),
                        _known(ecosystem.name)[name_of(lock)],
                        survey,
                    )
                    for lock in locks
                ]
                for locks in (nearest, chain(*above))
            )
            # A workspace's lockfile counts, and not one that a member has kept from its time alone.
            workspace = [question for question in outer if _is_covered(question)]
            if changed.isdisjoint(each.lock.path for each in workspace) and all(
                map(_is_stale, own + workspace)
            ):
                yield _finding((workspace or own)[0])


def _reads(ecosystem: Ecosystem, path: str) -> bool:
    return globs.named((*ecosystem.manifests, *ecosystem.declares))(path)


def _lockfiles(manifest: str, ecosystem: Ecosystem, change: Change) -> list[list[str]]:
    """Those of each folder that has any, from the manifest's own upwards."""
    names = [
        name
        for name in ecosystem.lockfiles
        if (known := _known(ecosystem.name).get(name)) and globs.named((known.manifest or "*",))(manifest)
    ]
    return [
        locks
        for folder in globs.ancestors(globs.parent(manifest))
        if (locks := [path for name in names if (path := globs.join(folder, name)) in change.candidate.paths])
    ]


def _declared(ecosystem: Ecosystem, file: FileDiff) -> tuple[frozenset[Fact], frozenset[Fact]] | None:
    """Before and after. A manifest that cannot be read is the syntax check's to report."""
    try:
        old = facts_of(ecosystem.declared(file.path, file.old.text) if file.old.text else None)
        new = facts_of(ecosystem.declared(file.path, file.new.text))
    except ValueError:
        return None
    return old, new


def _is_covered(question: Question) -> bool:
    try:
        return question.member == "." or question.format.covers(question)
    except ValueError:
        return False


def _is_stale(question: Question) -> bool:
    try:
        if question.old == question.new and len({*question.versions}) == 1:
            return False
        return _is_covered(question) and not question.format.holds(question)
    except ValueError:
        # What cannot be read holds nothing.
        return question.member == "."


def _finding(question: Question) -> Finding:
    lock, manifest = question.lock.path, question.manifest
    lockfile = question.format
    where = "" if question.root == "." else f" in `{question.root}`"
    what = "version" if question.old == question.new else "dependencies"
    message = (
        f"The {what} changed and `{lock}` did not{_damage(lockfile, question)}. "
        f"Run `{lockfile.update}`{where} and commit the lockfile too."
    )
    old_words = {word for fact in question.old for word in fact}
    words = [
        word for facts in (question.gained, question.lost) for fact in sorted(facts) for word in fact if word
    ]
    words.sort(key=lambda word: word in old_words)
    return finding("stale-lockfile", message, manifest.path, manifest.line_with(*words or [what]))


def _damage(lockfile: Lockfile, question: Question) -> str:
    try:
        lockfile.holds(question)
    except ValueError as error:
        return f"; it cannot be read ({error})"
    return ""
