"""One check on one tree: its stored results, and running it there."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from greengate import globs, system
from greengate.baseline.bench import Bench
from greengate.model import Finding, Kind
from greengate.repo.tree import Tree
from greengate.run import fingerprint, narrow, neighbours
from greengate.run.bind import Binding
from greengate.run.ignored import IgnoredInput
from greengate.run.outcome import Outcome, merged
from greengate.run.reach import Reach
from greengate.run.site import Site
from greengate.store import cache, places
from greengate.tools.reading import Reading
from greengate.tools.tool import Argv
from greengate.values import frozen

#: How long a result that depends on more than the tree serves as a baseline.
UNSEALED_LIFE = 3 * 86400
_MOST_FILE_RESULTS = 5000


@frozen
class _FileResults:
    """What a tool that reads one file at a time said of each path and blob, under one set of rules."""

    findings: Mapping[tuple[str, str], tuple[Finding, ...]]


def _file_results(key: str) -> Mapping[tuple[str, str], tuple[Finding, ...]]:
    return (cache.load("results", key, _FileResults) or _FileResults({})).findings


@frozen
class Prerequisite:
    """A check that must run first wherever another does, and the git-ignored folders that it remakes."""

    binding: Binding
    outputs: tuple[str, ...] = ()


@dataclass
class Side:
    bench: Bench
    binding: Binding
    reach: Reach
    tree: Tree
    #: The mirror to run in, where the work tree will not do.
    slot: str
    prerequisites: tuple[Prerequisite, ...] = ()
    #: Git-ignored inputs that were made at this time or later are left out of the mirror.
    without_inputs_since_ns: int | None = None

    @property
    def is_sealed(self) -> bool:
        """Whether its result depends on nothing but what its key holds, and so may stand as a verdict."""
        check = self.binding.check
        if check.cache:
            return True
        static = self.binding.tool and check.kind not in (Kind.TEST, Kind.BUILD)
        unseen = self.binding.volatile or any(map(self.reach.may_read_in, self.bench.ignored.uncounted))
        return bool(static and (check.per_file or not unseen) and not self._neighbours)

    @cached_property
    def _neighbours(self) -> list[str]:
        return neighbours.named_for(self.binding, self.tree, self.bench.repository.root)

    @cached_property
    def ignored_inputs(self) -> list[IgnoredInput]:
        reads = self.reach.is_config if self.binding.check.per_file else self.reach.reads
        return [each for each in self.bench.ignored.inputs if reads(each.path)]

    @cached_property
    def _machine(self) -> str:
        # A remade folder is a function of the tree, which the key already holds.
        remade = [folder for each in self.prerequisites for folder in each.outputs]
        inputs = [
            (each.path, each.stamp and each.stamp[:2])
            for each in self.ignored_inputs
            if not any(globs.is_under(each.path, folder) for folder in remade)
        ]
        machine = fingerprint.machine(self.binding, self.bench.repository.root, self.bench.executor)
        return cache.digest(machine, inputs, remade, self.without_inputs_since_ns)

    @cached_property
    def _content(self) -> str:
        return cache.digest(fingerprint.command(self.binding.check), self.reach.digest(self.tree))

    def _key(self, argv: Argv) -> str:
        return cache.digest(self._content, self._machine, argv)

    def stored(self, argv: Argv | None = None) -> Outcome | None:
        found = self.bench.recall(self._key(argv or self.binding.check.argv))
        if found and (self.is_sealed or time.time() - found.finished_at < UNSEALED_LIFE):
            return replace(found, cached=True, seconds=0.0)
        return None

    def recorded_in_place(self) -> Outcome | None:
        """What the whole check said while this tree was the work tree, whatever was installed then."""
        return self.bench.recall(cache.digest("in place", self._content))

    def store(self, outcome: Outcome, argv: Argv | None = None, *, whole: bool = False) -> None:
        if not outcome.worth_keeping or (outcome.doubt and self.slot == "candidate"):
            return
        keys = [self._key(argv or self.binding.check.argv)]
        if whole and self.in_place:
            keys.append(cache.digest("in place", self._content))

        def save() -> None:
            for key in keys:
                cache.save("results", key, outcome)

        self.bench.keep(save, unless_touched=self.reach if self.in_place else None)

    def run(self, argv: Argv | None = None) -> Outcome:
        """Run the whole check, or a narrower command."""
        check = self.binding.check
        if argv is None and narrow.takes_files(check):
            return self._run_on(list(filter(self.reach.is_covered, self.tree.paths)))
        site, doubt = self._site
        self.bench.announce(check.id, "running" if self.slot == "candidate" else "running on the base")
        outcome = self.bench.executor.execute(self.binding, argv or check.argv, site)
        return replace(
            outcome, in_place=self.in_place, doubt=doubt or (None if check.per_file else outcome.doubt)
        )

    def _run_on(self, files: Sequence[str]) -> Outcome:
        return merged(
            [self.run(argv) for argv in narrow.commands_for(self.binding.check, self.binding.tool, files)]
        )

    def on_files(self, files: Sequence[str], *, only_stored: bool = False) -> Outcome | None:
        """What it says of just these files. A tool that reads one at a time sees each version once."""
        if not (self.binding.check.per_file and self.is_sealed):
            return None if only_stored else self._run_on(files)
        if whole := self.stored():
            return whole.about(files)
        rules = (fingerprint.command(self.binding.check), self.reach.rules_digest(self.tree), self._machine)
        key = cache.digest("files", *rules)
        seen = _file_results(key) if self.bench.use_cache else {}
        versions = {path: (path, self.tree.object_id(path)) for path in files}
        unseen = [path for path in files if versions[path] not in seen]
        recalled = tuple(finding for path in files for finding in seen.get(versions[path], ()))
        known = Outcome(Reading(recalled), cached=True)
        if not unseen:
            return known
        if only_stored:
            return None
        fresh = self._run_on(unseen)
        by_path: dict[str | None, list[Finding]] = {path: [] for path in unseen}
        for finding in fresh.findings:
            by_path.setdefault(finding.path, []).append(finding)
        complete = fresh.readable and not fresh.reading.stopped and len(by_path) == len(unseen)
        if complete:
            learnt = {
                versions[path]: tuple(by_path[path]) for path in unseen if path not in fresh.reading.unread
            }

            def save() -> None:
                # Read again: the other side of the change adds to the same entry.
                newest = list({**_file_results(key), **learnt}.items())[-_MOST_FILE_RESULTS:]
                cache.save("results", key, _FileResults(dict(newest)))

            self.bench.keep(save, unless_touched=self.reach if self.in_place else None)
        return merged([fresh, known])

    @cached_property
    def _unignored_litter(self) -> list[Mapping[str, str]]:
        """The remedy for each path that the tool would leave where git sees it."""
        tool, folder = self.binding.tool, self.binding.check.dir
        written: dict[str, Mapping[str, str]] = {name: {} for name in self.binding.check.writes}
        litter = {
            globs.join(folder, name) + "/" * name.endswith("/"): remedy
            for name, remedy in {**(tool.litter if tool else {}), **written}.items()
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
    def _site(self) -> tuple[Site, str | None]:
        """Where it runs, and why that place cannot be trusted."""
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
        return replace(Site.in_place(self.bench.repository, self.tree), variables=variables), None

    def _in_a_mirror(self) -> tuple[Site, str | None]:
        from greengate.baseline import audit

        bench = self.bench
        mirror = bench.mirrors.mirror(self.slot, self.tree, self._wants)
        site = bench.mirrors.site(mirror, self.binding)
        bench.mirrors.link_beside(mirror, self._neighbours)
        doubt = audit.leak(self.binding, site, bench.repository.root)
        if lacking := next(filter(self.reach.reads, mirror.lacking), None):
            doubt = doubt or f"the mirror could not be given {lacking}"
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
        return site, doubt

    def _wants(self, each: IgnoredInput) -> bool:
        since = self.without_inputs_since_ns
        if since is not None and each.is_derived_since(since):
            return False
        return any(reach.reads(each.path) for reach in self.bench.reaches)
