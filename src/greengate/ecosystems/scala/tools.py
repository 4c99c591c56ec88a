"""sbt, and scalafmt through it or alone."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Argv, Tool
from greengate.values import replace


def _options_first(command: Argv) -> Argv:
    """sbt's launcher takes its options before the tasks."""
    return (command[0], *sorted(command[1:], key=lambda word: not word.startswith("-")))


SBT_BUILD = Tool(
    name="sbt-build",
    kind=Kind.BUILD,
    command=("sbt", "compile"),
    parser="build",
    flags=argv(
        "-batch -Dsbt.offline=true -Dsbt.server.autostart=false -Dsbt.color=false -Dsbt.supershell=false"
    ),
    env={"COURSIER_MODE": "offline", "SBT_NATIVE_CLIENT": "false"},
    arrange=_options_first,
    builds=True,
    configs=argv("*.sbt build.properties .sbtopts .jvmopts"),
    closed=False,
    version=("--script-version",),
    outputs={"target/": {}, "project/target/": {}},
    install="see https://www.scala-sbt.org/download/",
)

SBT_TEST = replace(
    SBT_BUILD,
    name="sbt-test",
    kind=Kind.TEST,
    command=("sbt", "test"),
    parser="jvm_test",
    # A cross-built module has a folder for each platform that holds no source. sbt 2 has one `target`.
    collects=argv(
        "target/test-reports/*.xml */target/test-reports/*.xml target/out/*/*/*/test-reports/*.xml"
    ),
)

SBT_SCALAFMT = replace(
    SBT_BUILD,
    name="sbt-scalafmt",
    kind=Kind.FORMAT,
    command=("sbt", "scalafmtCheckAll"),
    parser="unformatted",
    sources=argv("*.scala *.sc"),
    configs=(*SBT_BUILD.configs, ".scalafmt*.conf"),
    fix=("sbt", "scalafmtAll"),
)

SCALAFMT = Tool(
    name="scalafmt",
    kind=Kind.FORMAT,
    command=("scalafmt",),
    parser="scalafmt",
    defaults=("--test",),
    flags=("--non-interactive",),
    # It would download the version that its settings name.
    env={"COURSIER_MODE": "offline"},
    valued=words("-c --config --mode --diff-branch --exclude"),
    dropped=words("--check --list --non-interactive --mode --diff --diff-branch --quiet"),
    required=("--test",),
    sources=argv("*.scala *.sc *.sbt *.mill"),
    configs=(".scalafmt*.conf",),
    fix=("scalafmt",),
    install="cs install scalafmt",
)

TOOLS = (SBT_BUILD, SBT_TEST, SBT_SCALAFMT, SCALAFMT)
