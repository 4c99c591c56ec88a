"""How to tell that a lockfile is out of date, and how to update it."""

from greengate.review.lockfiles.lockfile import Lockfile

LOCKFILES = {"packages.lock.json": Lockfile("dotnet restore --force-evaluate")}
