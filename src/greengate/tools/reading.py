"""What a parser is given, and what it answers. A parser is a module with `parse(Output) -> ParsedOutput`."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from importlib import import_module
from types import ModuleType

from greengate import system
from greengate.model import Files, Finding
from greengate.tools import registry
from greengate.values import field, frozen, replace

#: The trouble where a parser raised an error.
UNREADABLE = "its output is not in the expected format"


@frozen
class Output:
    """One finished run of a tool. Its text has `\\n` line ends and no colours."""

    argv: tuple[str, ...]
    exit_code: int
    stdout: str
    stderr: str
    #: The absolute folder that holds the tree: the work tree or a mirror.
    root: str
    #: Where it ran, from the root.
    dir: str
    files: Files
    #: What it wrote at `{report}`, by file name.
    reports: Mapping[str, str] = field(default_factory=dict)
    #: True for a command of the user's that ran without our flags, and so prints its report.
    as_written: bool = False

    @property
    def printed(self) -> str:
        return f"{self.stdout}\n{self.stderr}"

    def locate(self, printed: str) -> str:
        """A printed path, from the repository's root. One outside the root stays absolute."""
        path = os.path.normpath(os.path.join(self.root, self.dir, printed))
        prefix = self.root + os.sep
        inside = system.folded(path).startswith(system.folded(prefix))
        path = (path[len(prefix) :] if inside else path).replace(os.sep, "/")
        if system.IGNORES_CASE and inside and path not in self.files.paths:
            return self._by_folded_name.get(system.folded(path), path)
        return path

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        """git keeps a file's first name when only its letter case changes on disk."""
        return {system.folded(path): path for path in self.files.paths}


@frozen
class ParsedOutput:
    """A parser leaves each finding's `source` empty, and gives it the severity that the tool did."""

    findings: tuple[Finding, ...] = ()
    #: Why the run did not cover everything, so that a failure may hide behind those it found.
    stopped: str | None = None
    #: Files that it gave up on while it covered the rest, as on a syntax error.
    unread: tuple[str, ...] = ()
    #: Why nothing can be concluded, in the tool's own words: a crash, a bad configuration.
    trouble: str | None = None
    #: True where the trouble is that the tool, a plugin or a dependency is not installed.
    missing: bool = False
    #: For a test runner: how many tests ran, skipped ones apart. None if it does not say.
    tests_run: int | None = None
    #: For a test runner: the `Finding.test` names of the tests that it skipped.
    skipped: tuple[str, ...] = ()
    #: For a test runner that lists them: each test that passed, by its `Finding.path` if known and `Finding.test`.
    passed: tuple[tuple[str | None, str], ...] | None = field(default=None, compare=False)


def parse(parser: str, output: Output) -> ParsedOutput:
    """Read an output with the named parser. One that the parser chokes on is trouble, never clean."""
    module = _module(parser)
    try:
        reading: ParsedOutput = module.parse(output)
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError):
        return ParsedOutput(trouble=UNREADABLE)
    # Tools put what is about a whole file at line 0.
    findings = (replace(each, line=None) if each.line == 0 else each for each in reading.findings)
    read = lru_cache(maxsize=1)(output.files.read)
    return replace(reading, findings=tuple(_in_notebook(each, read) for each in findings))


def _in_notebook(finding: Finding, read: Callable[[str], bytes | None]) -> Finding:
    """A parser gives the cell, and a line that is counted within it. This adds the file's own line."""
    if not (finding.cell and finding.path):
        return finding
    from greengate import notebooks

    notebook = notebooks.read(read(finding.path) or b"")
    line = notebook and notebook.line_at(finding.cell, finding.line or 1)
    in_file, in_cell = (line.in_file, line.in_cell) if line else (None, finding.line or 1)
    return replace(finding, line=in_file, column=None, end_line=None, end_column=None, cell_line=in_cell)


def parsers() -> list[str]:
    """The names of them all. Their folders also hold helpers."""
    from pathlib import Path

    folders = [Path(__file__).with_name("parsers"), *Path(registry.FOLDER).glob("*/parsers")]
    names = (file.stem for folder in folders for file in folder.glob("[!_]*.py"))
    return sorted(name for name in names if hasattr(_module(name), "parse"))


def _module(parser: str) -> ModuleType:
    own: ModuleType | None = next(registry.each(f"parsers.{parser}"), None)
    return own or import_module(f"greengate.tools.parsers.{parser}")
