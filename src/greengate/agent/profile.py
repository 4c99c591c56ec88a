"""`<project_profile>`: what an agent would otherwise guess about a repository."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

from greengate import globs, secrets
from greengate.agent import overrides
from greengate.agent.instructions import kinds
from greengate.agent.memory import notes
from greengate.agent.start import Start
from greengate.agent.worktrees import Workspace
from greengate.config.settings import Settings
from greengate.gate.plan import grants_for
from greengate.gate.policy import user_layers, validated
from greengate.gate.request import Policy
from greengate.model import Check, Kind, Profile, Stage
from greengate.repo.repository import Repository
from greengate.store import cache
from greengate.text import printable
from greengate.values import frozen

_KINDS = (*kinds.FOLDER_FILES, *kinds.RULE_FOLDERS, *kinds.OTHER_TOOLS)
_INSTRUCTION_FILES = (*(kind.place for kind in _KINDS), kinds.AIDER_SETTINGS)
_INSTRUCTION_FOLDERS = tuple(f"{kind.place}/" for kind in _KINDS if kind.endings)
_MOST_ITEMS, _MOST_OF_A_KIND, _ITEM_LENGTH = 10, 3, 160


@frozen
class Rendered:
    text: str
    settings: Settings
    #: A digest of what the manifests and settings say. While it holds, the text does, and so does a prompt cache.
    basis: str
    #: For the user: the notes and overrides that the repository has outdated.
    outdated: tuple[str, ...] = ()


def rendered(
    workspace: Workspace,
    gates: Callable[[Settings], bool],
    loaded: Collection[Path] = (),
    earlier: Rendered | None = None,
) -> Rendered:
    if workspace.members:
        names = _line("Project", [f"{member.name}/" for member in workspace.members], 30)
        text = f"{names} (separate repositories; each is verified by its own checks)"
        settings = validated(user_layers())
        return Rendered(
            "\n".join([text, *_notes(workspace, settings)]), settings, "", (*notes.troubles(workspace),)
        )
    repository = workspace.open()
    start = Start.of(repository)
    policy = start.policy(repository)
    profile, gated = policy.profile, gates(start.settings)
    basis = cache.digest(profile.projects, profile.checks, start.settings, gated)
    if earlier and earlier.basis == basis:
        return earlier
    named = next((each.name for each in profile.projects if each.dir == "." and each.name), None)
    topics = {
        "Project": [named or repository.root.name, *_whereabouts(repository, start)],
        "Stack": list(_stack(profile)),
        "Packages": sorted({project.dir for project in profile.projects} - {"."}),
        "Commands": list(_commands(profile)),
        "Conventions": [phrase for each in profile.projects for phrase in each.facts.get("conventions", ())],
        "CI": profile.facts.get("ci", ()),
        "CI runs": profile.facts.get("ci runs", ()),
        "Services": profile.facts.get("services", ()),
        "Tests": profile.facts.get("tests", ()),
        "Generated (do not edit by hand)": profile.facts.get("generated", ()),
        "Instruction files": _instructions(repository.tree(start.tree).paths, repository.root, loaded),
        "Verification": _verification(policy) if gated else ["off; run the checks yourself"],
    }
    lines = [
        _line(topic, items, 24 if topic == "Commands" else _MOST_ITEMS)
        for topic, items in topics.items()
        if items
    ]
    outdated = (*notes.troubles(workspace), *overrides.needless(repository, repository.tree(start.tree)))
    return Rendered("\n".join([*lines, *_notes(workspace, start.settings)]), start.settings, basis, outdated)


def _whereabouts(repository: Repository, start: Start) -> list[str]:
    """The count is rounded, so that a new file does not change the prompt."""
    remotes = [value for key, value in repository.settings if re.fullmatch(r"remote\..+\.url", key)]
    remote = repository.setting("remote.origin.url") or next(iter(remotes), None)
    count = len(repository.tree(start.tree).paths)
    files = "under 100 files" if count < 100 else f"about {int(float(f'{count:.1g}')):,} files"
    # An address may hold a user's name and token.
    shown = remote and re.sub(r"(?<=://)[^/]*@|\?.*", "", remote)
    return [f"at {repository.root}", *([f"remote {shown}"] if shown else []), files]


def _notes(workspace: Workspace, settings: Settings) -> list[str]:
    phrases = notes.for_profile(workspace, settings.agent.max_notes_chars)
    return ["- Notes: " + " · ".join(phrases).replace("</", "<\\/")] if phrases else []


def tagged(text: str, tag: str = "project_profile") -> str:
    return f"<{tag}>\n{text}\n</{tag}>"


def _line(topic: str, items: Sequence[str], most: int) -> str:
    unique = list(dict.fromkeys(items))
    rest = [f"and {len(unique) - most:,} more"] if len(unique) > most else []
    return f"- {topic}: " + " · ".join([*map(_tamed, unique[:most]), *rest])


def _tamed(phrase: str) -> str:
    """A repository's words stay on their line, and inside the section."""
    phrase = printable(" ".join(secrets.redact(phrase).split())).replace("</", "<\\/")
    return phrase if len(phrase) <= 3 * _ITEM_LENGTH else f"{phrase[: 3 * _ITEM_LENGTH]}…"


