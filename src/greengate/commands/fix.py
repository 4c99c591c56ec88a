"""`greengate fix`: the detected fixers, on the changed files and no others.

The fixers work in a mirror, and only the chosen files come back. So one that cannot be given files, such as
`cargo fmt`, still leaves the rest of the project alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from greengate import globs
from greengate.baseline.bench import ignored_part
from greengate.baseline.isolate import Mirrors
from greengate.gate import pipeline
from greengate.gate.request import Request, Terms
from greengate.gate.subject import Subject, subject_of
from greengate.gate.terms import terms_of
from greengate.model import Kind, Verdict
from greengate.repo.repository import Repository
from greengate.run import fixes, narrow, plan
from greengate.run.bind import bind
from greengate.run.plan import Step
from greengate.store import saving
from greengate.text import some_of


def fix(request: Request) -> Verdict:
    """Fix, then check again. The verdict's notes say what was fixed and what was left alone."""
    repository = Repository.open(request.directory)
    subject = subject_of(request, repository)
    terms = request.terms or terms_of(repository, subject.tree)
    for option, names in (("--only", request.only), ("--skip", request.skip)):
        plan.refuse_unknown(option, names, terms.profile)
    is_ignored = globs.gitignore(terms.settings.ignore)
    wanted = subject.tree.paths if request.everything and not subject.scope else subject.touched
    paths = [path for path in wanted if subject.tree.is_file(path) and not is_ignored(path)]
    unstaged = set(repository.change(subject.candidate.tree, subject.snapshot.tree).paths)
    partly = [path for path in paths if path in unstaged]
    fixed, notes = _run_fixers(request, subject, terms, [path for path in paths if path not in unstaged])
    if request.staged and fixed:
        repository.stage(fixed)
    notes.insert(0, f"Fixed {some_of(fixed, 10)}." if fixed else "There was nothing to fix.")
    if partly:
        notes.append(f"Not fixed, because they are only partly staged: {some_of(partly, 10)}.")
    verdict = pipeline.judge(request)
    return replace(verdict, notes=(*notes, *verdict.notes))


def _steps(request: Request, terms: Terms, paths: Sequence[str]) -> list[Step]:
    """Formatters go last: a linter's fix may need formatting."""
    checks = [
        check
        for check in terms.profile.checks
        if check.tool and not check.grants and not plan.selects(request.skip, check.id)
        if not request.only or plan.selects(request.only, check.id)
    ]
    steps = plan.steps_for(checks, terms.profile, paths, docs_count=False)
    return sorted(steps, key=lambda step: step.check.kind is Kind.FORMAT)


def _run_fixers(
    request: Request, subject: Subject, terms: Terms, paths: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The files that were rewritten, and what went wrong."""
    repository, root = subject.repository, subject.repository.root
    work = []
    for step in _steps(request, terms, paths):
        binding = bind(step.check, terms.profile, root)
        own = [path for path in paths if globs.is_under(path, step.check.dir) and step.reach.is_source(path)]
        if binding.tool and binding.tool.file_flags is not None:
            own = narrow.among_targets(step.check, binding.tool, step.reach, own)
        if fixes.fixer(binding, own) and not binding.unavailable:
            work.append((step, binding, own))
    if not work:
        return [], []
    originals = {path: (root / path).read_bytes() for _, _, own in work for path in own}
    notes = []
    with ExitStack() as held:
        work_tree = repository.tree(subject.snapshot.tree)
        ignored = ignored_part(repository, subject.snapshot, terms.profile)
        mirrors = Mirrors(repository, work_tree, ignored, request.cancellation, held)
        mirror = mirrors.mirror(
            "candidate", work_tree, lambda each: any(s.reach.reads(each.path) for s, _, _ in work)
        )
        for path, data in originals.items():  # A checkout may have other line ends.
            if (mirror.root / path).read_bytes() != data:
                (mirror.root / path).write_bytes(data)
        for step, binding, own in work:
            request.progress.started(step.check.id, "fixing")
            site = mirrors.site(mirror, binding)
            ended = fixes.apply(
                binding, own, site, step.check.timeout or terms.settings.timeout, request.cancellation
            )
            if ended:  # It may have stopped halfway through a file.
                return [], [
                    f"Nothing was fixed, because the fixer of {step.check.id} did not finish: {ended}."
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
