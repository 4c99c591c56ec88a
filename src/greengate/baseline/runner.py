"""Running one check on one tree: in the work tree if that will do, and otherwise in a mirror."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from greengate import globs
from greengate.baseline.context import RunContext
from greengate.baseline.lines import Base
from greengate.detect.ecosystem import Workdir
from greengate.model import Check, Kind
from greengate.process import Cancellation
from greengate.repo.tree import Tree
from greengate.run import narrow, select, workdir
from greengate.run.bind import Binding, bind
from greengate.run.execute import execute
from greengate.run.ignored import IgnoredFile
from greengate.run.inputs import Inputs
from greengate.run.outcome import Outcome, merged
from greengate.store import places
from greengate.tools.tool import Argv
from greengate.values import frozen, replace

if TYPE_CHECKING:
    from greengate.mirror.mirror import Mirror

T = TypeVar("T")


@frozen
class CheckRunner:
    context: RunContext
    binding: Binding
    inputs: Inputs
    #: None for the candidate.
    base: Base | None = None
    #: Git-ignored files that were generated at this time or later are left out of the mirror.
    without_generated_since_ns: int | None = None
    #: Stops its programs alone, in place of the run's.
    cancellation: Cancellation | None = None

    @property
    def check(self) -> Check:
        return self.binding.check

    @cached_property
    def tree(self) -> Tree:
        return self.context.repository.tree(
            (self.base.revision if self.base else self.context.candidate).tree
        )

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """Work something out once for this check and tree."""
        if name not in self.__dict__:
            self.__dict__[name] = compute()
        return cast("T", self.__dict__[name])

    @cached_property
    def prerequisites(self) -> list[Check]:
        """The checks that must run first wherever this one does, in order."""
        planned = self.context.planned
        own = planned[self.check.id].check if self.check.id in planned else self.check
        needed = select.with_needs([own], [each.check for each in planned.values()])
        return [first for wave in select.waves(needed, lambda _: 0) for first in wave if first.id != own.id]

    def outputs_of(self, *checks: Check) -> list[str]:
        """The git-ignored folders that these checks make again."""
        folders = {check.dir for check in checks}
        return [
            name for each in self.context.profile.projects if each.dir in folders for name in each.outputs
        ]

    @cached_property
    def in_place(self) -> bool:
        """Whether the work tree is this tree, as far as the check can tell, and stays so when it runs."""
        context, reads = self.context, self.inputs.reads
        if self.binding.installed:
            return False
        if self.base or not context.may_run_in_place or any(map(reads, context.ignored.untracked_by_change)):
            return False
        differs = context.candidate.tree != context.snapshot.tree or context.snapshot.omitted
        if differs and (not self.check.per_file or any(map(reads, context.unstaged))):
            return False
        return all(self._unignored_output) and not self._borrows_code()

    def run(self, argv: Argv | None = None, *, clean: bool = False) -> Outcome:
        """Run the whole check, or a narrower command. `clean` asks for a mirror with nothing left in it."""
        if argv is None and narrow.takes_files(self.check):
            return self.run_on(list(filter(self.inputs.is_covered, self.tree.paths)), clean=clean)
        if self.in_place and not clean:
            self.context.ran_in_place.append(self.inputs)
            self.context.ignored.note_files()
            return replace(self._execute(self.binding, argv, self._work_tree), in_place=True)
        from greengate.mirror.copies import TooLargeError

        try:
            with self.mirror(clean=clean) as mirror:
                return self._run_in(mirror, argv)
        except TooLargeError as error:
            remedy = "Commit or stash your other edits and run `greengate run`, which then needs no copy"
            return Outcome(trouble=f"it needs a copy of the project, and {error}. {remedy}", aborted=True)

    def run_on(self, files: Sequence[str], *, clean: bool = False) -> Outcome:
        commands = narrow.commands_for(self.check, self.binding.tool, files)
        return merged([self.run(argv, clean=clean) for argv in commands])

    @contextmanager
    def mirror(self, *, clean: bool = False) -> Iterator[Mirror]:
        from greengate.mirror.mirror import Mirror

        context, since = self.context, self.without_generated_since_ns
        head = (self.base.revision.commit if self.base else None) or context.head

        installed = self.binding.installed

        def is_wanted(file: IgnoredFile) -> bool:
            left_out = since is not None and file.is_generated_since(since)
            return not left_out and any(inputs.reads(file.path) for inputs in context.planned.values())

        try:
            with context.mirrors.use(
                "base" if self.base else "candidate",
                None if clean else (self.tree.id, head, since, *(own.key for own in installed)),
                lambda slot: Mirror(
                    slot, context.repository, self.tree, head, context.ignored, is_wanted, installed
                ),
                slow=self.check.kind in (Kind.TEST, Kind.BUILD),
                waiting=lambda: context.explain_wait(self.check.id, "waiting for another greengate run"),
            ) as mirror:
                yield mirror
        except OSError as error:
            raise places.unwritable(context.repository.cache_dir, error) from None

    def _run_in(self, mirror: Mirror, argv: Argv | None) -> Outcome:
        from greengate.mirror import audit
        from greengate.mirror.copies import TooLargeError

        repository, tool = self.context.repository, self.binding.tool
        placed = mirror.workdir(self.binding)
        is_read_only = tool and not (tool.builds or self.check.writes or self.check.grants)
        if not is_read_only and (exposed := mirror.exposed_to(self.inputs.may_read_in)):
            raise TooLargeError(
                f"{exposed}, too much to copy. Without a copy the check could change your files"
            )
        lenders = self.context.ignored.lenders
        doubt = audit.leak(self.binding, placed, self.tree, repository.root, lenders)
        remade = self.outputs_of(*self.prerequisites)
        wanted = (path for path in mirror.missing if not any(globs.is_under(path, each) for each in remade))
        missing = list(filter(self.inputs.reads, wanted))
        doubt = doubt or (f"{missing[0]} could not be copied" if missing else None)
        doubt = self._run_prerequisites(mirror) or doubt
        outcome = self._execute(self.binding, argv, placed)
        return replace(
            outcome,
            unread=(*outcome.unread, *missing),
            doubt=doubt or (None if self.check.per_file else outcome.doubt),
        )

    def _run_prerequisites(self, mirror: Mirror) -> str | None:
        """Returns why the mirror lacks what one of them should have made."""
        failure = None
        with mirror.lock:
            for first in self.prerequisites:
                if first.id not in mirror.prepared:
                    for folder in self.outputs_of(first):
                        mirror.slot.remove(mirror.root / folder)
                    binding = bind(
                        first, self.context.profile, self.context.repository.root, mirror.installed
                    )
                    mirror.prepared[first.id] = self._execute(binding, None, mirror.workdir(binding)).green
                if self.outputs_of(first) and not mirror.prepared[first.id]:
                    failure = failure or f"{first.id} failed there"
        return failure

    def _execute(self, binding: Binding, argv: Argv | None, placed: Workdir) -> Outcome:
        context, check = self.context, binding.check
        doing = "running" if check.id == self.check.id else f"running {check.id} first"
        context.announce(self.check.id, f"{doing} on the base" if self.base else doing)
        timeout = check.timeout or context.timeout
        return execute(
            binding,
            argv or check.argv,
            placed,
            timeout,
            self.cancellation or context.cancellation,
            context.redact,
        )

    @cached_property
    def _work_tree(self) -> Workdir:
        tool, root = self.binding.tool, self.context.repository.root
        variables = {name: value for each in self._unignored_output for name, value in each.items()}
        if tool and tool.cold and self.context.edited_within_a_second:
            variables |= tool.cold
        for folder in tool.expects if tool else ():
            (root / self.check.dir / folder).mkdir(parents=True, exist_ok=True)
        return workdir.in_place(self.binding, self.context.repository, self.tree, variables)

    def _borrows_code(self) -> bool:
        repository = self.context.repository
        if self.check.per_file or not (lenders := self.context.ignored.lenders):
            return False
        from greengate.mirror import audit

        return bool(
            audit.borrowed(self.binding, workdir.in_place(self.binding, repository, self.tree), lenders)
        )

    @cached_property
    def _unignored_output(self) -> list[Mapping[str, str]]:
        """For each path that the tool would leave where git sees it, the variables that send it elsewhere."""
        tool, folder = self.binding.tool, self.check.dir
        written: dict[str, Mapping[str, str]] = {name: {} for name in self.check.writes}
        output = {
            globs.join(folder, name) + "/" * name.endswith("/"): variables
            for name, variables in {**(tool.outputs if tool else {}), **written}.items()
            if globs.join(folder, name) not in self.tree.paths
        }
        ignored = self.context.repository.ignored_among(list(output)) if output else set()
        return [variables for path, variables in output.items() if path not in ignored]
