"""Pairs each changed manifest with its lockfile, and asks whether that still holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import chain

from greengate import globs
from greengate.detect import ecosystems
from greengate.detect.ecosystem import Ecosystem
from greengate.detect.survey import Survey
from greengate.model import Change, Finding
from greengate.review.diff import FileDiff, finding, read
from greengate.review.languages import name_of
from greengate.review.lockfiles import node, others
from greengate.review.lockfiles.question import Fact, Question, facts_of
from greengate.values import frozen


@frozen
class _Lockfile:
    update: str
    #: Whether it holds the manifest's dependencies as they now are.
    holds: Callable[[Question], bool] = others.names_everything
    #: Whether it covers a manifest in a folder below its own.
    covers: Callable[[Question], bool] = lambda _question: False
    #: The one manifest that it is made from, in an ecosystem that has several.
    manifest: str | None = None


_LOCKFILES: Mapping[str, _Lockfile] = {
    "package-lock.json": _Lockfile("npm install", node.npm_holds, node.covers),
    "npm-shrinkwrap.json": _Lockfile("npm install", node.npm_holds, node.covers),
    "pnpm-lock.yaml": _Lockfile("pnpm install", node.pnpm_holds, node.covers),
    "yarn.lock": _Lockfile("yarn install", node.yarn_holds, node.covers),
    "bun.lock": _Lockfile("bun install", node.bun_holds, node.covers),
    "bun.lockb": _Lockfile("bun install", others.never_holds, node.covers),
    "uv.lock": _Lockfile("uv lock", others.uv_holds, others.uv_covers, "pyproject.toml"),
    "poetry.lock": _Lockfile("poetry lock", others.never_holds, manifest="pyproject.toml"),
    "pdm.lock": _Lockfile("pdm lock", others.never_holds, manifest="pyproject.toml"),
    "Pipfile.lock": _Lockfile("pipenv lock", others.never_holds, manifest="Pipfile"),
    "go.sum": _Lockfile("go mod tidy", others.go_holds),
    "Cargo.lock": _Lockfile("cargo update --workspace", others.cargo_holds, others.cargo_covers),
    "composer.lock": _Lockfile("composer update --minimal-changes", others.never_holds),
    "deno.lock": _Lockfile("deno install"),
    "Gemfile.lock": _Lockfile("bundle install"),
    "mix.lock": _Lockfile("mix deps.get", covers=lambda question: question.member.startswith("apps/")),
    "pubspec.lock": _Lockfile("dart pub get"),
    "Package.resolved": _Lockfile("swift package resolve"),
    "Podfile.lock": _Lockfile("pod install"),
    "gradle.lockfile": _Lockfile("gradle dependencies --write-locks"),
    "packages.lock.json": _Lockfile("dotnet restore --force-evaluate"),
    "manifest.toml": _Lockfile("gleam deps download"),
    "rebar.lock": _Lockfile("rebar3 upgrade --all"),
    ".terraform.lock.hcl": _Lockfile("terraform init -upgrade"),
    "cabal.project.freeze": _Lockfile("cabal freeze --enable-tests --enable-benchmarks", manifest="*.cabal"),
    "stack.yaml.lock": _Lockfile("stack build --dry-run", manifest="stack.yaml"),
    "cpanfile.snapshot": _Lockfile("carton install"),
    "MODULE.bazel.lock": _Lockfile("bazel mod deps"),
}


def stale_in(manifests: list[FileDiff], change: Change) -> Iterator[Finding]:
    changed = set(change.paths)
    survey = None
    for ecosystem in ecosystems.every():
        for file in filter(lambda file: _reads(ecosystem, file.path), manifests):
            nearest, *above = _lockfiles(file.path, ecosystem, change) or [[]]
            if not nearest or not changed.isdisjoint(nearest) or not (facts := _declared(ecosystem, file)):
                continue
            survey = survey or Survey(change.candidate)
            own, outer = (
                [Question(file, *facts, read(change.candidate, lock), survey) for lock in locks]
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
        if name in _LOCKFILES and globs.named((_LOCKFILES[name].manifest or "*",))(manifest)
    ]
    return [
        locks
        for folder in globs.ancestors(globs.parent(manifest))
        if (locks := [path for name in names if (path := globs.join(folder, name)) in change.candidate.paths])
    ]


def _declared(ecosystem: Ecosystem, file: FileDiff) -> tuple[frozenset[Fact], frozenset[Fact]] | None:
    """Before and after, if they differ. A manifest that cannot be read is the syntax check's to report."""
    try:
        old = facts_of(ecosystem.declared(file.path, file.old.text) if file.old.text else None)
        new = facts_of(ecosystem.declared(file.path, file.new.text))
    except ValueError:
        return None
    return None if old == new else (old, new)


def _is_covered(question: Question) -> bool:
    try:
        return question.member == "." or _LOCKFILES[name_of(question.lock.path)].covers(question)
    except ValueError:
        return False


def _is_stale(question: Question) -> bool:
    try:
        return _is_covered(question) and not _LOCKFILES[name_of(question.lock.path)].holds(question)
    except ValueError:
        # What cannot be read holds nothing.
        return question.member == "."


def _finding(question: Question) -> Finding:
    lock, manifest = question.lock.path, question.manifest
    lockfile = _LOCKFILES[name_of(lock)]
    where = "" if question.root == "." else f" in `{question.root}`"
    message = (
        f"The dependencies changed and `{lock}` did not{_damage(lockfile, question)}. "
        f"Run `{lockfile.update}`{where} and commit the lockfile too."
    )
    old_words = {word for fact in question.old for word in fact}
    words = [
        word for facts in (question.gained, question.lost) for fact in sorted(facts) for word in fact if word
    ]
    words.sort(key=lambda word: word in old_words)
    return finding("stale-lockfile", message, manifest.path, manifest.line_with(*words))


def _damage(lockfile: _Lockfile, question: Question) -> str:
    try:
        lockfile.holds(question)
    except ValueError as error:
        return f"; it cannot be read ({error})"
    return ""
