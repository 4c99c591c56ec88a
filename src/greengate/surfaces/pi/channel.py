"""JSON lines to and from the extension. `package/child.ts` is the other end.

It sends a request, `{id, method, params, context}`; `{cancel: id}`; and `{answer: number, value}`.
We send `{id, result}` or `{id, error}`; and meanwhile `{during: id, action, ...}`, with an `answer` number
where we wait for one.
"""

from __future__ import annotations

import itertools
import json
import os
import queue
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from greengate.agent.harness import Harness
from greengate.errors import GreengateError
from greengate.process import Cancellation

Json = dict[str, Any]


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._input, self._output = incoming, outgoing
        self._sending = threading.Lock()
        self._numbers = itertools.count()
        self._waiting: dict[int, queue.SimpleQueue[Any]] = {}

    @classmethod
    def of_this_process(cls) -> Channel:
        """Nothing else may then read or write the two pipes: not a stray `print`, nor a program that we start."""
        channel = cls(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        return channel

    def messages(self) -> Iterator[Json]:
        """The requests and cancellations, until pi has gone. If it was killed, its last line may be cut short."""
        for message in (json.loads(line) for line in self._input if line.endswith(b"\n")):
            if "answer" not in message:
                yield message
            elif waiting := self._waiting.get(message["answer"]):
                waiting.put(message.get("value"))

    def send(self, message: Json) -> None:
        with self._sending, suppress(OSError):  # Once pi has gone, the input ends too.
            self._output.write(json.dumps(message).encode() + b"\n")
            self._output.flush()

    def ask(self, message: Json, cancellation: Cancellation) -> Any:
        number = next(self._numbers)
        waiting = self._waiting[number] = queue.SimpleQueue()
        try:
            with cancellation.stopping(lambda: waiting.put(None)):
                self.send({**message, "answer": number})
                return waiting.get()
        finally:
            del self._waiting[number]


@dataclass(kw_only=True)
class Pi(Harness):
    """pi, during one request."""

    channel: Channel
    request: int
    has_ui: bool
    loads_folder_files: bool = True

    def tell(self, text: str, *, warning: bool = False) -> None:
        self._act("tell", text=text, level="warning" if warning else "info")

    def confirm(self, question: str, details: str) -> bool | None:
        if not self.has_ui:
            return None
        message = {"during": self.request, "action": "confirm", "title": question, "text": details}
        answer: bool | None = self.channel.ask(message, self.cancellation)
        return answer

    def show(self, status: str, failing: Sequence[str] = ()) -> None:
        if self.has_ui:
            self._act("show", status=status and f"greengate {status}", lines=list(failing))

    def fail(self, exit_code: int) -> None:
        if not self.interactive:
            self._act("exit_code", code=exit_code)

    def conversation(self) -> str:
        return self._text("conversation")

    def complete(self, instructions: str, question: str) -> str:
        return self._text("complete", instructions=instructions, question=question)

    def _text(self, action: str, **fields: object) -> str:
        answer = self.channel.ask({"during": self.request, "action": action, **fields}, self.cancellation)
        self.cancellation.check()
        if "error" in answer:
            raise GreengateError(f"The model gave no answer: {answer['error']}.")
        return str(answer["text"])

    def _act(self, action: str, **fields: object) -> None:
        self.channel.send({"during": self.request, "action": action, **fields})
