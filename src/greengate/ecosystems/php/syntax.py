"""A PHP file's syntax, by `php -l`."""

from __future__ import annotations

from greengate import globs
from greengate.detect.versions import satisfies
from greengate.tools.syntax import MIB, Fault, Language, Machine, UncheckableError, one_by_one

# `-n` loads no php.ini, so no extension or prepended file. A short tag may be `<?xml` in a page.
_LINT = ("php", "-n", "-d", "display_errors=stderr", "-d", "short_open_tag=0", "-l")
_FAULT = r"(?:Parse|Fatal) error: +(?P<message>.+) in Standard input code on line (?P<line>\d+)"


def _check(machine: Machine, path: str, data: bytes) -> Fault | None:
    fault = machine.first_fault(_LINT, data, _FAULT, unset="PHP_INI_SCAN_DIR")
    for project in machine.profile.projects if fault else ():
        if (wanted := project.runtimes.get("php")) and globs.is_under(path, project.dir):
            have = machine.feed(("php", "-n", "-r", "echo PHP_VERSION;"), b"").stdout.decode(errors="replace")
            if satisfies(have, wanted) is False:
                raise UncheckableError(f"the project asks for PHP {wanted}, and this is {have}")
    return fault


LANGUAGES = (Language("PHP", (".php",), one_by_one(_check), MIB),)
