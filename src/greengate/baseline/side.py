"""What one check says of one tree: recalled where it can be, and else found out and stored."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from greengate import globs
from greengate.baseline.footing import Footing
from greengate.model import Finding, Kind
from greengate.run import fingerprint, narrow
from greengate.run.ignored import IgnoredInput
from greengate.run.outcome import Outcome, merged
from greengate.store import cache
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


class Side(Footing):
    @property
    def is_sealed(self) -> bool:
        """Whether its result depends on nothing but what its key holds, and so may stand as a verdict."""
        check = self.binding.check
        if check.cache:
            return True
        static = self.binding.tool and check.kind not in (Kind.TEST, Kind.BUILD)
        unseen = self.binding.volatile or any(map(self.reach.may_read_in, self.bench.ignored.uncounted))
        return bool(static and (check.per_file or not unseen) and not self.neighbours)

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
        ready = self.ready
        self.bench.announce(check.id, "running" if self.slot == "candidate" else "running on the base")
        outcome = self.bench.executor.execute(self.binding, argv or check.argv, ready.site)
        return replace(
            outcome,
            reading=replace(outcome.reading, unread=(*outcome.reading.unread, *ready.lacking)),
            in_place=self.in_place,
            doubt=ready.doubt or (None if check.per_file else outcome.doubt),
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
