"""What a syntax checker is given and what it answers. An ecosystem's `syntax.py` lists its own in `LANGUAGES`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from greengate import process, system
from greengate.model import Profile
from greengate.values import frozen

MIB = 1024 * 1024


@frozen
class Fault:
    """Why a file did not parse."""

    message: str
    line: int | None = None
    column: int | None = None
    #: `dialect`: some readers accept it, such as JSON with comments. `template`: it fails with its tags masked
    #: too. `unchecked`: this machine has no parser for it. `limit`: it is too large or too deep to parse.
    kind: Literal["error", "dialect", "template", "unchecked", "limit"] = "error"
    #: In a notebook: the cell, and the line in it.
    cell: tuple[int | None, int | None] = (None, None)


@frozen
class Machine:
    """Starts the interpreters that parse code. They never run it."""

    root: Path
    profile: Profile
    variables: Mapping[str, str]

    def feed(self, argv: Sequence[str], data: bytes, *, unset: str = "") -> process.Finished:
        """`unset` names a variable that would load the user's code into the interpreter."""
        program = argv[0] if Path(argv[0]).is_absolute() else system.which(argv[0], self.variables["PATH"])
        if not program:
            raise UncheckableError(f"{argv[0]} is not installed")
        variables = {name: value for name, value in self.variables.items() if name != unset}
        done = process.ask([str(program), *argv[1:]], self.root, variables, data)
        if done is None:
            raise UncheckableError(f"{Path(argv[0]).name} did not answer")
        if done.exit_code < 0:
            raise UncheckableError(f"{Path(argv[0]).name} crashed, as it does when short of memory", "limit")
        return done

    def first_fault(self, argv: Sequence[str], data: bytes, pattern: str, *, unset: str) -> Fault | None:
        """`pattern` finds the line and the message in what the interpreter prints."""
        done = self.feed(argv, data, unset=unset)
        if not done.exit_code:
            return None
        said = system.decode_output(done.stderr)
        if match := re.search(pattern, said):
            line, message = match.group("line", "message") if match.lastgroup else match.groups()
            return Fault(message.strip(), min(int(line), data.rstrip(b"\n").count(b"\n") + 1))
        raise UncheckableError(said.strip().partition("\n")[0])


class UncheckableError(Exception):
    """Nothing on this machine can tell whether a file parses."""

    def __init__(self, why: str, kind: Literal["unchecked", "limit"] = "unchecked") -> None:
        super().__init__(why)
        self.fault = Fault(why, kind=kind)


#: From some files' paths and contents, to the faults in them.
Checker = Callable[[Machine, Mapping[str, bytes]], Iterable[tuple[str, Fault]]]


@frozen
class Language:
    name: str
    suffixes: tuple[str, ...]
    check: Checker
    #: In bytes. A file of this size must parse within 1 GB of memory.
    size_limit: int
    #: Whether template tags may be filled in before the file is read, given its path and text.
    may_be_template: Callable[[str, str], bool] = lambda _path, _text: True
    #: True where `${NAME}` and `@name@` are template tags too, and not the language's own syntax.
    is_data: bool = False


def one_by_one(check: Callable[[Machine, str, bytes], Fault | None]) -> Checker:
    def check_each(machine: Machine, files: Mapping[str, bytes]) -> Iterator[tuple[str, Fault]]:
        for path, data in files.items():
            try:
                fault = check(machine, path, data)
            except (RecursionError, MemoryError):
                fault = Fault("it is nested too deeply", kind="limit")
            except UncheckableError as error:
                fault = error.fault
            if fault:
                yield path, fault

    return check_each
