"""How to tell that a lockfile is out of date, and how to update it."""

from greengate.review.lockfiles.lockfile import Lockfile, never_holds

LOCKFILES = {"composer.lock": Lockfile("composer update --minimal-changes", never_holds)}
