"""Comparing the packages that two trees ask for with those that are installed. Nothing here runs anything."""

from __future__ import annotations

from collections.abc import Callable

from greengate.detect.packages import Packages, Wanted
from greengate.values import frozen


@frozen
class Versions:
    candidate: Wanted
    #: What the user has installed. For a schema, the content that its code was generated from.
    present: Packages
    #: Whether a range allows a version.
    allows: Callable[[str, str], bool]

    def altered_since(self, base: Wanted) -> bool:
        """Whether what is installed may hold a part of the change."""
        return base.other != self.candidate.other or any(
            self._fits(self.candidate, name, base) or not self._fits(base, name, self.candidate)
            for name in self._changed(base)
        )

    def not_installed_since(self, base: Wanted) -> list[str]:
        """The packages that the change alters, and that are installed as they were."""
        return [name for name in self._changed(base) if not self._fits(self.candidate, name, base)]

    def may_be_behind_since(self, base: Wanted) -> bool:
        """Also true where no version tells the two trees' packages apart, as with one taken from git."""
        return (
            bool(self.not_installed_since(base))
            or base.other != self.candidate.other
            or any(name in base.locked and self._fits(base, name) for name in self._changed(base))
        )

    @property
    def outdated(self) -> list[str]:
        """Those that are installed in another version than the locked or declared one."""
        names = {*self.candidate.locked, *self.candidate.declared}.intersection(self.present)
        return sorted(name for name in names if not self._fits(self.candidate, name))

    @property
    def absent(self) -> list[str]:
        return sorted(self.candidate.required.difference(self.present))

    def _changed(self, base: Wanted) -> list[str]:
        """A package that is not installed counts only if the change removes it, which may be why it is not."""
        candidate = self.candidate

        def differs(name: str) -> bool:
            if name in base.locked and base.locked[name] == candidate.locked.get(name):
                # Another range brings nothing new while the lockfile holds.
                return base.declared.get(name) != candidate.declared.get(name) and not self._fits(base, name)
            return _asked(base, name) != _asked(candidate, name)

        names = {name for each in (base, candidate) for name in (*each.locked, *each.declared, *each.schemas)}
        return sorted(
            name
            for name in names
            if (name in self.present or not (any(_asked(candidate, name)) or name in base.schemas))
            and differs(name)
        )

    def _fits(self, wanted: Wanted, name: str, other: Wanted | None = None) -> bool:
        """Beside another tree, the ranges that differ decide: a loose one that both have says nothing."""
        locked, declared, schema = _asked(wanted, name)
        versions = self.present.get(name)
        if not versions or not (locked or declared or schema):
            return not (versions or locked or declared or schema)
        if locked:
            exact = {each.partition(" ")[0] for each in locked}
            return "" in exact or versions <= exact
        if declared:
            declared = declared.difference(other.declared.get(name, ()) if other else ()) or declared
            # Each of several ranges may be for another platform, or another member of the workspace.
            return any(self.allows(each, version) for each in declared for version in versions)
        return schema in versions


def _asked(wanted: Wanted, name: str) -> tuple[frozenset[str] | None, frozenset[str] | None, str | None]:
    return wanted.locked.get(name), wanted.declared.get(name), wanted.schemas.get(name)
