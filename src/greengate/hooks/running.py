"""Running hooks in a mirror, where they may write, and seeing what each printed and rewrote."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from greengate import globs
from greengate.hooks.framework import Call, Framework, Report
from greengate.mirror.mirror import Mirror
from greengate.model import Hook
from greengate.repo import history
from greengate.repo.git import Git
from greengate.run.narrow import batches
from greengate.tools.commandline import as_target
from greengate.values import field, frozen, replace

#: With no file named, the runners would choose the files themselves. They pass over one that does not exist.
_NO_FILE = ".greengate-no-file"


@frozen
class Place:
    """A mirror that is ready for hooks."""

    mirror: Mirror
    variables: Mapping[str, str]
    #: Why it may not show what its tree alone would.
    doubt: str | None = None


@frozen
class Job:
    """What the runner is asked to do with hooks of one configuration."""

    framework: Framework
    stage: str
    #: From the repository's root.
    files: Sequence[str]
    timeout: float
    #: More of the runner's arguments, and settings for each hook.
    arguments: tuple[str, ...] = ()
    overrides: Mapping[str, object] = field(default_factory=dict)

    def call(self, hooks: Sequence[Hook], place: Place) -> Call:
        folder = globs.parent(hooks[0].file)
        if folder != ".":
            _make_a_repository(place.mirror, folder, self.framework)
        config = self.framework.configuration(hooks, **self.overrides)
        names = [
            as_target(globs.relative(path, folder)) for path in self.files if globs.is_under(path, folder)
        ]
        words = ("run", "--config", config, "--hook-stage", self.stage, *self.arguments)
        top = place.mirror.root / folder
        calls = [
            self.framework.call((*words, *self._selecting(batch, top)), top, place.variables, self.timeout)
            for batch in batches(names or [_NO_FILE])
        ]
        return calls[0] if len(calls) == 1 else _joined(calls)

    def _selecting(self, names: Sequence[str], top: Path) -> list[str]:
        """prek passes over a broken link among `--files`, but takes it from git's index by `--directory`."""
        links = [name for name in names if self.framework.prek and os.path.islink(top / name)]
        broken = [name for name in links if not os.path.exists(top / name)]
        return [*(f"--directory={name}" for name in broken), "--files", *names]


@frozen
class Result:
    """What one hook did to a tree."""

    call: Call
    #: None if the runner did not get to it.
    report: Report | None
    root: str
    #: The new content of each file that it changed; None for one that it deleted.
    rewritten: Mapping[str, bytes | None] = field(default_factory=dict)
    doubt: str | None = None


#: Gives a mirror in which nothing is left of an earlier hook.
Fresh = Callable[[], AbstractContextManager[Place]]


def run_each(job: Job, hooks: Sequence[Hook], fresh: Fresh) -> Iterator[Result]:
    """Each hook's result on the unchanged tree, in order. One call serves until a hook writes or the runner fails."""
    if len(hooks) == 1:
        yield _run_alone(job, hooks[0], fresh)
        return
    with fresh() as place:
        call = job.call(hooks, place)
        changed = bool(changed_files(place.mirror))
    reports = [call.reports.get(at) for at in range(len(hooks))]
    went_well = call.exit_code == 0 and not call.ended
    sound = next(
        (at for at, each in enumerate(reports) if (each.rewrote if each else not went_well)), len(hooks)
    )
    # A hook that stages what it wrote is not reported, so any may have done it.
    unattributed = changed and not any(each and each.rewrote for each in reports)
    if unattributed or not (call.reports or went_well):
        yield from (_run_alone(job, hook, fresh) for hook in hooks)
        return
    share = replace(call, seconds=call.seconds / len(hooks))
    yield from (Result(share, each, str(place.mirror.root), doubt=place.doubt) for each in reports[:sound])
    for rest in filter(None, (hooks[sound : sound + 1], hooks[sound + 1 :])):
        yield from run_each(job, rest, fresh)


def _run_alone(job: Job, hook: Hook, fresh: Fresh) -> Result:
    with fresh() as place:
        call, root = job.call([hook], place), place.mirror.root
        rewritten = {path: _content(root / path) for path in changed_files(place.mirror)}
        if rewritten and (first := call.reports.get(0)) and first.exit_code:
            # A fixer fails because it fixed. What it says the second time is what it cannot fix.
            again = job.call([hook], place)
            call = replace(again, seconds=call.seconds + again.seconds, printed=call.printed + again.printed)
    return Result(call, call.reports.get(0), str(root), rewritten, place.doubt)


def changed_files(mirror: Mirror) -> list[str]:
    """Compared with the tree, not the index: a hook may stage what it writes."""
    git = Git(mirror.root, {"GIT_DIR": str(mirror.root / ".git"), "GIT_WORK_TREE": str(mirror.root)})
    options = ("--name-only", "-z", "--no-renames", "--no-ext-diff", "--ignore-submodules", "--diff-filter=a")
    return git.records("diff", *options, mirror.tree.id, "--")


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def _joined(calls: Sequence[Call]) -> Call:
    """The calls for the parts of a long list of files, as one."""
    reports = {}
    for at in set.intersection(*(set(call.reports) for call in calls)):
        parts = [call.reports[at] for call in calls]
        reports[at] = Report(
            max((each.exit_code for each in parts), key=abs),
            any(each.rewrote for each in parts),
            "\n".join(dict.fromkeys(each.output for each in parts if each.exit_code)),
            parts[0].skipped if all(each.skipped is not None for each in parts) else None,
        )
    worst = max(calls, key=lambda call: (bool(call.ended), abs(call.exit_code)))
    return replace(worst, reports=reports, seconds=sum(call.seconds for call in calls))


def _make_a_repository(mirror: Mirror, folder: str, framework: Framework) -> None:
    """Given a configuration, both runners work at the top of a repository. A nested one's hooks run in its folder."""
    top, repository = mirror.root / folder, framework.repository
    if os.path.lexists(top / ".git"):
        return
    outer, git = Git(mirror.root), Git(top)
    before = outer.maybe("rev-parse", "-q", "--verify", f"HEAD:{folder}")
    branch = outer.maybe("symbolic-ref", "-q", "--short", "HEAD") or "detached"
    git.run("init", "-q", "--template=", f"--object-format={repository.object_format}", "-b", branch)
    alternates = f"{repository.own_objects}\n{repository.objects_dir}\n"
    mirror.slot.write(top / ".git/objects/info/alternates", os.fsencode(alternates))
    if before:
        git.run("update-ref", "HEAD", history.commit_for(repository, before, None))
    git.run("read-tree", f"{mirror.tree.id}:{folder}")
    git.attempt("update-index", "-q", "--refresh")
