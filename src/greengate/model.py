"""The frozen values that pass between the stages.

Every path is relative to the repository's root and uses `/`; the root itself is `.`.
Lines and columns count from 1.
"""

from __future__ import annotations

import shlex
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Protocol

from greengate.values import field, frozen


class Tier(StrEnum):
    SYNTAX = "syntax"
    FAST = "fast"
    LINT = "lint"
    TEST = "test"
    BUILD = "build"


class Kind(StrEnum):
    SYNTAX = "syntax"
    TYPECHECK = "typecheck"
    LINT = "lint"
    FORMAT = "format"
    TEST = "test"
    BUILD = "build"
    #: Checks a commit's message, not its files.
    MESSAGE = "message"

    @property
    def tier(self) -> Tier:
        return Tier({"typecheck": "fast", "format": "lint", "message": "lint"}.get(self, self))


class Stage(StrEnum):
    RUN = "run"
    COMMIT = "commit"
    PUSH = "push"
    CI = "ci"
    AGENT = "agent"


class Mode(StrEnum):
    """What a run compares the candidate with."""

    #: The base: only what the change broke counts.
    CHANGE = "change"
    #: Nothing: every check runs in full, and every failure counts.
    ALL = "all"
    #: Itself: every check runs in full, and what it finds is stored as the baseline of later runs.
    RECORD = "record"
    #: A request may leave it open. These are CHANGE if anything changed, and otherwise RECORD or an error.
    CHANGE_OR_RECORD = "change or record"
    CHANGE_OR_REFUSE = "change or refuse"


class Grant(StrEnum):
    TESTS = "tests"
    BUILD = "build"
    COMMANDS = "commands"
    HOOKS = "hooks"
    INSTALL = "install"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTICE = "notice"


class State(StrEnum):
    """Where a finding stands against the base."""

    NEW = "new"
    KNOWN = "known"
    FIXED = "fixed"
    UNDECIDED = "undecided"
    FLAKY = "flaky"


