"""The fields of a catalogue entry: all that the engine may know about a tool."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from greengate.model import Files, Finding, Kind
from greengate.tools.instrumenting import Instrumented, Wanted
from greengate.values import field, frozen

Argv = tuple[str, ...]


@frozen
class Scope:
    """What a tool needs in order to pick the tests that a change can affect."""

    argv: Argv
    dir: str
    #: The changed files that the check reads. None of them is deleted, and none is configuration.
    changed: Sequence[str]
    files: Files
    base: Files | None = None


@frozen
class Tool:
    #: The id of its checks.
    name: str
    kind: Kind
    #: The words that name it on a command line: `("ruff", "check")`.
    command: Argv
    #: A module of its ecosystem's `parsers`, or of `tools.parsers`.
    parser: str = "generic"
    #: What follows `command` in its read-only form where the project gives no arguments.
    defaults: Argv = ()
    #: Added when it runs: the output's form, lifted caps, fixing forced off. They go after the project's
    #: options and before its targets and any `--`. `{report}` stands for a scratch file, or with
    #: `{report}/` a folder, which the parser is given. `{cache}` is a folder that lasts from run to run,
    #: of the work tree's or the mirror's own, and `{check}` a name that differs for each check.
    #: `{assets}` is the `ecosystems` folder, for the files that we ship for tools.
    flags: Argv = ()
    #: The flags for the releases before each of these, the latest first. They are tried if it rejects `flags`,
    #: so that no run has to ask for its version, which some builds do not know.
    flags_before: Mapping[str, Argv] = field(default_factory=dict)
    #: More flags, where the tree holds a file of this name in its folder or above: a lock file to respect.
    flags_with: Mapping[str, Argv] = field(default_factory=dict)
    #: Set when it runs, to forbid downloads and telemetry. `{report}` as above.
    env: Mapping[str, str] = field(default_factory=dict)
    #: The exit codes that mean "I found something". Any other but 0 is a crash, whatever it printed.
    red: frozenset[int] = frozenset({1})
    #: A last say on the whole command line, for the tool that `flags` cannot serve.
    arrange: Callable[[Argv], Argv] | None = None
    #: Patterns of the reports that it writes in the tree, from any folder at or below its own. The parser is
    #: given those that this run wrote.
    collects: tuple[str, ...] = ()
    #: True if it runs the project's build scripts, so that it waits for the `build` grant whatever its kind.
    builds: bool = False

    # Reading a project's command line.
    #: Options that take the next word as their value, so that it is no target.
    valued: frozenset[str] = frozenset()
    #: Options known to take none. A word after an option in neither set may be either.
    switches: frozenset[str] = frozenset()
    #: Options dropped from a script: they write, watch, install, stop early or clash with `flags`.
    dropped: frozenset[str] = frozenset()
    #: Words that its read-only form must have, added to a script that lacks them: `--check`.
    required: Argv = ()
    #: Other ways to write `command`: `("py.test",)`. One with a path, such as `./gradlew`, is a wrapper that
    #: may download the tool: the installed program runs in its place.
    aliases: tuple[Argv, ...] = ()

    # What it reads.
    #: Name patterns of the files that it checks; a change to one starts it. Empty: any file but docs.
    sources: tuple[str, ...] = ()
    #: Name patterns of the files that set its rules or coverage, in its folder, below it or above it.
    configs: tuple[str, ...] = ()
    #: False if a file outside `sources` and `configs` can change its result, as with `include_str!`.
    closed: bool = True
    #: Prints its version. Asked only where the program is a shim, unless `shimmed` says that it always is.
    version: Argv = ("--version",)
    shimmed: bool = False
    #: The option that points it at the project's interpreter, when it is installed elsewhere.
    interpreter_flag: str | None = None
    #: True if it checks the code against the project's installed dependencies.
    needs_dependencies: bool = False

    # What it leaves behind.
    #: Paths that it writes in its folder. If git would not ignore one, the variables beside it are set
    #: (`{scratch}` is a private folder); where there are none, the check runs in a mirror.
    outputs: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: Folders that it writes in and does not make. They are made first, so `outputs` must cover them.
    expects: tuple[str, ...] = ()
    #: Variables that make it disregard a cache which trusts sizes and whole-second mtimes.
    cold: Mapping[str, str] = field(default_factory=dict)

    # Narrowing. A tool that cannot be given a folder has `{files}` among its `defaults`.
    #: Options that keep its own exclusions when files are named. None: it is never given files.
    file_flags: Argv | None = None
    #: Those of `sources` that some releases pass over in a folder, and refuse or misread when they are named.
    never_named: tuple[str, ...] = ()
    #: True if adding or removing a file can change what it says of another, though it reads one at a time.
    sees_layout: bool = False
    #: True if it expands a target such as `src/**/*.{js,ts}` itself.
    takes_globs: bool = False
    #: For a tool that reads across files: all those of which it may now say something else, or None for all.
    affected: Callable[[Scope], tuple[str, ...] | None] | None = None
    #: A narrower command that covers all that the change can affect, or None for the full run.
    related: Callable[[Scope], Argv | None] | None = None
    #: A command that runs at least these failing tests, given the check's argv and dir; or None.
    select: Callable[[Argv, str, Sequence[Finding]], Argv | None] | None = None
    #: For a test runner: what to add to a run in order to select, split or measure it; or None for nothing.
    instrument: Callable[[Wanted], Instrumented | None] | None = None
    #: Whether that can record what each test uses, and whether it can run one shard of a suite.
    records: bool = False
    splits: bool = False

    # Matching.
    #: Rules that are about a whole file, whatever line they point at.
    whole_file_rules: frozenset[str] = frozenset()
    #: Rules whose message holds a measure, such as `too complex (15 > 10)`.
    measured_rules: frozenset[str] = frozenset()
    #: True if it prints whole types, so that an edit elsewhere rewords an old error.
    rewords: bool = False
    #: For a formatter that only names files: reads `{file}`'s text on stdin and prints it formatted.
    reformat: Argv | None = None

    # For people.
    #: Fixes its findings. The files follow if it has `file_flags`.
    fix: Argv | None = None
    #: How to get it, where the project's own install command would not.
    install: str | None = None
    #: The oldest release that takes its flags, as `version` prints it. Asked only of a run that went wrong.
    minimum: str | None = None
    #: The version that was run for real. With None, its old failures are excused only if all that it said was read.
    verified: str | None = None
