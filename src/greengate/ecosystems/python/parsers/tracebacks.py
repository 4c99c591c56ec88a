"""Python's tracebacks, as the interpreter and pytest print them."""

from __future__ import annotations

import re

from greengate.tools.parsers.failures import ASIDE
from greengate.tools.reading import Output

#: How many parts of a dotted name are tried as folders.
DEEPEST_MODULE = 50
_CHAINED = r"(?m)^(?:The above exception was the direct cause|During handling of the above exception).*"


def last_exception(trace: str) -> str:
    """The first line of the exception that ended a traceback."""
    if marked := re.findall(r"(?m)^E   ([\w.]+(?:: .*)?)$", trace):
        return str(marked[-1])
    _, _, last = trace.rpartition("Traceback (most recent call last):\n")
    return next((line for line in last.split("\n") if line[:1].strip()), "")


def other_exceptions(trace: str) -> list[str]:
    """The members of an exception group, then the exceptions that led to the last one."""
    *causes, last = re.split(_CHAINED, trace)
    members = re.findall(r"(?m)^ {4,}\| ((?!Traceback)[\w.]+(?:: .*)?)$", last)
    told = (re.findall(r"(?m)^E +(.*)", cause)[:1] or [last_exception(cause)] for cause in causes)
    return [*members, *(ASIDE + first for [first] in told)]


def lacks_package(output: Output, exception: str) -> bool:
    """Whether an import failed for want of a package that is not the repository's own."""
    found = re.search(r"No module named '(\w+)'", exception)
    if not found:
        return False
    return not any(found[1] in path.removesuffix(".py").split("/") for path in output.files.paths)