class CheckStatus(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    KNOWN = "known"
    SKIPPED = "skipped"
    UNAVAILABLE = "unavailable"
    INCOMPLETE = "incomplete"


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCOMPLETE = "incomplete"

    @property
    def exit_code(self) -> int:
        return {"pass": 0, "fail": 1, "incomplete": 3}[self]


#: The rules of the diff review, with the severity that each has unless it is set.
REVIEW_RULES: Mapping[str, Severity] = {
    "secret": Severity.ERROR,
    "env-file": Severity.ERROR,
    "focused-test": Severity.ERROR,
    "stale-lockfile": Severity.ERROR,
    "conflict-marker": Severity.ERROR,
    "suppression": Severity.WARNING,
    "skipped-test": Severity.WARNING,
    "deleted-test": Severity.WARNING,
    "stub": Severity.WARNING,
    "loosened-check": Severity.WARNING,
    "generated-edit": Severity.WARNING,
    "lost-test": Severity.WARNING,
    "changed-test": Severity.WARNING,
    "untested-change": Severity.NOTICE,
    "test-passed-before": Severity.NOTICE,
    "large-file": Severity.WARNING,
    "debug-statement": Severity.WARNING,
}
#: Those that come from running the tests, and not from reading the diff.
EVIDENCE_RULES = ("lost-test", "changed-test", "untested-change", "test-passed-before")
#: `--accept` and its commit trailer turn their findings into notices.
ACCEPTABLE_RULES = ("lost-test", "changed-test")


class Files(Protocol):
    """The files of one side of a change."""

    @property
    def paths(self) -> Collection[str]:
        """Every file, in git's order. Membership takes constant time."""

    def read(self, path: str) -> bytes | None:
        """A file's content, following a link that stays inside; None if there is no such file."""

    def size(self, path: str) -> int:
        """How many bytes `read` would give, without reading them."""


@frozen
class Hunk:
    """Lines `old` of the base's file became lines `new`. An empty range starts after the gap."""

    old: range
    new: range


@frozen
class Edit:
    """One changed file. `old` is None if it was added, `new` if it was deleted; neither has hunks."""

    old: str | None
    new: str | None
    hunks: tuple[Hunk, ...] = ()
    #: False for a symbolic link or a submodule.
    regular: bool = True
    #: What git stores for the new file, where a filter encrypts or strips it.
    stored: bytes | None = None
    #: True if it is too large to compare line by line. It then has no hunks, and is read only in pieces.
    is_large: bool = False

    @property
    def path(self) -> str:
        return self.new or self.old or ""


@frozen
class Change:
    base: Files
    candidate: Files
    edits: tuple[Edit, ...]

    @property
    def paths(self) -> list[str]:
        """Every path that the change touches, on either side."""
        return list(dict.fromkeys(path for edit in self.edits for path in (edit.old, edit.new) if path))


@frozen
class Finding:
    #: The id of the check that found it, or `review`.
    source: str
    rule: str
    message: str
    path: str | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    severity: Severity = Severity.ERROR
    #: A failing test's name within its file. `rule` is then the exception's type, where there is one.
    test: str | None = None
    state: State = State.NEW
    #: Unique in a verdict, and the same after lines shift.
    fingerprint: str = ""
    #: The source line, with secrets redacted.
    excerpt: str | None = None
    #: For the review: the kinds of check whose failures its cause can hide.
    hides: frozenset[Kind] = frozenset()
    #: In a notebook: its cell, among those of every type, and its line in that cell. `line` is the file's own.
    cell: int | None = None
    cell_line: int | None = None
    #: For a failing test: all that the runner said of the failure, of which `message` may hold only the start.
    details: str = field(default="", compare=False)
    #: True if its linter says that it can fix it.
    fixable: bool = field(default=False, compare=False)
    #: For a failing test: True if it failed in its set-up, so that its body did not run.
    in_set_up: bool = field(default=False, compare=False)

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.path, self.line, self.line and self.column) if part)

    @property
    def cell_prefix(self) -> str:
        """What a report puts before the message of a finding in a notebook."""
        where = f"line {self.cell_line}" if self.cell_line else "output"
        return f"cell {self.cell}, {where}: " if self.cell else ""


@frozen
class Hook:
    """One hook of pre-commit or prek, with all that a configuration of this hook alone needs."""

    id: str
    #: The configuration that lists it. It runs in that file's folder, on the files below it.
    file: str
    #: A URL or path, or `local`, `meta` or prek's `builtin`, which have no `rev`.
    repo: str
    rev: str
    #: Its item of `hooks` as written, as a JSON object.
    entry: str
    #: The file's top-level filters and defaults, without `fail_fast`, as a JSON object.
    defaults: str = "{}"
    #: By their current names, such as `pre-push`. Empty where the configuration does not limit them. Unless
    #: `entry` has `stages`, the manifest in the hook's repository has the last word.
    stages: tuple[str, ...] = ()
    #: True if it asks about the current branch or merge, which a mirror cannot answer.
    about_branch: bool = False
    #: The version of the catalogued tool that it installs, where the configuration shows it.
    version: str | None = None


