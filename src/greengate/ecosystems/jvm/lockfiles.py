"""How to tell that a lockfile is out of date, and how to update it."""

from greengate.review.lockfiles.lockfile import Lockfile

LOCKFILES = {"gradle.lockfile": Lockfile("gradle dependencies --write-locks")}
