"""Ruby's syntax, by `ruby -c`."""

from __future__ import annotations

from greengate.tools.syntax import MIB, Fault, Language, Machine, one_by_one


def _check(machine: Machine, _path: str, data: bytes) -> Fault | None:
    return machine.first_fault(["ruby", "-W0", "-c"], data, r"-:(\d+): (.*)", unset="RUBYOPT")


LANGUAGES = (Language("ruby", (".rb", ".rake", ".gemspec"), one_by_one(_check), 4 * MIB),)
