"""Tools that cannot be installed here. Each output is written by hand, from the tool's source."""

import pytest

from greengate import tools
from greengate.tools.reading import Output, parse
from support import MemoryFiles

FILES = MemoryFiles(dict.fromkeys(("a.php", "a.ex", "a.rb", "A.kt", "A.swift", "src/A.scala"), ""))
SWIFT = '<checkstyle><file name="A.swift"><error line="1" source="swiftlint.rules.file_length"/></file></checkstyle>'


def read(name, stdout, stderr="", exit_code=1):
    return parse(tools.find(name).parser, Output((name,), exit_code, stdout, stderr, "/project", ".", FILES))


@pytest.mark.parametrize(
    ("name", "stdout", "stderr", "path"),
    [
        ("pint", '{"files": []}', "  ERROR /project/a.php: Parse error on line 3.\n", "a.php"),
        (
            "php-cs-fixer",
            '{"files": []}',
            "Files that were not fixed due to errors reported during linting before fixing:\n   1) a.php\n",
            "a.php",
        ),
        (
            "credo",
            '{"issues": []}',
            "info: Some source files could not be parsed correctly and are excluded:\n\n   1) a.ex\n",
            "a.ex",
        ),
        (
            "sbt-scalafmt",
            "[warn] /project: 1 files aren't formatted properly:\n[warn] src/A.scala\n",
            "",
            "src/A.scala",
        ),
    ],
)
def test_a_file_that_is_only_listed_is_a_finding_and_unread(name, stdout, stderr, path):
    parsed = read(name, stdout, stderr)
    assert ([each.path for each in parsed.findings], parsed.unread) == ([path], (path,))


@pytest.mark.parametrize(
    ("name", "stdout"),
    [("swiftlint", SWIFT), ("detekt", "/project/A.kt:1:5: The function a is too long (9). [LongMethod]\n")],
)
def test_a_measured_rule_is_named_as_the_catalogue_names_it(name, stdout):
    (finding,) = read(name, stdout).findings
    assert finding.rule in tools.find(name).measured_rules


@pytest.mark.parametrize(
    ("name", "stdout", "stderr"),
    [
        ("sorbet", "", "a.rb:1: No such method https://srb.help/7003\nErrors: 2\n"),
        (
            "phpstan",
            '{"files": [], "errors": ["A worker died"]}',
            "Result is incomplete because of severe errors.",
        ),
    ],
)
def test_a_run_that_owns_to_more_than_it_showed_has_stopped(name, stdout, stderr):
    assert read(name, stdout, stderr).stopped


@pytest.mark.parametrize(
    ("name", "stderr", "place"),
    [
        (
            "spotless",
            "> There were 1 lint error(s).\n  A.kt:L3 ktlint(standard:no-wildcard-imports) No.\n",
            "A.kt:3",
        ),
        ("scalafmt", "--- +/project/src/A.scala\n    => modified line endings only\n", "src/A.scala"),
    ],
)
def test_a_formatters_complaint_that_has_no_diff_is_read(name, stderr, place):
    assert [each.place for each in read(name, "", stderr).findings] == [place]
