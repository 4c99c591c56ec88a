"""A shell script's syntax, by `bash -n`."""

from __future__ import annotations

import re

from greengate.tools.syntax import MIB, Fault, Language, Machine, one_by_one


def _check(machine: Machine, path: str, data: bytes) -> Fault | None:
    first = data.partition(b"\n")[0]
    if first.startswith(b"#!") and not re.search(rb"\b(ba|da|a)?sh\b", first):
        return None
    # bash also for `sh`: it accepts all that the others do, and is what `sh` is on some systems.
    fault = machine.first_fault(["bash", "-O", "extglob", "-n"], data, r"line (\d+): (.*)", unset="BASH_ENV")
    if fault and b"\r\n" in data and not _check(machine, path, data.replace(b"\r\n", b"\n")):
        return Fault("bash cannot read Windows line ends; save the file with LF", fault.line)
    return fault


LANGUAGES = (Language("shell", (".sh", ".bash"), one_by_one(_check), MIB),)
