"""Whether the user's dependencies serve a tree, and giving it its own where they do not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from greengate import globs
from greengate.baseline.lines import Base
from greengate.baseline.runner import CheckRunner
from greengate.detect import ecosystems
from greengate.detect.ecosystem import Ecosystem
from greengate.model import (
    Change,
    Check,
    CheckResult,
    CheckStatus,
    Files,
    Finding,
    Kind,
    Project,
    Severity,
    State,
)
from greengate.run import workdir
from greengate.run.bind import Binding, Installed, bind, projects_of
from greengate.run.inputs import Inputs
from greengate.store import places
from greengate.text import decode, some_of
from greengate.tools import registry
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.baseline.versions import Versions
    from greengate.detect.packages import Installation, Wanted
    from greengate.detect.survey import Survey

ALLOW_INSTALL = "Run `greengate allow install` to check {} with its own dependencies"


def altered_by(candidate: CheckRunner, base: Base) -> str | None:
    """A file through which the change alters the dependencies that the candidate runs on."""
    # A tool that reads one file at a time can run on the base in its new version, and needs no grant.
    if not _may_change(candidate, base) or (
        candidate.check.per_file and not candidate.context.installs.is_allowed
    ):
        return None
    compared = set()
    for project, versions in _versions(candidate):
        compared.add(project.ecosystem)
        before = _wanted(candidate, project, base)
        if (candidate.binding.installed and before != versions.candidate) or versions.altered_since(before):
            return versions.candidate.file
    shared = (each for each in candidate.binding.ecosystems if not each.resolves_per_tree)
    others = [each for each in shared if each.name not in compared and not candidate.check.per_file]
    return next((path for each in others for path in _edited(each, candidate.inputs, base.change)), None)


def not_installed(candidate: CheckRunner) -> list[Finding]:
    """A warning for each project whose packages the change alters, where the check ran on the old ones."""
    bases = candidate.context.bases
    if candidate.binding.installed or not (bases and _may_change(candidate, bases[0])):
        return []
    warnings = []
    for project, versions in _versions(candidate):
        if names := versions.not_installed_since(_wanted(candidate, project, bases[0])):
            install = project.commands.get("install")
            remedy = f"Run `{install}`" if install else "Install the dependencies again"
            if note_refusal(candidate):
                remedy = "Run `greengate allow install` to have it installed in a copy"
                remedy += f", or run `{install}`" if install else ""
            message = (
                f"Your change to {some_of(names)} is not installed, so {candidate.check.id} did not check it. "
                + remedy
            )
            path = versions.candidate.file
            warnings.append(
                Finding(candidate.check.id, "not-installed", message, path, severity=Severity.WARNING)
            )
    return warnings


def is_behind(candidate: CheckRunner) -> bool:
    """Whether the user's dependencies may not be those that the candidate asks for."""
    bases = [base for base in candidate.context.bases[:1] if _may_change(candidate, base)]
    return any(
        versions.absent
        or versions.outdated
        or any(versions.may_be_behind_since(_wanted(candidate, project, base)) for base in bases)
        for project, versions in _versions(candidate)
    )


def would_help(candidate: CheckRunner, result: CheckResult, findings: Sequence[Finding]) -> bool:
    """Whether the check lacked something that the candidate's own dependencies may hold."""
    binding = candidate.binding
    if result.status is CheckStatus.PASSED:
        return False
    if result.status not in (CheckStatus.UNAVAILABLE, CheckStatus.INCOMPLETE):
        from greengate.tools.parsers.trouble import lacking

        placed = workdir.in_place(binding, candidate.context.repository, candidate.tree)
        messages = {each.message for each in findings if each.state is not State.FIXED}
        if not any(
            lacking(text) or any(each.missing_package(placed, text) for each in binding.ecosystems)
            for text in messages
        ):
            return False
    versions = [each for _, each in _versions(candidate)]
    is_lacking = any(each.absent for each in versions)
    if (
        result.status is CheckStatus.UNAVAILABLE
        and versions
        and binding.unavailable
        and not binding.uninstalled
    ):
        # A tool that the project does not ask for would still be missing.
        names = (name for each in versions for name in (*each.candidate.locked, *each.candidate.declared))
        is_lacking = is_lacking or any(_word_of(candidate.check) in name for name in names)
    elif result.status is CheckStatus.UNAVAILABLE:
        is_lacking = True
    return is_lacking and can_install(candidate)


def _word_of(check: Check) -> str:
    """What the names of its tool's packages have in them."""
    return (check.tool or check.argv[0]).partition("-")[0]


def can_install(runner: CheckRunner) -> bool:
    return bool(_installations(runner))


def note_refusal(runner: CheckRunner) -> bool:
    """Note that an install would have helped, so that the user is asked. False if there is none to allow."""
    installs = runner.context.installs
    plans = [] if installs.is_possible else _installations(runner)
    installs.refused += (Check(runner.check.id, Kind.BUILD, plan.shown, plan.dir) for _, plan in plans)
    return bool(plans)


def with_its_own(runner: CheckRunner) -> CheckRunner | str:
    """The runner on its tree's own dependencies, or why they could not be installed."""
    found = [_install(runner, project, plan) for project, plan in _installations(runner)]
    if failure := next((each for each in found if isinstance(each, str)), None):
        return failure
    profile = runner.base.profile() if runner.base else runner.context.profile
    installed = [each for each in found if isinstance(each, Installed)]
    binding = bind(runner.check, profile, runner.context.repository.root, installed)
    return replace(runner, binding=runner.context.pin(binding))


