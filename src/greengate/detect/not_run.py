"""What the project checks and we do not: hooks, scripts, tasks and CI steps, each with the reason."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from greengate import globs, tools
from greengate.detect import coverage, git_hooks, hook_checks, hooks, sources
from greengate.detect.calls import Call, calls_of
from greengate.detect.effects import Effect, only_checks
from greengate.detect.script import Origin, Script, is_fixing, kind_of, parts
from greengate.detect.shell import FILES, UNKNOWN
from greengate.detect.sources import ci
from greengate.detect.survey import Survey
from greengate.model import Check, Kind, NotRun, Project
from greengate.tools import commandline
from greengate.values import replace

#: Words that show a command or an action to be a check, whatever its script is named.
_CHECKING = (
    r"(?i)lint|spell|(?<![a-z])(?:check(?!out)|verify|validate|audit|typos|knip|publint|attw|zizmor|vale|bandit"
    r"|deptry|vulture|deny|machete|govulncheck|semgrep|gitleaks|lychee|doctest|stubtest|codeql-action/analyze)"
)
#: Words in the name of a script that checks, but needs more than the tree: a browser, a service, the network.
_ELABORATE = frozenset({"e2e", "integration", "smoke", "browser", "playwright", "cypress", "links"})
_NOT_CHECKING = frozenset(
    {"watch", "dev", "debug", "ui", "update", "install", "setup", "open", "report", "build"}
)
_HOOK_RUNNERS = ("pre-commit", "pre_commit", "prek", "lefthook", "lint-staged", "husky", "greengate")
#: Tools whose work another does as well.
_PART_OF = {"biome-lint": "biome", "biome-format": "biome"}
#: The git hooks that can stop a change.
CHECKING_STAGES = ("pre-commit", "pre-merge-commit", "pre-push", "commit-msg")


class Covered:
    """Which commands a list of checks runs."""

    def __init__(self, survey: Survey, checks: Sequence[Check]) -> None:
        self._survey = survey
        self._by_tool: dict[str, list[Check]] = {}
        self._by_command: dict[tuple[str, tuple[str, ...]], list[Check]] = {}
        self._by_hook = {check.hook: check for check in checks if check.hook}
        for check in checks:
            for call in self._calls(check, check.fix or ""):
                self._by_command.setdefault((call.dir, _without_files(call)), []).append(check)
            if check.tool:
                self._by_tool.setdefault(check.tool, []).append(check)
            elif not check.hook:
                for call in self._calls(check, check.command):
                    self._by_command.setdefault((call.dir, _without_files(call)), []).append(check)

    def _calls(self, check: Check, line: str) -> Sequence[Call]:
        return calls_of(
            self._survey, Script("", check.dir, "", Origin.INLINE, (line.replace("{files}", FILES),))
        )

    def by(self, call: Call, files: Sequence[str] | None = None) -> list[Check]:
        """The checks that do what this call does, on these files if it is given any."""
        if same := self._by_command.get((call.dir, _without_files(call))):
            return same
        if not call.tool:
            return [self._by_hook[call.argv[0]]] if call.argv[0] in self._by_hook else []
        if call.tool in _PART_OF and not self.of_its_tool(call):
            call = replace(call, tool=_PART_OF[call.tool])
        tool, near = tools.find(call.tool or ""), self.of_its_tool(call)
        # Where a call is only partly known, any check of its tool has to stand for it.
        if not call.exact or (files is None and FILES in call.words):
            return near
        return near if coverage.is_repeated_by(self._survey, tool, call.dir, call.words, near, files) else []

    def of_its_tool(self, call: Call) -> list[Check]:
        found = self._by_tool.get(call.tool or "", [])
        return [
            each for each in found if globs.is_under(each.dir, call.dir) or globs.is_under(call.dir, each.dir)
        ]


def _without_files(call: Call) -> tuple[str, ...]:
    return tuple(word for word in call.argv if word != FILES)


def starts_a_hook_runner(call: Call) -> bool:
    """Its hooks are listed one by one."""
    return any(
        re.search(rf"(?:^|/){name}(?:\.js)?$", word) for word in call.argv[:2] for name in _HOOK_RUNNERS
    )


def find(survey: Survey, projects: Sequence[Project], checks: Sequence[Check]) -> tuple[NotRun, ...]:
    covered = Covered(survey, checks)
    found = [
        *_framework_hooks(survey, checks),
        *_git_hooks(survey, covered),
        *_scripts(survey, sorted({".", *(project.dir for project in projects)}), covered, checks),
        *_actions(survey, checks),
    ]
    return tuple(dict.fromkeys(found))


def _framework_hooks(survey: Survey, checks: Sequence[Check]) -> Iterator[NotRun]:
    for check in hook_checks.manual_checks(survey, checks):
        reason = f"its stage is `manual`, so it runs only when named: `greengate run --only {check.id}`"
        yield NotRun(check.hook or check.id, check.evidence, reason)
    for path in hooks.configurations(survey):
        for hook in hooks.hooks_in(survey, path):
            if not (hooks.is_a_check(hook) or hooks.is_manual(hook)):
                stages = " and ".join(f"`{stage}`" for stage in hook.stages)
                reason = f"it runs only at the stage {stages}. Add `pre-commit` to its `stages` to run it"
                yield NotRun(hook.id, f"{path} ({hook.id})", reason)
        for other in survey.within(globs.parent(path), *hooks.CONFIGS)[1:]:
            yield NotRun(other, other, f"{path} is read in its place, as prek does. Move its hooks there")


def _git_hooks(survey: Survey, covered: Covered) -> Iterator[NotRun]:
    for job in git_hooks.jobs(survey):
        calls = [call for call in calls_of(survey, job.script) if not starts_a_hook_runner(call)]
        is_missed = not job.command or not all(map(covered.by, calls))
        if job.stage in CHECKING_STAGES and is_missed:
            reason = job.obstacle or f"only {job.runner} runs it. See `greengate migrate --dry-run`"
            yield NotRun(job.label, f"{job.file} ({job.stage})", reason)


def _scripts(
    survey: Survey, folders: Sequence[str], covered: Covered, checks: Sequence[Check]
) -> Iterator[NotRun]:
    """Each command is listed once, under the script nearest to it."""
    every = [each for folder in folders for each in sources.scripts(survey, folder)]
    listed: set[tuple[str, tuple[str, ...]]] = set()
    ids = {check.id for check in checks}
    for script in sorted(every, key=lambda each: each.origin is Origin.CI):
        kind = _kind(script)
        if script.origin is Origin.HOOK or not (kind or script.origin is Origin.CI):
            continue
        calls = calls_of(survey, script)
        missed = [
            call
            for call in calls
            if call.script == script or not _kind(call.script)
            if _is_a_check(call, script, calls) and not covered.by(call)
            if (call.dir, call.argv) not in listed
        ]
        is_whole = script.launch and len(missed) == sum(each.effect is not Effect.PREPARES for each in calls)
        if missed and script.origin is not Origin.CI and (is_whole or _is_elaborate(script)):
            yield _entry(script.name, script, missed, script.launch, covered, ids)
        else:
            for call in missed:
                if (call.dir, call.argv) not in listed:
                    name = _shown(call) if script.origin is Origin.CI else script.name
                    yield _entry(name, script, [call], (), covered, ids)
                    listed.add((call.dir, call.argv))
        listed.update((call.dir, call.argv) for call in missed)


def _kind(script: Script) -> Kind | None:
    """The kind of check that a task is, by its name."""
    said = set(parts(script.name))
    if script.origin is Origin.CI or "/" in script.name or said & {"fix", "autofix", "write", "apply"}:
        return None
    if "server" in said or script.name.startswith("_"):
        return None
    if _is_elaborate(script):
        rest = kind_of(" ".join(sorted(said - _ELABORATE)))
        return None if said & _NOT_CHECKING else rest or (Kind.TEST if said <= _ELABORATE else None)
    kind = kind_of(script.name)
    if not kind and re.search(_CHECKING, script.name) and said.isdisjoint({*_NOT_CHECKING, "staged"}):
        return Kind.LINT
    return None if kind is Kind.BUILD else kind


def _is_elaborate(script: Script) -> bool:
    return script.origin is not Origin.CI and not _ELABORATE.isdisjoint(parts(script.name))


def _is_a_check(call: Call, script: Script, beside: Sequence[Call]) -> bool:
    if call.tolerated or starts_a_hook_runner(call) or UNKNOWN in call.argv[0]:
        return False
    if call.tool:
        return tools.find(call.tool).kind is not Kind.BUILD and "build" not in parts(call.script.name)
    if call.argv[0] in ("playwright", "cypress"):
        return call.argv[1:2] in (("test",), ("run",))
    if call.effect is not Effect.UNKNOWN or (is_fixing(script.name) and not only_checks(call.argv)):
        return False
    program, text = call.argv[0], "\n".join(call.script.lines)
    is_function = re.search(rf"{re.escape(program)} ?\(\)", text)
    # The last is what is left of a line that starts with a variable, or of `nyc report`.
    if is_function or call.argv[1:2] == ("-c",) or re.fullmatch(r"git|grep|sha\d+sum|-.*|report", program):
        return False
    if any(re.search(_CHECKING, word) for word in call.argv[:2] if " " not in word and word[0:1] != "-"):
        return True
    # Beside a tool that we know, or before the script's last command, it mostly sets something up.
    return script.origin is not Origin.CI and call == beside[-1] and not any(each.tool for each in beside)


def _entry(
    name: str, script: Script, missed: Sequence[Call], launch: Sequence[str], covered: Covered, ids: set[str]
) -> NotRun:
    call = missed[0]
    tool = tools.find(call.tool) if call.tool else None
    if _is_elaborate(script) or call.argv[0] in ("playwright", "cypress"):
        reason = "it may need a browser, a service or the network"
    elif tool and (others := covered.of_its_tool(call)):
        reason = f"it runs {tool.name} on other files or with other settings than the check `{others[0].id}`"
    elif tool:
        reason = f"it runs {tool.name}, which the project's usual checks do not"
    else:
        subject = "it" if name == _shown(call) else f"`{_shown(call)}`"
        reason = f"greengate does not know whether {subject} changes files"
    if launch and all(each.effect is not Effect.HARMFUL or not each.tool for each in missed):
        command, folder = shlex.join(launch), script.dir
    elif call.exact and len(missed) == 1:
        argv = commandline.read_only(tool, (*tool.command, *call.words)) if tool else call.argv
        # `python -m package.module` is read as its module alone.
        argv = ("python", "-m", *argv) if f"-m {argv[0]}" in "".join(call.script.lines) and not tool else argv
        command, folder = shlex.join(argv).replace(f"'{FILES}'", "{files}"), call.dir
    else:
        return NotRun(name, script.evidence, f"{reason}, and its arguments are known only when it runs")
    stem = "-".join(parts(name)[:3]) or "check"
    identity = stem = stem if folder == "." else f"{folder}:{stem}"
    count = 1
    while identity in ids:
        count += 1
        identity = f"{stem}-{count}"
    ids.add(identity)
    kind = tool.kind if tool else _kind(script) or (Kind.TEST if "test" in call.argv else Kind.LINT)
    return NotRun(name, script.evidence, reason, identity, command, kind, folder)


def _shown(call: Call) -> str:
    text = " ".join(_without_files(call)).replace(UNKNOWN, "…").partition("\n")[0]
    return text if len(text) <= 60 else f"{text[:59]}…"


def _actions(survey: Survey, checks: Sequence[Check]) -> Iterator[NotRun]:
    """GitHub actions that check something, and whose command we do not know."""
    running = {word for check in checks for word in parts(check.tool or check.id)} - {
        "check",
        "lint",
        "action",
    }
    for path, action in ci.unknown_actions(survey):
        name = action.partition("/")[2]
        if re.search(_CHECKING, name) and running.isdisjoint(parts(name)):
            yield NotRun(action, path, "it is a GitHub action, which only GitHub can run")
