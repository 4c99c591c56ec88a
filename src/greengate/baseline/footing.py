"""Where one check runs on one tree: in the work tree if that will do, and else in a mirror."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from greengate import globs, system
from greengate.baseline.bench import Bench
from greengate.repo.tree import Tree
from greengate.run import neighbours
from greengate.run.bind import Binding
from greengate.run.ignored import IgnoredInput
from greengate.run.reach import Reach
from greengate.run.site import Site
from greengate.store import places
from greengate.values import frozen


@frozen
class Prerequisite:
    """A check that must run first wherever another does, and the git-ignored folders that it remakes."""

    binding: Binding
    outputs: tuple[str, ...] = ()


@frozen
class Ready:
    site: Site
    #: Why that place cannot be trusted.
    doubt: str | None = None
    #: The files that it could not be given.
    lacking: Sequence[str] = ()


@frozen
class Footing:
    bench: Bench
    binding: Binding
    reach: Reach
    tree: Tree
    #: The mirror to run in, where the work tree will not do.
    slot: str
    prerequisites: tuple[Prerequisite, ...] = ()
    #: Git-ignored inputs that were made at this time or later are left out of the mirror.
    without_inputs_since_ns: int | None = None

    @cached_property
    def neighbours(self) -> list[str]:
        return neighbours.named_for(self.binding, self.tree, self.bench.repository.root)

    @cached_property
    def _unignored_litter(self) -> list[Mapping[str, str]]:
        """The remedy for each path that the tool would leave where git sees it."""
        tool, folder = self.binding.tool, self.binding.check.dir
        written: dict[str, Mapping[str, str]] = {name: {} for name in self.binding.check.writes}
        litter = {
            globs.join(folder, name) + "/" * name.endswith("/"): remedy
            for name, remedy in {**(tool.outputs if tool else {}), **written}.items()
            if globs.join(folder, name) not in self.tree.paths
        }
        ignored = self.bench.repository.ignored_among(list(litter)) if litter else set()
        return [remedy for path, remedy in litter.items() if path not in ignored]

    @cached_property
    def in_place(self) -> bool:
        return (
            self.slot == "candidate"
            and self.tree.id == self.bench.snapshot.tree
            and all(self._unignored_litter)
        )

    @cached_property
    def ready(self) -> Ready:
        if not self.in_place:
            try:
                return self._in_a_mirror()
            except OSError as error:
                raise places.unwritable(self.bench.repository.cache_dir, error) from None
        tool = self.binding.tool
        variables = {name: value for remedy in self._unignored_litter for name, value in remedy.items()}
        if tool and tool.cold and self.bench.edited_within_a_second:
            variables |= tool.cold
        self.bench.ran_in_place.append(self.reach)
        return Ready(replace(Site.in_place(self.bench.repository, self.tree), variables=variables))

    def _in_a_mirror(self) -> Ready:
        from greengate.baseline import audit

        bench = self.bench
        mirror = bench.mirrors.mirror(self.slot, self.tree, self._wants)
        site = bench.mirrors.site(mirror, self.binding)
        bench.mirrors.link_beside(mirror, self.neighbours)
        doubt = audit.leak(self.binding, site, bench.repository.root)
        if lacking := list(filter(self.reach.reads, mirror.lacking)):
            doubt = doubt or f"the mirror could not be given {lacking[0]}"
        with mirror.lock:
            for each in self.prerequisites:
                first = each.binding.check
                if first.id not in mirror.prepared:
                    for folder in each.outputs:
                        system.remove_tree(mirror.root / folder)
                    bench.announce(self.binding.check.id, f"running {first.id} in a mirror")
                    done = bench.executor.execute(
                        each.binding, first.argv, bench.mirrors.site(mirror, each.binding)
                    )
                    mirror.prepared[first.id] = done.green
                if each.outputs and not mirror.prepared[first.id]:
                    doubt = doubt or f"{first.id} failed in the mirror"
        return Ready(site, doubt, lacking)

    def _wants(self, each: IgnoredInput) -> bool:
        since = self.without_inputs_since_ns
        if since is not None and each.is_derived_since(since):
            return False
        return any(reach.reads(each.path) for reach in self.bench.reaches)
