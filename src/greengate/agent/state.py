"""All that lasts from one event of a session to the next: plain values, so that a hook can store them."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from greengate.agent.harness import Harness
from greengate.agent.instructions.ledger import Ledger
from greengate.agent.task import Task, ToReview
from greengate.agent.verifier import Verifier
from greengate.config.settings import Settings
from greengate.text import printable


@dataclass
class SessionState:
    task: Task = field(default_factory=Task)
    #: The task that ended red, until its failures are fixed.
    stuck: Task | None = None
    verifier: Verifier = field(default_factory=Verifier)
    #: The causes that the user has been told of.
    told: set[str] = field(default_factory=set)
    #: True after `/green off`.
    paused: bool = False
    ledger: Ledger = field(default_factory=Ledger)
    #: True from `/profile dream` to the end of that run.
    dreaming: bool = False
    #: Tells this session's writes from another's.
    id: str = field(default_factory=lambda: os.urandom(8).hex())
    #: The user's decisions as this turn found them, by git folder.
    decisions: dict[str, dict[str, object]] = field(default_factory=dict)
    #: What earlier tasks left for the user to review, until the user accepts or commits it.
    to_review: list[ToReview] = field(default_factory=list)

    def wants_gate(self, settings: Settings, harness: Harness) -> bool:
        agent = settings.agent
        return agent.enabled and not self.paused and (agent.headless or harness.interactive)

    def is_news(self, cause: str) -> bool:
        """True the first time that it is asked of a cause."""
        news = cause not in self.told
        self.told.add(cause)
        return news

    def tell_once(self, harness: Harness, text: str) -> None:
        if self.is_news(text):
            harness.tell(printable(text), warning=True)