def _stack(profile: Profile) -> Iterator[str]:
    for project in profile.projects:
        yield from project.facts.get("stack") or [project.ecosystem]
        yield from filter(None, [project.package_manager])


def _commands(profile: Profile) -> Iterator[str]:
    def shown(name: str) -> list[tuple[str, str]]:
        return [(each.commands[name], each.dir) for each in profile.projects if name in each.commands]

    typed = [check for check in profile.checks if not check.needs_hook_runner]
    checks = {
        str(kind): [(secrets.redact(c.command), c.dir) for c in typed if c.kind is kind] for kind in Kind
    }
    for name, commands in {"install": shown("install"), **checks, "test one": shown("test one")}.items():
        folders: dict[str, list[str]] = {}
        for command, folder in sorted(commands, key=lambda pair: pair[1] != "."):
            folders.setdefault(command, []).append(folder)
        for command, where in list(folders.items())[:_MOST_OF_A_KIND]:
            place = "" if "." in where else f" in {where[0]}" + (" and others" if len(where) > 1 else "")
            cut = command if len(command) <= _ITEM_LENGTH else f"{command[:_ITEM_LENGTH]}…"
            yield f"{name} `{cut}`{place}"


def _instructions(paths: Collection[str], root: Path, loaded: Collection[Path]) -> list[str]:
    read = {path.resolve() for path in loaded}
    is_nested = globs.named(("AGENTS.md", "CLAUDE.md"))
    files = [name for name in _INSTRUCTION_FILES if name in paths]
    files += [path for path in paths if "/" in path and is_nested(path)]
    hidden = [path for path in paths if path.startswith(_INSTRUCTION_FOLDERS)]
    folders = [folder for folder in _INSTRUCTION_FOLDERS if any(path.startswith(folder) for path in hidden)]
    return [*(f"{name} (loaded)" if (root / name).resolve() in read else name for name in files), *folders]


def _verification(policy: Policy) -> list[str]:
    tiers = policy.settings.tiers_at(Stage.AGENT)
    checks = [check for check in policy.profile.checks if check.tier in tiers]

    def answers(check: Check) -> set[bool | None]:
        return {policy.grants.get(grant) for grant in grants_for(check, Stage.AGENT)}

    runs = _names(check for check in checks if answers(check) <= {True})
    waits = _names(check for check in checks if None in answers(check) and False not in answers(check))
    return [
        f"when you stop after changing files, greengate runs {', '.join(['a syntax check', *runs])}",
        *([f"{', '.join(waits)} only once the user allows it"] if waits else []),
        "only new failures come back to you, as a [verification] message",
    ]


def _names(checks: Iterable[Check]) -> list[str]:
    return list(dict.fromkeys(check.id.rpartition(":")[2] for check in checks))[:_MOST_ITEMS]
