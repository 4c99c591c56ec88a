"""`stale-lockfile`: a manifest's dependencies changed, and its lockfile neither changed nor agrees."""

from __future__ import annotations

from collections.abc import Iterator

from greengate.globs import named
from greengate.model import Finding
from greengate.review.diff import Diff

#: Loading the ecosystems is not free, and most changes touch nothing with one of these names.
_MANIFESTS = (
    *("package.json", "pnpm-workspace.yaml", "deno.json*", "pyproject.toml", "Pipfile", "go.mod"),
    *("Cargo.toml", "Gemfile", "*.gemspec", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift"),
    *("Podfile", "*.gradle", "*.gradle.kts", "*.versions.toml", "*.??proj", "Directory.Packages.props"),
    *("gleam.toml", "rebar.config", "*.tf", "*.tofu", "*.cabal", "stack.yaml", "cpanfile", "MODULE.bazel"),
)


def stale_lockfiles(diff: Diff) -> Iterator[Finding]:
    manifests = [file for file in diff.own if file.edit.new and named(_MANIFESTS)(file.path)]
    # With no base, a lockfile can only have come with its manifest.
    if manifests and diff.change.base.paths:
        from greengate.review.lockfiles.stale import stale_in

        yield from stale_in(manifests, diff.change)
