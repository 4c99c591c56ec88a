"""What becomes of each command of husky, lint-staged and lefthook: a detected check, a new one, or none."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from enum import StrEnum

from greengate import tools
from greengate.config.settings import CheckSettings, Settings
from greengate.detect import effects
from greengate.detect.calls import Call, calls_of
from greengate.detect.effects import Effect
from greengate.detect.git_hooks import Job
from greengate.detect.not_run import Covered, starts_a_hook_runner
from greengate.detect.patterns import selecting
from greengate.detect.script import is_fixing, kind_of, parts
from greengate.detect.shell import FILES, UNKNOWN
from greengate.detect.survey import Survey
from greengate.model import Check, Grant, Kind, Profile, Stage
from greengate.text import some_of
from greengate.tools import commandline
from greengate.values import frozen, replace

#: Without these options, a linter only reports.
_FIXING_OPTIONS = ("--fix", "--write-changes")
#: Formatters outside the catalogue that only report when they are given `--check`.
_TAKE_CHECK = ("oxfmt", "sort-package-json")


class Fate(StrEnum):
    KEPT = "kept"
    CHANGED = "changed"
    LOST = "lost"


@frozen
class Outcome:
    #: The runner and its file.
    source: str
    name: str
    fate: Fate
    detail: str


class Converter:
    """Takes the jobs one by one, and collects the `[[checks]]` that they need."""

    def __init__(self, survey: Survey, profile: Profile, settings: Settings) -> None:
        self._survey = survey
        self._settings = settings
        self._covered = Covered(survey, profile.checks)
        self._ids = {"syntax", "review", *Grant, *(each.id for each in profile.checks)}
        self._ids.update(each.id for each in settings.checks)
        self.entries: dict[tuple[object, ...], CheckSettings] = {}
        #: Whether the old runner committed what its fixers wrote.
        self.fixes = False
        #: The checks that stand for a job of the old runner's commit hook.
        self._at_commit: set[str] = set()

    def convert(self, job: Job) -> tuple[Fate, str] | None:
        """None for a job that checks nothing itself, such as the one that starts lint-staged."""
        every = calls_of(self._survey, job.script)
        calls = [call for call in every if not starts_a_hook_runner(call)]
        if every and not calls and "\n" not in job.command:
            return None
        if job.obstacle:
            return Fate.LOST, job.obstacle
        writes = any(_writes(call, job) for call in calls)
        found = [self._checks_for(call, job) for call in calls]
        missed = [call for call, checks in zip(calls, found, strict=True) if not checks]
        checks = list({check.id: check for each in found for check in each}.values())
        names, kinds = [check.id for check in checks], {check.kind for check in checks}
        changes = [
            note for call, each in zip(calls, found, strict=True) for note in _dropped_options(call, each)
        ]
        if missed or not calls:
            command = _read_only(job, missed) if writes or checks or calls != list(every) else job.command
            if command is None:
                return (
                    Fate.LOST,
                    "it may rewrite files or install something, and no form that only checks is known",
                )
            entry = self._add(
                job, missed, command, job.command if any(_writes(each, job) for each in missed) else None
            )
            names.append(entry.id)
            kinds.add(entry.kind or Kind.LINT)
            changes += ["a failure now blocks"] * any(
                call.tolerated for call in missed if command != job.command
            )
        self.fixes |= writes and job.restages
        self._at_commit.update(names if job.stage == "pre-commit" else ())
        changes += self._moved(job, kinds, names)
        changes += [f"without its {some_of([f'`{each}`' for each in job.conditions])}"] * bool(job.conditions)
        changes += ["it only checks, and fixes nothing"] * (writes and not job.restages)
        detail = "; ".join([f"runs as {some_of([f'`{name}`' for name in names], 4)}", *changes])
        return Fate.CHANGED if changes else Fate.KEPT, detail

    def _checks_for(self, call: Call, job: Job) -> list[Check]:
        if FILES not in call.argv or job.stage == "commit-msg":
            return self._covered.by(call)
        sources = tools.find(call.tool).sources if call.tool else ()
        files = list(filter(selecting(job.paths or ("*",)), self._survey.find(job.dir, *sources or "*")))
        return [
            check
            for check in self._covered.by(call, files)
            if not check.paths or all(map(selecting(check.paths), files))
        ]

    def _moved(self, job: Job, kinds: set[Kind], names: Sequence[str]) -> list[str]:
        """How the moment at which it runs has changed."""
        at = {
            stage: all(kind.tier in self._settings.tiers_at(stage) for kind in kinds)
            for stage in (Stage.COMMIT, Stage.PUSH)
        }
        if job.stage == "commit-msg" or (job.stage != "pre-push" and at[Stage.COMMIT]):
            return []
        if not at[Stage.PUSH]:
            return ["now in `greengate run` and CI, not in a git hook"]
        if job.stage == "pre-push":
            return ["now at each commit too"] * (at[Stage.COMMIT] and not self._at_commit.issuperset(names))
        return ["now at a push, not at each commit"]

    def _add(self, job: Job, calls: Sequence[Call], command: str, fix: str | None) -> CheckSettings:
        kind = _kind(job, calls)
        folder = job.dir if command == job.command or not calls else calls[0].dir
        fix = fix if folder == job.dir else None
        # A push often checks what the commit has fixed.
        same = (_read_only(job, calls), None if folder == "." else folder, job.paths or None)
        for each in () if fix else self.entries.values():
            if each.fix and (each.command, each.dir, each.paths) == same:
                return each
        # One job's exclusions must not take files away from another.
        key = (command, fix, folder, kind, any(each[:1] == "!" for each in job.paths) and job.paths)
        if earlier := self.entries.get(key):
            both = (*earlier.paths, *job.paths) if earlier.paths and job.paths else None
            self.entries[key] = replace(earlier, paths=both and tuple(dict.fromkeys(both)))
            return earlier
        identity = stem = ("" if folder == "." else f"{folder}:") + _name(job, calls)
        count = 1
        while identity in self._ids:
            count += 1
            identity = f"{stem}-{count}"
        self._ids.add(identity)
        self.entries[key] = CheckSettings(
            id=identity,
            kind=None if kind is Kind.LINT else kind,
            command=command,
            fix=fix,
            dir=None if folder == "." else folder,
            paths=job.paths or None,
        )
        return self.entries[key]


def _writes(call: Call, job: Job) -> bool:
    if call.effect is Effect.HARMFUL or call.tool:
        return call.effect is Effect.HARMFUL
    options = [word for word in call.argv[1:] if word.startswith("-")]
    is_named_so = is_fixing(call.script.name) or (job.restages and job.runner != "lint-staged")
    return any(map(effects.asks_to_write, options)) or (is_named_so and not effects.only_checks(call.argv))


def _read_only(job: Job, calls: Sequence[Call]) -> str | None:
    """These calls as one line that changes no file. None if there is no such line."""
    lines = []
    for call in calls:
        argv = call.argv
        is_plain = (call.exact or FILES in argv) and not re.search(r"[|<>!]", job.command)
        if not is_plain or UNKNOWN in "".join(argv) or call.dir != calls[0].dir:
            return None if any(_writes(each, job) for each in calls) else job.command
        if call.tool:
            tool = tools.find(call.tool)
            argv = commandline.read_only(tool, (*tool.command, *call.words))
        elif _writes(call, job):
            argv = (argv[0], *(word for word in argv[1:] if word not in _FIXING_OPTIONS))
            if argv[0] in _TAKE_CHECK:
                argv = (argv[0], "--check", *(word for word in argv[1:] if word != "--write"))
            elif argv == call.argv or any(effects.asks_to_write(word) for word in argv if word[:1] == "-"):
                return None
        words = [
            "{files}" if word == FILES else word if word in call.wildcards else shlex.quote(word)
            for word in argv
        ]
        lines.append(
            " ".join([*(f"{name}={shlex.quote(value)}" for name, value in call.env.items()), *words])
        )
    return " && ".join(lines) or None


def _dropped_options(call: Call, checks: Sequence[Check]) -> list[str]:
    """The job's options that the checks which take its place do not have."""
    if not call.tool or not checks or any(check.configured or not check.tool for check in checks):
        return []
    tool = tools.find(call.tool)
    options = commandline.split(tool, commandline.read_only(tool, (*tool.command, *call.words))).options
    have = {word.partition("=")[0] for check in checks for word in (*check.argv, *tool.flags, *tool.required)}
    have |= {*(tool.file_flags or ()), *tool.defaults}
    lost = [word for word in options if word[:1] == "-" and word.partition("=")[0] not in have]
    return [f"without `{' '.join(lost)}`"] if lost else []


def _kind(job: Job, calls: Sequence[Call]) -> Kind:
    if job.stage == "commit-msg":
        return Kind.MESSAGE
    if known := [tools.find(call.tool).kind for call in calls if call.tool]:
        return known[-1]
    named = kind_of(job.name) or next(filter(None, (kind_of(call.script.name) for call in calls)), None)
    prepares = calls and all(call.effect is Effect.PREPARES for call in calls)
    return named or (Kind.BUILD if prepares else Kind.LINT)


def _name(job: Job, calls: Sequence[Call]) -> str:
    call = calls[-1] if calls else None
    if job.name or not call:
        return "-".join(parts(job.name or job.command)[:3]) or "check"
    if call.script.file != job.file or call.script.name != job.stage:
        return "-".join(parts(call.script.name)) or "check"
    # `node scripts/check-links.js` is named for its script.
    is_launcher = call.argv[0] in ("node", "tsx", "bash", "sh", "python", "python3") and call.argv[1:]
    program = call.argv[1 if is_launcher else 0].rpartition("/")[2]
    return call.tool or "-".join(parts(program.rpartition(".")[0] or program)) or "check"
