"""How to tell that a lockfile is out of date, and how to update it."""

from greengate.review.lockfiles.lockfile import Lockfile

LOCKFILES = {
    "mix.lock": Lockfile("mix deps.get", covers=lambda question: question.member.startswith("apps/"))
}