@frozen
class Check:
    id: str
    kind: Kind
    #: The read-only command, run in `dir`. Its program is a bare name, bound when it runs.
    argv: tuple[str, ...]
    dir: str = "."
    #: Why we think that the project runs this: a file, and the key or script in it.
    evidence: str = ""
    #: Its catalogue entry. Without one it runs as written, and its output is read generically.
    tool: str | None = None
    #: Whose environment it runs in, and whose isolation its base needs.
    ecosystem: str | None = None
    #: Variables that the project's own script sets for it.
    env: Mapping[str, str] = field(default_factory=dict)
    #: False for a script that could not be read through to read-only commands.
    understood: bool = True
    #: True for a script of several commands, where one that fails keeps the rest from running.
    chained: bool = False
    #: Folders outside `dir` that it reads: its project's dependencies in the workspace.
    reads: tuple[str, ...] = ()
    #: The other projects that its project names in its files, and so may read.
    siblings: tuple[str, ...] = ()
    #: The environment variables that its settings may read.
    variables: tuple[str, ...] = ()
    #: Files that it reads only because its settings name them or a link leads there. They count as settings.
    includes: tuple[str, ...] = ()
    #: True where this project's settings make the tool check each file alone, named or not.
    per_file: bool = False
    #: What `{files}` stands for: its tool's sources in these folders, and these files whatever their name.
    covers: tuple[str, ...] = ()
    #: The only places that it checks, where its settings name them and its command does not.
    limited_to: tuple[str, ...] = ()
    #: Commands that make ready `{build}`, a private folder for `dir`. One that fails gives the check's output.
    before: tuple[tuple[str, ...], ...] = ()
    #: Paths in `dir` that it writes, beside its tool's outputs. If git would see one, it runs in a mirror.
    writes: tuple[str, ...] = ()
    #: True where the user wrote it. The rest of the fields are the user's to set.
    configured: bool = False
    #: True where `argv` holds one line for the shell.
    shell: bool = False
    paths: tuple[str, ...] = ()
    parser: str | None = None
    #: Grants that it waits for, beside the one that its kind needs.
    extra_grants: tuple[Grant, ...] = ()
    #: The ids of the checks that run before it.
    after: tuple[str, ...] = ()
    advisory: bool = False
    timeout: float | None = None
    #: True where the user says that its result depends on the tree alone, so that it may be reused.
    cache: bool = False
    #: The user's line for the shell that fixes what it finds. It may hold `{files}`.
    fix: str | None = None
    #: The LCOV or Cobertura report that it writes, from `dir`.
    coverage: str | None = None
    #: The pre-commit hook that it comes from.
    hook_config: Hook | None = None

    @property
    def hook(self) -> str | None:
        return self.hook_config.id if self.hook_config else None

    @property
    def needs_hook_runner(self) -> bool:
        """True where only pre-commit or prek can run it. `argv` is then only shown."""
        return self.hook_config is not None and self.tool is None

    @property
    def tier(self) -> Tier:
        return self.kind.tier

    @property
    def command(self) -> str:
        return self.argv[0] if self.shell else shlex.join(self.argv)

    @property
    def needs(self) -> tuple[str, ...]:
        """As `[[checks]]` writes them: its extra grants, and the checks that run before it."""
        return (*self.extra_grants, *self.after)

    @property
    def grants(self) -> frozenset[Grant]:
        """What must be allowed before it runs."""
        asked = set(self.extra_grants)
        if self.needs_hook_runner:
            asked.add(Grant.HOOKS)
        if own := {Kind.TEST: Grant.TESTS, Kind.BUILD: Grant.BUILD}.get(self.kind):
            asked.add(own)
        elif not self.understood:
            asked.add(Grant.COMMANDS)
        return frozenset(asked)


@frozen
class Project:
    """One ecosystem's view of one folder."""

    dir: str
    ecosystem: str
    package_manager: str | None = None
    name: str | None = None
    #: Folders of the projects in this repository that it depends on, directly or not.
    depends_on: tuple[str, ...] = ()
    #: Git-ignored folders that its build writes and its dependants read, such as `packages/ui/dist`.
    outputs: tuple[str, ...] = ()
    #: Commands that are shown and never run: `install`, `add`, `lock` and `test one`.
    commands: Mapping[str, str] = field(default_factory=dict)
    #: Short phrases for an agent's profile, under `stack` and `conventions`.
    facts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: The version that it asks of each runtime, by the runtime's command: `{"node": ">=22"}`.
    runtimes: Mapping[str, str] = field(default_factory=dict)
    #: Files that decide what is installed, whatever their names: included lists, patches, a client's schema.
    dependency_files: tuple[str, ...] = ()


@frozen
class Problem:
    """A file that detection could not read, and that therefore cost its checks."""

    path: str
    message: str


