"""`greengate fix`: the fixers, on the changed files and no others."""

from __future__ import annotations

from greengate.gate import pipeline
from greengate.gate.fixing import run_fixers
from greengate.gate.policy import policy_of, with_named
from greengate.gate.request import Request
from greengate.gate.trees import trees_of
from greengate.model import Mode, Tier, Verdict
from greengate.repo.repository import Repository
from greengate.run import select
from greengate.store import saving
from greengate.text import some_of
from greengate.values import replace


def fix(request: Request) -> Verdict:
    """Fix, then run the static checks again. The verdict's notes say what was fixed and what was left alone."""
    repository = Repository.open(request.directory)
    trees = trees_of(request, repository)
    policy = with_named(request.policy or policy_of(repository, trees.tree), request.only)
    for option, names in (("--only", request.only), ("--skip", request.skip)):
        select.refuse_unknown(option, names, policy.profile)
    paths = trees.tree.paths if request.mode is Mode.ALL and not trees.scope else trees.touched
    unstaged = set(repository.change(trees.candidate.tree, trees.snapshot.tree).paths)
    partly = [path for path in paths if path in unstaged and trees.tree.is_file(path)]
    work_tree = repository.tree(trees.snapshot.tree)
    result = run_fixers(request, trees, policy, work_tree, [path for path in paths if path not in unstaged])
    fixed, notes = [], list(result.notes)
    for path, (before, after) in result.files.items():
        if (file := repository.root / path).is_file() and file.read_bytes() == before:
            saving.replace(file, after)
            fixed.append(path)
        else:
            notes.append(
                f"{path} was edited while the fixers ran, so it was not fixed. Run `greengate fix` again."
            )
    if request.staged and fixed:
        repository.stage(fixed)
    notes.insert(0, f"Fixed {some_of(fixed, 10)}." if fixed else "There was nothing to fix.")
    if partly:
        notes.append(f"Not fixed, because they are only partly staged: {some_of(partly, 10)}.")
    static = [tier for tier in policy.settings.tiers_at(request.stage) if tier not in (Tier.TEST, Tier.BUILD)]
    chosen = request.tiers or request.only
    verdict = pipeline.run(request if chosen else replace(request, tiers=tuple(static or [Tier.SYNTAX])))
    return replace(verdict, notes=(*notes, *verdict.notes))
