"""What one run knows of installing: whether it may, and what came of it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeVar, cast

from greengate.model import Check

T = TypeVar("T")


@dataclass
class Installs:
    #: True if the user gave the grant.
    is_allowed: bool = False
    #: True in CI, which installs only where the run would otherwise be incomplete.
    is_last_resort: bool = False
    #: The installs that the run needed and had no grant for, each as the command to show.
    refused: list[Check] = field(default_factory=list)
    _known: dict[Hashable, object] = field(default_factory=dict)
    _locks: dict[Hashable, threading.Lock] = field(default_factory=dict)

    @property
    def is_possible(self) -> bool:
        return self.is_allowed or self.is_last_resort

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Checks that ask at the same time wait for the first."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._known:
                self._known[key] = compute()
            return cast("T", self._known[key])
