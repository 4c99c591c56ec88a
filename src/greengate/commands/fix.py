"""`greengate fix`: the detected fixers, on the changed files and no others.

The fixers work in a mirror, and only the chosen files come back. So one that cannot be given files, such as
`cargo fmt`, still leaves the rest of the project alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from greengate import globs
from greengate.gate import pipeline
from greengate.gate.policy import policy_of
from greengate.gate.request import Policy, Request
from greengate.gate.trees import Trees, trees_of
from greengate.mirror.mirror import Mirror
from greengate.mirror.pool import Mirrors
from greengate.model import Kind, Mode, Verdict
from greengate.repo.repository import Repository
from greengate.run import fixes, narrow, select
from greengate.run.bind import bind
from greengate.run.ignored import Ignored
from greengate.run.inputs import Inputs
from greengate.store import saving
from greengate.text import some_of


def fix(request: Request) -> Verdict:
    """Fix, then check again. The verdict's notes say what was fixed and what was left alone."""
    repository = Repository.open(request.directory)
    trees = trees_of(request, repository)
    policy = request.policy or policy_of(repository, trees.tree)
    for option, names in (("--only", request.only), ("--skip", request.skip)):
        select.refuse_unknown(option, names, policy.profile)
    is_ignored = globs.gitignore(policy.settings.ignore)
    wanted = trees.tree.paths if request.mode is Mode.ALL and not trees.scope else trees.touched
    paths = [path for path in wanted if trees.tree.is_file(path) and not is_ignored(path)]
    unstaged = set(repository.change(trees.candidate.tree, trees.snapshot.tree).paths)
    partly = [path for path in paths if path in unstaged]
    fixed, notes = _run_fixers(request, trees, policy, [path for path in paths if path not in unstaged])
    if request.staged and fixed:
        repository.stage(fixed)
    notes.insert(0, f"Fixed {some_of(fixed, 10)}." if fixed else "There was nothing to fix.")
    if partly:
        notes.append(f"Not fixed, because they are only partly staged: {some_of(partly, 10)}.")
    verdict = pipeline.run(request)
    return replace(verdict, notes=(*notes, *verdict.notes))


def _fixable(request: Request, policy: Policy, paths: Sequence[str]) -> list[Inputs]:
    """Formatters go last: a linter's fix may need formatting."""
    checks = [
        check
        for check in policy.profile.checks
        if check.tool and not check.grants and not select.selects(request.skip, check.id)
        if not request.only or select.selects(request.only, check.id)
    ]
    started = select.started_by(checks, policy.profile, paths)
    return [
        Inputs(check, policy.profile) for check in sorted(started, key=lambda each: each.kind is Kind.FORMAT)
    ]


def _run_fixers(
    request: Request, trees: Trees, policy: Policy, paths: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The files that were rewritten, and what went wrong."""
    repository, root = trees.repository, trees.repository.root
    work = []
    for inputs in _fixable(request, policy, paths):
        binding = bind(inputs.check, policy.profile, root)
        own = [path for path in paths if globs.is_under(path, inputs.check.dir) and inputs.is_source(path)]
        if binding.tool and binding.tool.file_flags is not None:
            own = narrow.among_targets(inputs.check, binding.tool, inputs, own)
        if fixes.fixer(binding, own) and not binding.unavailable:
            work.append((inputs, binding, own))
    if not work:
        return [], []
    originals = {path: (root / path).read_bytes() for _, _, own in work for path in own}
    notes = []
    work_tree, ignored = (
        repository.tree(trees.snapshot.tree),
        Ignored(repository, trees.snapshot, policy.profile),
    )
    with Mirrors(repository, request.cancellation).use(
        "candidate",
        None,
        lambda slot: Mirror(
            slot,
            repository,
            work_tree,
            trees.head,
            ignored,
            lambda file: any(each[0].reads(file.path) for each in work),
        ),
        slow=False,
        waiting=lambda: request.progress.waiting("fix", "waiting for another greengate run"),
    ) as mirror:
        for path, data in originals.items():  # The file may have been saved since the snapshot.
            if (mirror.root / path).read_bytes() != data:
                mirror.slot.write(mirror.root / path, data)
        for inputs, binding, own in work:
            request.progress.started(inputs.check.id, "fixing")
            timeout = inputs.check.timeout or policy.settings.timeout
            ended = fixes.apply(binding, own, mirror.workdir(binding), timeout, request.cancellation)
            if ended:  # It may have stopped halfway through a file.
                return [], [
                    f"Nothing was fixed, because the fixer of {inputs.check.id} did not finish: {ended}."
                ]
        results = {
            path: (mirror.root / path).read_bytes() for path in originals if (mirror.root / path).is_file()
        }
    fixed = []
    for path, data in results.items():
        if data == originals[path]:
            continue
        if (root / path).is_file() and (root / path).read_bytes() == originals[path]:
            saving.replace(root / path, data)
            fixed.append(path)
        else:
            notes.append(
                f"{path} was edited while the fixers ran, so it was not fixed. Run `greengate fix` again."
            )
    return fixed, notes
