"""Giving each instruction to the agent once, with the first file that it covers."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.instructions import kinds, native, touched, wording
from greengate.agent.instructions.catalogue import Catalogue
from greengate.agent.instructions.instruction import Instruction
from greengate.agent.instructions.kinds import When
from greengate.agent.instructions.ledger import Given, Ledger
from greengate.agent.instructions.options import Options
from greengate.agent.worktrees import Workspace
from greengate.text import printable
from greengate.values import frozen, replace

#: The most characters that one delivery inlines, and the most of those that were written for other tools.
_ROOM, _ROOM_FOR_OTHER_TOOLS = 200_000, 20_000
_HEADER_BYTES = 8192


@frozen
class Delivery:
    #: Why the call must not run.
    refusal: str = ""
    #: For the agent, beside the call's result.
    text: str = ""


@dataclass
class _Lookup:
    """What lies above some paths, and the part of it that covers one and that the harness does not load."""

    found: list[Instruction] = field(default_factory=list)
    covering: list[Instruction] = field(default_factory=list)
    #: The work tree of each, by its path.
    roots: dict[str, Path] = field(default_factory=dict)


class Guide:
    """It takes one event at a time."""

    def __init__(
        self, folder: Path, workspace: Workspace, ledger: Ledger, warn: Callable[[Harness, str], None]
    ) -> None:
        self._folder, self._workspace, self._warn = folder.resolve(), workspace, warn
        self.ledger = ledger
        self.options = ledger.options or Options()
        self._catalogues: dict[Path, Catalogue] = {}

    def opening(self, harness: Harness, loaded: Collection[Path], room: int | None) -> str:
        """For the system prompt: what is always on, and what the agent may read if it sees a need."""
        if not self.options.agent.instructions:
            return ""
        ledger = self.ledger
        ledger.loaded = native.marks_of(loaded)
        folders = (self._folder, *self._folder.parents)
        if native.loads_agents_md(self._folder, harness):
            ledger.loaded |= native.marks_of(folder / "AGENTS.md" for folder in folders)
        if harness.loads_folder_files:
            ledger.loaded |= {str(folder / kind.place) for folder in folders for kind in kinds.FOLDER_FILES}
        ledger.given = {real: each for real, each in ledger.given.items() if not each.standing}
        lookup = self._look_up([str(self._workspace.root)], harness, on_request=True)
        parts = self._give(lookup, room, standing=True)
        return wording.framed([each.text for each in parts])

    def before(self, use: ToolUse, harness: Harness) -> Delivery:
        """Holds back an edit or a write until the agent has seen the instructions for its file."""
        if not (use.path and use.access is Access.WRITE and self.options.agent.instructions):
            return Delivery()
        self._note_if_generated(use)  # A write may take the header away.
        lookup = self._look_up([str(use.path)], harness)
        lookup.covering = [each for each in lookup.covering if each.real != os.path.realpath(use.path)]
        if lost := next((each for each in lookup.covering if each.unreadable), None):
            problem = (
                f"Nothing was changed: {lost.name} may hold instructions for this file, and {lost.error}."
            )
            return Delivery(printable(f"{problem} Ask the user to fix or remove it."))
        if not any(self._is_unseen(each) for each in lookup.covering):
            return Delivery()
        return Delivery(wording.NOT_YET, self._send(lookup, use, harness))

    def after(self, use: ToolUse, harness: Harness, output: str, *, failed: bool) -> Delivery:
        if not self.options.agent.instructions:
            return Delivery()
        paths = touched.paths_of(use, str(self._folder), output)
        if use.access is Access.READ:
            self._note_if_generated(use)
        lookup = self._look_up(paths, harness)
        self._take_as_seen(lookup, paths, output, wrote=use.access is Access.WRITE and not failed)
        if use.access is Access.READ and not (use.searches or failed):
            self._take_as_attached(lookup, harness)
        text = self._send(lookup, use, harness)
        used = set() if failed else {each.digest for each in lookup.covering}
        for each in self.ledger.given.values():
            each.hits += each.digest in used
        warning = self.ledger.warnings.pop(str(use.path), "")
        return Delivery(text="\n".join(filter(None, (warning, text))))

    def compacted(self, room: int | None = None) -> str:
        """Forget all but the most used. Returns those, which are also the one system message that is left."""
        ledger = self.ledger
        kept = {real: each for real, each in ledger.survivors(room).items() if os.path.exists(each.path)}
        standing = {real: each for real, each in ledger.given.items() if each.standing}
        ledger.given = {real: replace(each, hits=0) for real, each in (standing | kept).items()}
        text = wording.framed([each.text for each in kept.values()])
        ledger.messages, ledger.in_flight, ledger.warned = [("", text)] if text else [], set(), set()
        return text

    def _look_up(self, paths: Sequence[str], harness: Harness, *, on_request: bool = False) -> _Lookup:
        lookup = _Lookup()
        for root, inner in self._by_work_tree(paths).items():
            found = self._catalogues.setdefault(root, Catalogue(root, self.options)).above(inner)
            lookup.found += found
            lookup.roots |= {each.path: root for each in found}
            loaded = self.ledger.loaded | (
                native.of_claude_code(root, found) if harness.is_claude_code else set()
            )
            for each in found:
                if each.error and not each.skipped:
                    self._warn(harness, f"{each.name} is not used: {each.error}.")
                for warning in each.scope.warnings:
                    self._warn(harness, f"{each.name}: {warning}.")
                if not (each.is_usable or each.unreadable) or each.real in loaded or each.digest in loaded:
                    continue
                if (on_request and each.scope.when is When.RELEVANT) or any(map(each.why_it_covers, inner)):
                    lookup.covering.append(each)
        return lookup

    def _by_work_tree(self, paths: Sequence[str]) -> dict[Path, list[str]]:
        """A path that goes through a link is under the instructions of both its places."""
        own = self._workspace.root
        grouped: dict[Path, list[str]] = {}
        for path in dict.fromkeys(
            form(each) for each in paths for form in (os.path.normpath, os.path.realpath)
        ):
            root = self._workspace.root_of(path) or own
            if Path(path).is_relative_to(root):
                grouped.setdefault(root, []).append(Path(path).relative_to(root).as_posix())
        return grouped

    def _is_unseen(self, each: Instruction) -> bool:
        return each.digest in self.ledger.in_flight or not self._has(each)

    def _has(self, each: Instruction) -> bool:
        return any(other.digest == each.digest for other in self.ledger.given.values())

    def _send(self, lookup: _Lookup, use: ToolUse, harness: Harness) -> str:
        """What is new, changed or gone. Returns it, unless it goes as a system message."""
        gone = [wording.withdrawn(each.name) for each in self._withdraw(lookup)]
        fresh = self._give(lookup, harness.room)
        if fresh:
            tokens = sum(len(each.text) for each in fresh) // 4
            harness.tell(
                printable(f"Instructions loaded (~{tokens:,} tokens): {', '.join(e.name for e in fresh)}")
            )
        if use.call_id:  # Without one, nothing tells when the model next speaks.
            self.ledger.in_flight |= {each.digest for each in fresh}
        text = wording.framed([*gone, *(each.text for each in fresh)])
        if text and use.call_id and self.options.sends_system_messages(harness):
            self.ledger.messages.append((use.call_id, text))
            return ""
        return text

    def _withdraw(self, lookup: _Lookup) -> Iterator[Given]:
        """Those that are deleted, or that the lookup found out of use."""
        usable = {each.path: each.is_usable or each.unreadable for each in lookup.found}
        digests = {each.path: each.digest for each in lookup.covering}
        for real, each in list(self.ledger.given.items()):
            now = digests.get(each.path, each.digest)
            # Its new text is one that the agent has already, so no delivery will replace the old.
            merged = now != each.digest and any(other.digest == now for other in self.ledger.given.values())
            if merged or not (usable[each.path] if each.path in usable else os.path.lexists(each.path)):
                yield self.ledger.given.pop(real)

    def _give(self, lookup: _Lookup, room: int | None, *, standing: bool = False) -> list[Given]:
        left, left_for_others = _ROOM if room is None else room - wording.MARGIN, _ROOM_FOR_OTHER_TOOLS
        fresh = []
        for each in lookup.covering:
            if each.unreadable or self._has(each):
                continue
            most = min(left, left_for_others, self.options.agent.max_instruction_chars)
            fits = each.scope.when is not When.RELEVANT and len(each.body) <= (
                most if each.kind.foreign else left
            )
            word = wording.inlined if fits else wording.pointer
            given = self._record(
                each, lookup, word(each, self._name(each), changed=each.real in self.ledger.given)
            )
            given.standing = standing
            left -= len(given.text)
            left_for_others -= len(given.text) * each.kind.foreign
            fresh.append(given)
        return fresh

    def _record(self, each: Instruction, lookup: _Lookup, text: str) -> Given:
        earlier = self.ledger.given.get(each.real)
        given = self.ledger.given[each.real] = Given(
            self._name(each),
            each.path,
            str(lookup.roots[each.path] / each.folder),
            each.digest,
            text,
            inherits=each.kind in kinds.FOLDER_FILES,
            hits=earlier.hits if earlier else 0,
        )
        return given

    def _name(self, each: Instruction) -> str:
        """A path by which the agent can read it."""
        return each.name if each.is_the_users else Path(os.path.relpath(each.path, self._folder)).as_posix()

    def _take_as_seen(self, lookup: _Lookup, paths: Sequence[str], output: str, *, wrote: bool) -> None:
        """An instruction file that the agent has itself just read or written needs no second copy."""
        named = set(map(os.path.realpath, paths))
        for each in lookup.found:
            is_new = each.real in named and each.is_usable and not self._has(each)
            if is_new and ((wrote and each.real in self.ledger.given) or each.body in output):
                self._record(each, lookup, wording.inlined(each, self._name(each)))

    def _take_as_attached(self, lookup: _Lookup, harness: Harness) -> None:
        """Nor does an AGENTS.md that the harness adds to a read. It does not send a changed one again."""
        if native.loads_agents_md(self._folder, harness):
            for each in lookup.covering:
                if each.kind.place == "AGENTS.md" and each.is_usable and each.real not in self.ledger.given:
                    self._record(each, lookup, wording.inlined(each, self._name(each)))

    def _note_if_generated(self, use: ToolUse) -> None:
        """Once when it is read, and once more when it is changed."""
        key = f"{use.access.name} {use.path}"
        if not use.path or key in self.ledger.warned or not os.path.isfile(use.path):
            return
        from greengate.review.generated import generator_of

        with suppress(OSError), open(use.path, "rb") as file:
            if (generator := generator_of(use.path.name, file.read(_HEADER_BYTES))) is not None:
                self.ledger.warned.add(key)
                name = Path(os.path.relpath(use.path, self._folder)).as_posix()
                self.ledger.warnings[str(use.path)] = wording.generated(name, generator)
