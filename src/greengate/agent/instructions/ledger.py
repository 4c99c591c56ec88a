"""What the agent has been given in this conversation. Plain values, so that a harness can store them."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from greengate.agent.instructions.options import Options

HITS_TO_STAY = 4


@dataclass
class Given:
    name: str
    path: str
    #: The folder that it is for, absolute.
    folder: str
    digest: str
    #: As it was delivered.
    text: str
    #: It is a folder's AGENTS.md, which builds on those above it.
    inherits: bool = False
    #: It is in the system prompt, which a compaction leaves alone.
    standing: bool = False
    hits: int = 0

    @property
    def size(self) -> int:
        return len(self.text.encode(errors="replace"))


@dataclass
class Ledger:
    options: Options | None = None
    #: By real path.
    given: dict[str, Given] = field(default_factory=dict)
    #: The real paths and digests of what the harness loaded at the start.
    loaded: set[str] = field(default_factory=set)
    #: The digests that were sent since the model last spoke, and that it has not seen yet.
    in_flight: set[str] = field(default_factory=set)
    #: The generated files that were warned of, and the warnings that wait for a call's result.
    warned: set[str] = field(default_factory=set)
    warnings: dict[str, str] = field(default_factory=dict)
    #: System messages, each with the id of the tool call that it follows; none for the conversation's start.
    messages: list[tuple[str, str]] = field(default_factory=list)

    def survivors(self, room: int | None = None) -> dict[str, Given]:
        """What a compaction carries over: the most used that fit, each with its parents, parents first."""
        limits = (self.options or Options()).agent
        most = min(filter(None, (limits.carry_bytes, room)), default=0)
        passing = {real: each for real, each in self.given.items() if not each.standing}
        kept: dict[str, Given] = {}
        for real, each in sorted(passing.items(), key=lambda pair: -pair[1].hits):
            if each.hits < HITS_TO_STAY:
                break
            family = {key: other for key, other in passing.items() if _is_parent(other, each)}
            grown = kept | family | {real: each}
            too_large = 0 < most < sum(other.size for other in grown.values())
            if not too_large and not 0 < limits.carry_files < len(grown):
                kept = grown
        return dict(sorted(kept.items(), key=lambda pair: len(pair[1].folder)))


def _is_parent(outer: Given, inner: Given) -> bool:
    return outer.inherits and inner.inherits and inner.folder.startswith(outer.folder + os.sep)