def name_of(runner: CheckRunner) -> str:
    """What a message calls the runner's tree."""
    if runner.base is None:
        return "your change"
    head = runner.context.repository.head
    return "HEAD" if head and head.tree == runner.base.revision.tree else "the base"


def _may_change(candidate: CheckRunner, base: Base) -> bool:
    return any(map(candidate.inputs.is_config, base.change.paths))


def _projects(runner: CheckRunner, part: str) -> list[Project]:
    profile = runner.base.profile() if runner.base else runner.context.profile
    return [each for each in projects_of(runner.check, profile) if registry.has(each.ecosystem, part)]


def _survey(runner: CheckRunner, base: Base | None) -> Survey:
    from greengate.detect.survey import Survey

    context = runner.context
    tree = (base.revision if base else context.candidate).tree
    return context.installs.once(("survey", tree), lambda: Survey(context.repository.tree(tree)))


def _in_work_tree(runner: CheckRunner) -> Binding:
    if not runner.binding.installed:
        return runner.binding
    return bind(runner.check, runner.context.profile, runner.context.repository.root)


def _wanted(runner: CheckRunner, project: Project, base: Base | None) -> Wanted:
    """For a tool that reads one file at a time, only the tool and its plugins."""
    survey = _survey(runner, base)
    wanted: Wanted = runner.context.installs.once(
        ("wanted", survey, project.ecosystem, project.dir),
        lambda: registry.load(project.ecosystem, "versions").wanted(survey, project.dir),
    )
    if not runner.check.per_file:
        return wanted
    word = _word_of(runner.check)
    return replace(
        wanted,
        locked={name: each for name, each in wanted.locked.items() if word in name},
        declared={name: each for name, each in wanted.declared.items() if word in name},
        required=frozenset(name for name in wanted.required if word in name),
        other=None,
        schemas={},
    )


def _versions(candidate: CheckRunner) -> list[tuple[Project, Versions]]:
    from greengate.baseline.versions import Versions

    def compute() -> Iterator[tuple[Project, Versions]]:
        placed = workdir.in_place(_in_work_tree(candidate), candidate.context.repository, candidate.tree)
        for project in _projects(candidate, "versions"):
            module, wanted = registry.load(project.ecosystem, "versions"), _wanted(candidate, project, None)
            yield project, Versions(wanted, module.present(placed, wanted), module.allows)

    return candidate.once("versions", lambda: list(compute()))


def _installations(runner: CheckRunner) -> list[tuple[Project, Installation]]:
    from greengate.detect.packages import Machine

    context, survey = runner.context, _survey(runner, runner.base)

    def installation(project: Project) -> Installation | None:
        programs = frozenset(
            check.argv[0]
            for check in context.profile.checks
            if check.tool and check.ecosystem == project.ecosystem
            if globs.is_under(check.dir, project.dir)
        )
        machine = Machine(
            _in_work_tree(runner).variables, context.repository.root, _survey(runner, None), programs
        )
        module = registry.load(project.ecosystem, "install")
        return cast("Installation | None", module.installation(survey, project, machine))

    plans = (
        (each, context.installs.once(("plan", survey, each.ecosystem, each.dir), partial(installation, each)))
        for each in _projects(runner, "install")
    )
    return [(project, plan) for project, plan in plans if plan]


def _install(runner: CheckRunner, project: Project, plan: Installation) -> Installed | str:
    from greengate.mirror.environments import Installer, InstallError

    context = runner.context

    def install() -> Installed | str:
        installer = Installer(
            context.mirrors,
            context.repository,
            context.ignored,
            runner.tree,
            (runner.base.revision.commit if runner.base else None) or context.head,
            ecosystems.find(project.ecosystem),
            plan,
            _in_work_tree(runner),
            context.timeout,
            context.cancellation,
        )
        try:
            return installer.environment(partial(context.explain_wait, runner.check.id), name_of(runner))
        except InstallError as error:
            return (
                f"the dependencies of {name_of(runner)} could not be installed. {context.redact(str(error))}"
            )
        except OSError as error:
            raise places.unwritable(context.repository.cache_dir, error) from None

    return context.installs.once(
        ("install", runner.tree.id, project.ecosystem, plan.dir, plan.commands), install
    )


def _edited(ecosystem: Ecosystem, inputs: Inputs, change: Change) -> Iterator[str]:
    """For an ecosystem whose installed versions we cannot read: each file whose dependencies the change edits."""
    is_lockfile = globs.named(ecosystem.lockfiles)
    may_declare = globs.named((*ecosystem.manifests, *ecosystem.declares))
    for edit in change.edits:
        if not ((is_lockfile(edit.path) or may_declare(edit.path)) and inputs.reads(edit.path)):
            continue
        if is_lockfile(edit.path):
            if edit.hunks or not (edit.old and edit.new):
                yield edit.path
        elif _declared(ecosystem, change.base, edit.old) != _declared(ecosystem, change.candidate, edit.new):
            yield edit.path


def _declared(ecosystem: Ecosystem, files: Files, path: str | None) -> object:
    data = files.read(path) if path else None
    try:
        return (ecosystem.declared(path, decode(data)) or None) if path and data else None
    except ValueError:
        return data
