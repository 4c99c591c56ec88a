"""How to tell that a lockfile is out of date, and how to update it."""

from greengate.review.lockfiles.lockfile import Lockfile

LOCKFILES = {
    "cabal.project.freeze": Lockfile("cabal freeze --enable-tests --enable-benchmarks", manifest="*.cabal"),
    "stack.yaml.lock": Lockfile("stack build --dry-run", manifest="stack.yaml"),
}
