"""Finding a CI job's base in its clone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from greengate import secrets
from greengate.commands.ci.systems import Job
from greengate.errors import CannotJudgeError
from greengate.repo import history
from greengate.repo.clone import Clone

#: The branches that teams start from, beside the default one and those of releases.
_SHARED = ("develop", "development", "dev", "next", "staging", "main", "master", "trunk")
_RELEASES = ("release/", "releases/", "release-", "stable/", "support/")


@dataclass
class Search:
    job: Job
    clone: Clone
    head: str

    @property
    def is_on_default_branch(self) -> bool:
        return not self.job.is_proposal and self.job.branch == self._default_branch

    def named(self, ref: str) -> list[str]:
        return [self._fork_from(self.clone.commit(ref), f"`{ref}`")]

    def implied(self) -> list[str]:
        """The base, then any other commit whose failures are known. With none, every failure counts."""
        if self.job.unreadable:
            raise CannotJudgeError(self.job.unreadable, "Make it readable, or name the base with `--base`.")
        if self.job.is_proposal:
            return [self._of_proposal()]
        before = self.job.before
        if self.is_on_default_branch and before and history.is_null(before):
            return []
        old = None if history.is_null(before) else self.clone.commit(before)
        common = self.clone.merge_base(old, self.head) if old and old != self.head else None
        if self.is_on_default_branch:
            # The last commit alone may not be all of the push.
            if not common and before and old != self.head:
                raise self._out_of_reach(f"{before[:12]}, where the branch stood before this push")
            return [common] if common and common != self.head else self._last_commit()
        if common and common == old:
            return [common, *self._merged_in(common)]
        name = self._default_branch
        fork = self._fork_from(self._tip(name), f"the default branch{f' `{name}`' if name else ''}")
        forks = [fork, *self._other_starts()] if fork != self.head else [fork]
        return history.fork_points(self.clone.repository, self.head, forks) or self._last_commit()

    def _other_starts(self) -> list[str]:
        """Commits of the other branches that this one may have left."""
        own, clone = self.job.branch, self.clone
        if own in _SHARED:
            return []
        shared = (self._tip(name) for name in clone.existing(_SHARED) if name != self._default_branch)
        forks = [fork for tip in shared if tip and (fork := clone.merge_base(tip, self.head))]
        # Once a branch is out, another may have left it, and would excuse all that it had done by then.
        is_new = bool(self.job.before) and history.is_null(self.job.before)
        others = clone.noted_without(self.head)
        return forks + [
            tip for name, tip in others.items() if name != own and (is_new or name.startswith(_RELEASES))
        ]

    @cached_property
    def _default_branch(self) -> str | None:
        return self.job.default_branch or self.clone.default_branch()

    @cached_property
    def _parents(self) -> list[str]:
        return history.named_parents(self.clone.repository, self.head)

    def _tip(self, branch: str | None) -> str | None:
        return self.clone.branch(branch, refresh=self.job.reuses_clone) if branch else None

    def _of_proposal(self) -> str:
        job = self.job
        if job.proposed in self._parents[1:]:  # A test merge. The base that the system names may be stale.
            return self._last_commit()[0]
        target = self.clone.commit(job.base_commit) if job.base_commit else self._tip(job.base_branch)
        base = self._fork_from(target, f"`{job.base_branch or job.base_commit}`")
        if base == self.head or (job.proposed and not self._holds(job.proposed)):
            raise CannotJudgeError(
                "The checkout does not contain the pull request's change, so there is nothing to check.",
                "Check out the pull request or its merge. On GitHub, run on `pull_request`, not `pull_request_target`.",
            )
        return base

    def _holds(self, commit: str) -> bool:
        found = self.clone.commit(commit)
        return found is not None and self.clone.merge_base(found, self.head) == found

    def _last_commit(self) -> list[str]:
        if not self._parents:
            return []
        return [self._fork_from(self.clone.commit("HEAD^"), "the parent of HEAD")]

    def _merged_in(self, before: str) -> list[str]:
        """What a push took from the default branch is not its own doing."""
        repository = self.clone.repository
        tip = self._tip(self._default_branch) if history.has_merges(repository, before, self.head) else None
        fork = tip and self.clone.merge_base(tip, self.head)
        if not fork or fork in (self.head, history.common_ancestor(repository, fork, before)):
            return []
        return [fork]

    def _fork_from(self, commit: str | None, name: str) -> str:
        if commit and (base := self.clone.merge_base(commit, self.head)):
            return base
        raise self._out_of_reach(name)

    def _out_of_reach(self, name: str) -> CannotJudgeError:
        why = f" ({secrets.redact(self.clone.trouble)})" if self.clone.trouble else ""
        return CannotJudgeError(
            f"The base commit cannot be found: this clone has no history in common with {name}{why}.",
            f"{self.job.full_history}, or name another base with `--base`.",
        )
