"""How to tell that a lockfile is out of date, and how to update it."""

from greengate.review.lockfiles.lockfile import Lockfile, Question


def go_holds(question: Question) -> bool:
    """Go needs a sum for each module that it fetches, and does not mind sums that are left over."""
    replaced = {fact[0] for fact in question.new if "=>" in fact}
    fetched = (fact[-2:] for fact in question.gained if "=>" in fact or fact[0] not in replaced)
    return all(fact[0] == "=>" or f"{' '.join(fact)}/go.mod " in question.lock.text for fact in fetched)


LOCKFILES = {"go.sum": Lockfile("go mod tidy", go_holds)}
