"""Running the fixers on some files of a tree.

They work in a mirror, and only the chosen files come back. So one that cannot be given files, such as
`cargo fmt`, still leaves the rest of the project alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from greengate import globs, secrets
from greengate.gate.hooks import Hooks, is_for_this_run, is_under_framework
from greengate.gate.plan import skipped_by_request
from greengate.gate.request import Policy, Request
from greengate.gate.trees import Trees
from greengate.hooks import mirrors, running
from greengate.mirror.copies import TooLargeError
from greengate.mirror.mirror import Mirror
from greengate.mirror.pool import Mirrors
from greengate.model import Check, Grant, Hook, Kind
from greengate.repo.tree import Tree
from greengate.run import fixes, narrow, select
from greengate.run.bind import Binding, bind
from greengate.run.ignored import Ignored
from greengate.run.inputs import Inputs
from greengate.values import field, frozen, replace


@frozen
class Fixed:
    #: Each rewritten file's content before and after, as a work tree would hold it.
    files: Mapping[str, tuple[bytes, bytes]] = field(default_factory=dict)
    notes: Sequence[str] = ()


@frozen
class _Fixer:
    name: str
    #: Returns why it did not finish, if it did not.
    run: Callable[[Mirror], str | None]
    #: Whether it may read a git-ignored file.
    reads: Callable[[str], bool]


def run_fixers(request: Request, trees: Trees, policy: Policy, tree: Tree, paths: Sequence[str]) -> Fixed:
    repository, is_ignored = trees.repository, globs.gitignore(policy.settings.ignore)
    paths = [path for path in paths if tree.is_file(path) and not is_ignored(path)]
    granted = {grant for grant, given in policy.grants.items() if given} | request.allow
    hooks = Hooks(request, trees, policy, Grant.HOOKS in granted)
    skipped = skipped_by_request(request, policy.profile)
    wanted = [
        check
        for check in policy.profile.checks
        if check.grants <= granted
        and is_for_this_run(check, request)
        and not select.selects(skipped, check.id)
        if not request.only or select.selects(request.only, check.id)
    ]
    checks = select.started_by(wanted, policy.profile, paths)
    # Formatters go last: a linter's fix may need formatting.
    fixers = [
        *_of_tools([each for each in checks if each.kind is not Kind.FORMAT], hooks, paths),
        *_of_hooks([each for each in checks if each.needs_hook_runner and not each.fix], hooks, paths),
        *_of_tools([each for each in checks if each.kind is Kind.FORMAT], hooks, paths),
    ]
    if not fixers:
        return Fixed()
    ignored = Ignored(repository, trees.snapshot, policy.profile)
    with Mirrors(repository, request.cancellation).use(
        "hooks" if any(check.needs_hook_runner for check in checks) else "candidate",
        None,
        lambda slot: Mirror(
            slot, repository, tree, trees.head, ignored, lambda file: any(f.reads(file.path) for f in fixers)
        ),
        slow=False,
        waiting=lambda: request.progress.waiting("fix", "waiting for another greengate run"),
    ) as mirror:
        before = _contents(mirror, paths)
        for fixer in fixers:
            request.progress.started(fixer.name, "fixing")
            try:
                ended = fixer.run(mirror)
            except TooLargeError as error:
                ended = f"it needs a copy of the project, and {error}"
            if ended:  # It may have stopped halfway through a file.
                note = f"Nothing was fixed, because the fixer of {fixer.name} did not finish: {ended}."
                return Fixed(notes=[secrets.redact(note)])
        after = _contents(mirror, list(before))
    return Fixed({path: (before[path], data) for path, data in after.items() if data != before[path]})


def _contents(mirror: Mirror, paths: Sequence[str]) -> dict[str, bytes]:
    files = {path: mirror.root / path for path in paths if path not in mirror.missing}
    return {
        path: file.read_bytes() for path, file in files.items() if file.is_file() and not file.is_symlink()
    }


def _of_tools(checks: Sequence[Check], hooks: Hooks, paths: Sequence[str]) -> Iterator[_Fixer]:
    profile, root = hooks.policy.profile, hooks.trees.repository.root
    # The parts of one configured command share its `fix`.
    for check in {
        (each.fix, each.dir, each.paths) if each.fix else each.id: each for each in checks
    }.values():
        inputs = Inputs(check, profile)
        own = [path for path in paths if globs.is_under(path, check.dir) and inputs.is_source(path)]
        if check.fix:
            own = list(filter(inputs.is_covered, own))
            line = replace(check, argv=(check.fix,), shell=True, tool=None, before=(), configured=True)
            binding = bind(line, profile, root)
        elif check.tool and not check.grants:
            binding = bind(check, profile, root)
            if binding.tool and binding.tool.file_flags is not None:
                own = narrow.among_targets(check, binding.tool, inputs, own)
            own = own if fixes.fixer(binding, own) else []
            binding = hooks.pin(binding) if own else binding
        else:
            continue
        if own and not binding.unavailable:
            timeout = check.timeout or hooks.policy.settings.timeout
            yield _Fixer(check.id, partial(_run_tool, hooks.request, binding, own, timeout), inputs.reads)


def _run_tool(
    request: Request, binding: Binding, paths: Sequence[str], timeout: float, mirror: Mirror
) -> str | None:
    return fixes.apply(binding, paths, mirror.workdir(binding), timeout, request.cancellation)


def _of_hooks(checks: Sequence[Check], hooks: Hooks, paths: Sequence[str]) -> Iterator[_Fixer]:
    """Only running a hook shows whether it rewrites, so all of the commit's hooks run."""
    listed = {check.hook_config: check for check in checks if check.hook_config}
    if not listed or is_under_framework():
        return
    installed = hooks.installer.install(list(listed))
    usable = [
        hook
        for hook, each in installed.items()
        if "pre-commit" in (each.stages or ["pre-commit"]) and not (each.trouble or hook.about_branch)
    ]
    for file in dict.fromkeys(hook.file for hook in usable):
        group = [hook for hook in usable if hook.file == file]
        files = mirrors.files_for(group[0], paths, hooks.policy.profile)
        needs = any(mirrors.needs_dependencies(hook, installed[hook], files) for hook in group)
        run = partial(_run_hooks, hooks, listed[group[0]], group, files, needs)
        yield _Fixer(file, run, (lambda _: True) if needs else (lambda _: False))


def _run_hooks(
    hooks: Hooks, first: Check, group: Sequence[Hook], files: Sequence[str], needs: bool, mirror: Mirror
) -> str | None:
    binding = (
        mirrors.project_binding(first, hooks.policy.profile, hooks.trees.repository.root) if needs else None
    )
    job = running.Job(hooks.installer.framework, "pre-commit", files, hooks.policy.settings.timeout)
    call = job.call(group, mirrors.place_in(mirror, binding))
    was_killed = call.exit_code < 0 or any(
        each.exit_code < 0 or each.exit_code > 128 for each in call.reports.values()
    )
    return call.ended or ("it was killed" if was_killed else None)