@frozen
class NotRun:
    """Something that the project checks, and that we do not."""

    name: str
    evidence: str
    reason: str
    #: The `id` and `command` of the `[[checks]]` entry that would add it. Empty if none would.
    id: str = ""
    command: str = ""
    kind: Kind = Kind.LINT
    dir: str = "."

    @property
    def settings(self) -> list[str]:
        """The lines of that entry, below `[[checks]]`."""
        import json

        usual = {"kind": Kind.LINT, "dir": "."}
        values = {"id": self.id, "kind": self.kind, "dir": self.dir, "command": self.command}
        given = {key: value for key, value in values.items() if self.command and value != usual.get(key)}
        return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in given.items()]

    @property
    def advice(self) -> str:
        return f"add a `[[checks]]` entry with {', '.join(self.settings)}" if self.command else ""


@frozen
class Profile:
    projects: tuple[Project, ...] = ()
    checks: tuple[Check, ...] = ()
    problems: tuple[Problem, ...] = ()
    #: Short phrases about the whole repository, under `ci`, `ci runs`, `services`, `tests` and `generated`.
    facts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    not_run: tuple[NotRun, ...] = ()
    #: The hooks of the `manual` stage, which are checks only of a run that names them.
    manual: tuple[Check, ...] = ()

    @property
    def not_run_summary(self) -> tuple[str, ...]:
        """A note that counts what could have run, if anything could."""
        count = sum(bool(each.command) for each in self.not_run)
        note = f"Not run: {count} more of the project's own checks. `greengate detect` shows how to add them."
        return (note,) if count else ()


@frozen
class Counts:
    """How many tests or lines ran, and how many there are, if that is known."""

    ran: int
    total: int | None


@frozen
class ShardPart:
    """One shard's part of a suite, by which `combine` proves that every test ran once."""

    #: A digest of each of its tests.
    tests: tuple[str, ...] = ()
    #: A digest of those of all the shards, in order, where the runner lists them.
    suite: str | None = None
    #: True if this shard ran every test.
    is_whole: bool = False


@frozen
class CheckResult:
    id: str
    kind: Kind
    dir: str
    command: str
    status: CheckStatus
    cached: bool = False
    seconds: float = 0.0
    #: For any status but `passed` and `known`: the cause, and what to do about it.
    reason: str | None = None
    log: str | None = None
    #: The command that fixes its new findings, to be run from the repository's root.
    fix: str | None = None
    #: The grant that a skipped check waits for.
    awaits: Grant | None = None
    #: True where the machine is at fault and no edit would help: a missing tool, a timeout, a service.
    environment: bool = False
    advisory: bool = False
    #: For a test check whose runner counts them. Skipped tests are in neither number.
    tests: Counts | None = None
    part: ShardPart | None = None

    @property
    def tier(self) -> Tier:
        return self.kind.tier


@frozen
class Revision:
    commit: str | None
    tree: str


@frozen
class Verdict:
    base: Revision | None
    candidate: Revision | None
    checks: tuple[CheckResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    #: Why the run as a whole could not be checked, each with its remedy.
    gaps: tuple[str, ...] = ()
    #: What the user should know, and that decides nothing.
    notes: tuple[str, ...] = ()
    #: `I/N`, for one part of a split run.
    shard: str | None = None
    #: How many of the changed lines the tests ran, where that was measured.
    changed_lines: Counts | None = None
    #: True where no base was asked, so that every failure counts, old or new.
    counts_all: bool = False

    def findings_in(self, *states: State) -> list[Finding]:
        return [finding for finding in self.findings if finding.state in states]

    @property
    def blocking(self) -> list[Finding]:
        return [finding for finding in self.findings_in(State.NEW) if finding.severity is Severity.ERROR]

    @property
    def status(self) -> Status:
        binding = {check.status for check in self.checks if not check.advisory}
        if self.blocking or CheckStatus.FAILED in binding:
            return Status.FAIL
        if self.gaps or binding & {CheckStatus.UNAVAILABLE, CheckStatus.INCOMPLETE}:
            return Status.INCOMPLETE
        return Status.PASS
