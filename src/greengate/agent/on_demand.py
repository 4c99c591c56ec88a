"""Checks that the user or the agent asks for in the middle of a session."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from greengate.agent import notices, profile
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.session import Session
from greengate.agent.start import Start, tree_now
from greengate.commands import fix as fixing
from greengate.errors import GreengateError, nearest
from greengate.gate.request import Request
from greengate.model import Mode, Stage, Tier, Verdict
from greengate.repo.repository import Repository
from greengate.report import agent as report
from greengate.text import printable
from greengate.values import replace

TIER_WORDS = (*map(str, Tier), "all")


def run_checks(session: Session, harness: Harness, tier: str | None = None, paths: Sequence[str] = ()) -> str:
    """For the agent: what its change breaks; with no change, all that fails."""
    repository, request = _request(session, harness, tier, paths)
    verdict = _verified(session, harness, repository, request)
    session.state.task.saw(verdict)
    heading = [
        *([f"In {repository.root}:"] if repository.root != session.folder.resolve() else []),
        *(["Nothing has changed, so every failure is listed."] if request.mode is Mode.ALL else []),
    ]
    return "\n".join([*heading, report.render(verdict)]).rstrip()


def verify(session: Session, harness: Harness, tier: str | None, paths: Sequence[str]) -> Verdict:
    """For the user: every failure, old or new, as `greengate run --all` finds them."""
    repository, request = _request(session, harness, tier, paths)
    request = replace(request, stage=Stage.RUN, mode=Mode.ALL, base_tree=None, also_known=())
    session.state.verifier.outages.clear()
    return _verified(session, harness, repository, request)


def fix(session: Session, harness: Harness, paths: Sequence[str]) -> str:
    """As `greengate fix`, under the grants that an agent has."""
    _, request = _request(session, harness, None, paths)
    with session.runs.alone(harness):
        verdict = fixing.fix(replace(request, mode=Mode.CHANGE, cancellation=harness.cancellation))
    return "\n".join([*map(printable, verdict.notes), report.render(verdict)]).rstrip()


def instructions(session: Session, harness: Harness, paths: Sequence[str], loaded: Sequence[str]) -> str:
    """For a client that reports no events: what these paths would bring, or with none, the opening."""
    sections = session.opening(harness, [session.folder / name for name in loaded])
    sections.pop("project_profile", None)
    uses = [ToolUse(Access.READ, session.folder / path) for path in paths]
    opening = [
        profile.tagged(text, tag) for tag, text in sections.items() if not uses or tag != "project_memory"
    ]
    texts = [*opening, *(session.after_tool(use, harness).text for use in uses)]
    return "\n".join(filter(None, texts)) or "No instruction applies."


def _verified(session: Session, harness: Harness, repository: Repository, request: Request) -> Verdict:
    with session.runs.alone(harness):
        verdict = session.state.verifier.run(request, repository, harness)
    harness.show(notices.STATUS_LINES[verdict.status], notices.failing(verdict))
    return verdict


def _request(
    session: Session, harness: Harness, tier: str | None, paths: Sequence[str]
) -> tuple[Repository, Request]:
    harness.require_trust()
    if tier not in (None, *TIER_WORDS):
        raise GreengateError(f"`{tier}` is not a tier.", nearest(str(tier), TIER_WORDS))
    named = [session.folder / os.path.expanduser(path.removeprefix("@")) for path in paths]
    repository, now = tree_now(str(_root(session, named)))
    start = session.state.task.starts.get(str(repository.root))
    if start is None or start.tree == now:  # The agent has changed nothing: the change is the user's.
        head = repository.head.tree if repository.head else now
        start = replace(start or Start.of(repository), tree=head)
    return repository, replace(
        start.request(repository, now),
        mode=Mode.ALL if start.tree == now else Mode.CHANGE,
        tiers=() if tier is None else tuple(Tier) if tier == "all" else (Tier(tier),),
        paths=tuple(path for path in named if path.resolve() != repository.root),
    )


def _root(session: Session, named: Sequence[Path]) -> Path:
    workspace = session.workspace
    roots = {root for path in named if (root := workspace.root_of(path, nested=True))} or set(
        workspace.members
    )
    return roots.pop() if len(roots) == 1 else workspace.open().root
