"""Every configuration key, with its default. The docstrings become the JSON Schema's descriptions."""

from collections.abc import Mapping
from typing import Literal

from greengate.model import REVIEW_RULES, Grant, Kind, Severity, Stage, Tier
from greengate.values import field, frozen

_STATIC = (Tier.SYNTAX, Tier.FAST, Tier.LINT)


class Table:
    """A table of keys. pydantic validates these classes, but only a changed configuration imports it."""

    __pydantic_config__ = {"extra": "forbid", "use_attribute_docstrings": True}  # noqa: RUF012


@frozen
class CheckSettings(Table):
    """Adds a check, or changes the detected one of this id."""

    id: str = field(metadata={"min_length": 1})
    kind: Kind | None = None
    """Decides its tier. A new check is `lint` unless it says otherwise. `message` checks a commit message."""
    command: str | tuple[str, ...] | None = None
    """A string runs in the shell, a list runs without one. `{files}` stands for the changed files."""
    fix: str | None = field(default=None, metadata={"min_length": 1})
    """A line for the shell that fixes what it finds. `{files}` works as in `command`."""
    coverage: str | None = field(default=None, metadata={"min_length": 1})
    """An LCOV or Cobertura report that a test command writes, from its `dir`."""
    dir: str | None = None
    """Where it runs, from the repository's root."""
    paths: tuple[str, ...] | None = None
    """It runs only when a file that these gitignore patterns select has changed."""
    format: str | None = None
    """The parser for its output."""
    needs: str | tuple[str, ...] | None = None
    """Grants that it waits for, and ids of checks that run before it."""
    advisory: bool | None = None
    """Its findings are warnings, and it never blocks."""
    enabled: bool = True
    """False turns it off."""
    timeout: float | None = field(default=None, metadata={"gt": 0})
    """Seconds that it may take."""
    cache: bool | None = None
    """Its result depends on the tree alone, so a cached result may be reused."""


@frozen
class IgnoredRule(Table):
    """Drops one rule's findings under some paths."""

    rule: str
    """A tool's rule, such as `E501`, or a review rule, such as `stub`."""
    paths: tuple[str, ...] = ("*",)
    """gitignore patterns."""
    check: str | None = None
    """Only this check's findings; `review` for the diff review."""


@frozen
class Stages(Table):
    """The tiers that each stage runs."""

    run: tuple[Tier, ...] = tuple(Tier)
    commit: tuple[Tier, ...] = _STATIC
    push: tuple[Tier, ...] = (*_STATIC, Tier.TEST)
    ci: tuple[Tier, ...] = tuple(Tier)
    agent: tuple[Tier, ...] = tuple(Tier)


@frozen
class AgentSettings(Table):
    """The gate at the end of a coding agent's task."""

    enabled: bool = True
    """False leaves an agent's work unchecked."""
    max_rounds: int = field(default=3, metadata={"ge": 0})
    """How many times new failures go back to the agent for repair."""
    review: bool = True
    """False leaves out the review of the agent's diff."""
    per_turn: bool = False
    """Adds a short note after each turn that leaves the syntax or fast tier red."""
    headless: bool = True
    """False turns the gate off in pi's print, JSON and RPC modes."""
    run_tests: Literal["ask", "allow", "deny"] = "ask"
    """Answers for the `tests` grant until it is allowed or denied. A repository's own files cannot set it."""
    run_build: Literal["ask", "allow", "deny"] = "ask"
    """The same for the `build` grant."""
    baseline_cache: bool = True
    """False uses no stored result, and does not check the base in advance."""
    inject_profile: bool = True
    """False keeps `<project_profile>` out of the system prompt."""
    instructions: bool = True
    """False delivers no rule, nested AGENTS.md or warning of a generated file, and blocks no edit."""
    instruction_mode: Literal["auto", "immediate", "deferred"] = "auto"
    """In pi: system messages where the model takes them; always; or only after a compaction."""
    ignore_instructions: tuple[str, ...] = ()
    """Globs of instruction files that are not delivered."""
    max_instruction_chars: int = field(default=3000, metadata={"ge": 0})
    """A longer file that was written for another tool is named to the agent, and not inlined."""
    carry_bytes: int = field(default=51200, metadata={"ge": 0})
    """The most bytes of instructions that a compaction carries over; 0 is no limit."""
    carry_files: int = field(default=0, metadata={"ge": 0})
    """The most instruction files that a compaction carries over; 0 is no limit."""
    agent_notes: bool = True
    """False takes away the `remember` and `forget_note` tools, and `/profile dream`."""
    max_notes_chars: int = field(default=1200, metadata={"ge": 0})
    """How much of the notes the profile shows. The rest are counted."""
    inject_memory: bool = True
    """False keeps MEMORY.md out of the system prompt."""


@frozen
class Settings(Table):
    """greengate's configuration."""

    timeout: float = field(default=300, metadata={"gt": 0})
    """Seconds that a check may take."""
    jobs: int = field(default=0, metadata={"ge": 0})
    """How many checks run at once; 0 is one for each core."""
    strict: Literal["ci", "always", "never"] = "ci"
    """Where a run that is incomplete blocks."""
    ignore: tuple[str, ...] = ()
    """gitignore patterns of paths that are not projects, and whose findings are dropped."""
    ignore_rules: tuple[IgnoredRule, ...] = ()
    detect: bool = True
    """False leaves only the configured checks."""
    review_only: bool = False
    """A run with nothing but syntax and the diff review may pass."""
    fix_on_commit: bool = False
    """The commit hook applies the fixers, and commits the result."""
    require_grants: tuple[Grant, ...] = ()
    """A check that is skipped for want of one of these grants makes the run incomplete."""
    narrow_tests: tuple[Stage, ...] = (Stage.RUN, Stage.COMMIT, Stage.AGENT)
    """The stages that run only the tests which a change can affect."""
    stages: Stages = Stages()
    agent: AgentSettings = AgentSettings()
    checks: tuple[CheckSettings, ...] = ()
    review: Mapping[str, Literal["error", "warning", "notice", "off"]] = field(default_factory=dict)
    """The severity of each review rule; `error` blocks."""

    def tiers_at(self, stage: Stage) -> tuple[Tier, ...]:
        tiers: tuple[Tier, ...] = getattr(self.stages, stage)
        return tiers

    @property
    def review_severities(self) -> dict[str, Severity]:
        """The rules that are on."""
        levels = {**REVIEW_RULES, **self.review}
        return {rule: Severity(level) for rule, level in levels.items() if level != "off"}

    def blocks_incomplete(self, stage: Stage) -> bool:
        return self.strict == "always" or (self.strict == "ci" and stage is Stage.CI)
