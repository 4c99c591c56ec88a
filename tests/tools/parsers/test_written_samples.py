"""Parsers on samples that were written from each tool's documentation or source, and not recorded from a run."""

import json

import pytest

from greengate import tools
from greengate.tools.reading import Output, parse
from support import MemoryFiles

FILES = MemoryFiles(
    dict.fromkeys(
        ["src/A.php", "lib/a.rb", "src/A.kt", "src/A.java", "src/A.scala", "Tests/A.swift", "Tests/A.cs"], ""
    )
)
PHP_DIFF = "--- /p/src/A.php\n+++ /p/src/A.php\n@@ -2,2 +2,2 @@\n a();\n-b( );\n+b();\n"
TRX = """\ufeff<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
<UnitTestResult testName="A.Adds" outcome="Failed"><Output><ErrorInfo><Message>Values differ</Message>
<StackTrace>   at A.Adds() in /p/Tests/A.cs:line 3</StackTrace></ErrorInfo></Output></UnitTestResult>
<UnitTestResult testName="A.Passes" outcome="Passed"/><UnitTestResult testName="A.Waits" outcome="NotExecuted"/>
</Results></TestRun>"""
SBT_REPORT = """<testsuite><testcase classname="A" name="adds"><failure message="1 is not 2" type="munit.Failure">
\tat A.$anonfun$new$1(A.scala:3)</failure></testcase></testsuite>"""
XCTEST = """/p/Tests/A.swift:3: error: A.testAdds : XCTAssertEqual failed: ("1") is not equal to ("2") -
Test Case 'A.testAdds' failed (0.001 seconds)
"""
SWIFT_TESTING = """✘ Test adds() recorded an issue at A.swift:3:5: Expectation failed: 1 == 2
✘ Test run with 1 test failed after 0.001 seconds with 1 issue.
"""


def read(tool, stdout="", reports=None, exit_code=1):
    return parse(
        tools.find(tool).parser, Output((tool,), exit_code, stdout, "", "/p", ".", FILES, reports or {})
    )


def checkstyle(path):
    error = '<error line="3" column="1" severity="error" message="m" source="r"/>'
    return f'<checkstyle><file name="{path}">{error}</file></checkstyle>'


def phpstan(message):
    messages = [{"message": message, "line": 3, "identifier": "return.type"}]
    return json.dumps(
        {"files": {"/p/src/A.php (in context of class B)": {"messages": messages}}, "errors": []}
    )


