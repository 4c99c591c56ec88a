"""Where each tool keeps its instructions, and when it applies them."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum

from greengate.agent.instructions import patterns
from greengate.agent.instructions.frontmatter import Header
from greengate.errors import nearest
from greengate.values import frozen, mutable


class When(StrEnum):
    ALWAYS = "always"
    MATCHING = "on matching files"
    #: The agent is given its description, and reads it if it sees a need.
    RELEVANT = "when the agent finds it relevant"
    NEVER = "only by hand"


@frozen
class Scope:
    when: When = When.ALWAYS
    globs: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@mutable
class Kind:
    tool: str
    #: A file, or a folder of files with these endings.
    place: str
    endings: tuple[str, ...] = ()
    #: Reads the frontmatter. Without it the whole file is the body.
    scope: Callable[[Header], Scope] | None = None
    #: It also counts below the root, for the folder that holds it.
    nested: bool = False
    #: It was written for another tool, so it is inlined only when small.
    foreign: bool = True
    #: Folders in it that hold no instructions.
    leaves_out: tuple[str, ...] = ()
    #: Its tool reads it only while this folder holds no file.
    yields_to: str | None = None


def _matching(globs: tuple[str, ...], *warnings: str, at_any_depth: bool = False) -> Scope:
    tidy = tuple(patterns.tidied(glob, at_any_depth=at_any_depth) for glob in globs)
    return Scope(When.MATCHING, tidy, warnings)


def _on_request(header: Header) -> Scope:
    return Scope(When.RELEVANT if header.text("description") else When.NEVER)


def _own(header: Header) -> Scope:
    paths, legacy = header.globs("paths"), header.globs("globs")
    stray = [
        key for key in ("path", "glob", "applyto", "files", "pattern", "patterns") if key in header.lines
    ]
    warnings = (
        *(["`globs` is deprecated; write `paths`"] if legacy else []),
        *(
            ["`alwaysApply` is ignored; a rule with no `paths` is always on"]
            * ("alwaysapply" in header.lines)
        ),
        *(f"`{key}` is not read; write `paths`" for key in stray),
    )
    return _matching(globs, *warnings) if (globs := paths or legacy) else Scope(warnings=warnings)


def _cursor(header: Header) -> Scope:
    if header.flag("alwaysApply"):
        return Scope()
    return _matching(globs, at_any_depth=True) if (globs := header.globs("globs")) else _on_request(header)


def _copilot(header: Header) -> Scope:
    if {"coding-agent", "cloud-agent"} & set(header.globs("excludeAgent") or ()):
        return Scope(When.NEVER)
    globs = header.globs("applyTo")
    return _matching(tuple("**" if glob == "*" else glob for glob in globs)) if globs else _on_request(header)


def _windsurf(header: Header) -> Scope:
    triggers = {"always_on": When.ALWAYS, "model_decision": When.RELEVANT, "manual": When.NEVER}
    trigger = header.text("trigger").lower()
    if trigger in triggers:
        return Scope(triggers[trigger])
    if globs := header.globs("globs") or header.globs("glob") or header.globs("paths"):
        return _matching(globs, at_any_depth=True)
    if trigger == "glob":
        return Scope(When.NEVER, warnings=("its trigger is `glob`, and it has no `globs`",))
    if trigger:
        advice = nearest(trigger, [*triggers, "glob"])
        return Scope(_on_request(header).when, warnings=(f"`{trigger}` is not a valid trigger. {advice}",))
    return _on_request(header)


def _shared(header: Header) -> Scope:
    """`.agents/rules` has no one owner: each tool's keys are met there, and a plain file is always on."""
    if "trigger" in header.lines:
        return _windsurf(header)
    return _cline(header) if "paths" in header.lines else _continue(header)


def _cline(header: Header) -> Scope:
    globs = header.globs("paths")
    return Scope() if globs is None else _matching(globs) if globs else Scope(When.NEVER)


def _continue(header: Header) -> Scope:
    is_plain = header.flag("alwaysApply") is None and not header.globs("globs") and not header.text("regex")
    return Scope() if is_plain else _cursor(header)


#: The first of these in each folder.
FOLDER_FILES = tuple(
    Kind("AGENTS.md", name, nested=True, foreign=False)
    for name in ("AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD")
)
#: These are also read in the home folder, and may be links to shared files.
RULE_FOLDERS = (
    Kind("pi", ".pi/rules", (".md",), _own, nested=True, foreign=False),
    Kind("Claude Code", ".claude/rules", (".md",), _own, nested=True, foreign=False),
)
#: Its `read` key names more files of this kind.
AIDER_SETTINGS, AIDER = ".aider.conf.yml", Kind("Aider", "CONVENTIONS.md")
OTHER_TOOLS = (
    Kind("Cursor", ".cursorrules"),
    Kind("Cursor", ".cursor/rules", (".mdc", "/rule.md"), _cursor, nested=True),
    Kind("Copilot", ".github/copilot-instructions.md"),
    Kind("Copilot", ".github/instructions", (".instructions.md",), _copilot),
    Kind("Windsurf", ".windsurfrules"),
    Kind("Windsurf", ".windsurf/rules", (".md",), _windsurf, nested=True),
    Kind("Cline", ".clinerules", (".md", ".txt"), _cline, leaves_out=("workflows", "hooks", "skills")),
    Kind("Cline", ".cline/rules", (".md", ".txt"), _cline),
    Kind("Roo", ".roo/rules", (".md", ".txt", ".mdc")),
    Kind("Roo", ".roorules", yields_to=".roo/rules"),
    Kind("agents", ".agents/rules", (".md", ".mdc"), _shared),
    Kind("Gemini", "GEMINI.md", nested=True),
    Kind("Junie", ".junie/guidelines.md"),
    Kind("Codex", ".codex/instructions.md"),
    Kind("Codex", "codex.md"),
    Kind("Continue", ".continuerules"),
    Kind("Continue", ".continue/rules", (".md",), _continue),
    AIDER,
)