@pytest.mark.parametrize(
    ("tool", "stdout", "reports", "path"),
    [
        ("phpstan", phpstan("m"), None, "src/A.php"),
        ("psalm", checkstyle("src/A.php"), None, "src/A.php"),
        ("php-cs-fixer", json.dumps({"files": [{"name": "src/A.php", "diff": PHP_DIFF}]}), None, "src/A.php"),
        ("sorbet", "lib/a.rb:3: m https://srb.help/7002\n    lib/a.rb:1: Expected here\n", None, "lib/a.rb"),
        ("ktlint", "/p/src/A.kt:3:1 Unexpected indentation\n", None, "src/A.kt"),
        ("detekt", "/p/src/A.kt:3:9: This is a magic number. [MagicNumber]\n", None, "src/A.kt"),
        ("checkstyle", "[ant:checkstyle] [ERROR] /p/src/A.java:3:1: m [Rule]\n", None, "src/A.java"),
        ("maven-checkstyle", "[ERROR] src/A.java:[3,1] (design) Rule: m\n", None, "src/A.java"),
        (
            "android-lint",
            "/p/src/A.kt:3: Error: m [NewApi]\n/p/src/A.kt:4: Warning: m [R]\n",
            None,
            "src/A.kt",
        ),
        ("gradle-build", "e: file:///p/src/A.kt:3:5 Unresolved reference 'b'.\n", None, "src/A.kt"),
        ("sbt-build", "[error] /p/src/A.scala:3:5: not found: value b\n", None, "src/A.scala"),
        ("sbt-build", "[error] -- [E006] Not Found Error: /p/src/A.scala:3:4 ---\n", None, "src/A.scala"),
        (
            "sbt-test",
            "[error] (Test / test) sbt.TestsFailedException: Tests unsuccessful\n",
            {"target/test-reports/TEST-A.xml": SBT_REPORT},
            "src/A.scala",
        ),
        (
            "scalafmt",
            "--- a/p/src/A.scala\n+++ b/p/src/A.scala\n@@ -3,1 +3,1 @@\n-a( )\n+a()\n",
            None,
            "src/A.scala",
        ),
        ("dotnet-test", "", {"run.trx": TRX}, "Tests/A.cs"),
        ("swift-build", "/p/Tests/A.swift:3:5: error: cannot find 'b' in scope\n", None, "Tests/A.swift"),
        ("swift-test", XCTEST, None, "Tests/A.swift"),
        ("swift-test", SWIFT_TESTING, None, "Tests/A.swift"),
        ("swiftlint", checkstyle("/p/Tests/A.swift"), None, "Tests/A.swift"),
        ("swiftformat", "/p/Tests/A.swift:3:1: error: (indent) Indent code.\n", None, "Tests/A.swift"),
        ("swift-format", "Tests/A.swift:3:1: error: [Indentation] indent by 2\n", None, "Tests/A.swift"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 17 else "",
)
def test_the_failure_is_read_at_its_line(tool, stdout, reports, path):
    reading = read(tool, stdout, reports)
    assert [(finding.path, finding.line) for finding in reading.findings] == [(path, 3)]
    assert bool(reading.stopped) == tool.endswith("-build")
    assert reading.tests_run if tool.endswith("-test") else reading.tests_run is None


def test_a_formatter_that_names_only_files_cannot_excuse_an_edit_to_one():
    spotless = "> The following files had format violations:\n      src/A.kt\n          @@ -1 +1 @@\n"
    assert read("spotless", spotless).unread == ("src/A.kt",)
    assert read("spotless", f"{spotless}  Violations also present in 12 other files.\n").stopped
    assert read("sbt-scalafmt", "[warn] scalafmt: /p/src/A.scala isn't formatted properly!\n").unread
    assert read("pint", '{"files": [{"path": "src/A.php"}]}').unread == ("src/A.php",)


def test_a_run_that_was_cut_short_says_so():
    assert read("phpstan", phpstan("Syntax error, unexpected '}' on line 3")).stopped
    assert read("dotnet-test", "The active test run was aborted. Reason: crashed", {"a.trx": TRX}).stopped
    assert read("dotnet-test", "/p/Tests/A.cs(9,1): error CS1002: ; expected", {"a.trx": TRX}).stopped
    assert read("swift-test", f"{XCTEST}error: Exited with unexpected signal code 4\n").stopped
    crash = "[ERROR] The forked VM terminated without properly saying goodbye."
    assert read("maven-test", crash, exit_code=0).findings


@pytest.mark.parametrize(
    "tool", ["gradle-test", "maven-test", "sbt-test", "dotnet-test", "swift-test", "rake-test"]
)
def test_a_green_run_with_no_results_ran_no_test(tool):
    assert read(tool, "BUILD SUCCESSFUL\n", exit_code=0).tests_run == 0


def test_a_test_file_that_does_not_load_is_a_finding_and_stops_the_run():
    message = "An error occurred while loading ./lib/a.rb.\n\nNameError:\n  uninitialized constant A\n# ./lib/a.rb:3:in"
    rspec = {"messages": [message], "examples": [], "summary": {"errors_outside_of_examples_count": 1}}
    readings = [
        read("rspec", reports={"report": json.dumps(rspec)}),
        read("phpunit", "PHP Fatal error:  Uncaught ParseError: syntax error in /p/src/A.php:3\n"),
    ]
    assert [(each.findings[0].rule, each.findings[0].line) for each in readings] == [
        ("NameError", 3),
        ("ParseError", 3),
    ]
    assert all(each.stopped for each in readings)
