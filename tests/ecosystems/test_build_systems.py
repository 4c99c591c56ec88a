"""The JVM, Scala, .NET, C and C++, Bazel and Swift."""

from pathlib import Path

import pytest

from greengate.detect import ecosystems
from greengate.detect.ecosystem import Workdir
from support import MemoryFiles

POM = "<project><modules><module>core</module></modules></project>"
MAVEN = {"pom.xml": POM, "core/pom.xml": "<project/>", "core/src/test/java/ATest.java": ""}
GRADLE = {
    "settings.gradle.kts": "",
    "app/build.gradle.kts": "",
    "app/src/test/kotlin/ATest.kt": "",
    "gradlew": "",
}
SOLUTION = 'Microsoft Visual Studio Solution File\nProject("{F}") = "A", "src\\A\\A.csproj", "{1}"\n'
TEST_PROJECT = '<Project><ItemGroup><PackageReference Include="xunit" Version="2" /></ItemGroup></Project>'
SWIFT = '// swift-tools-version:5.9\n.testTarget(name: "A")\n'


def workflow(line):
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  a:\n    steps:\n      - run: {line}\n"}


def test_modules_are_checked_once_from_above(commands):
    assert commands(MAVEN) == {"maven-test": "mvn test", "maven-build": "mvn compile"}
    assert commands({**GRADLE, "buildSrc/settings.gradle": "", "buildSrc/A.kt": ""}) == {
        "gradle-test": "./gradlew test",
        "gradle-build": "./gradlew assemble",
    }


def test_of_two_builds_the_one_that_ci_runs_is_checked(commands):
    assert "maven-test" in commands(MAVEN | GRADLE)
    assert list(commands(MAVEN | GRADLE | workflow("./gradlew publish"))) == ["gradle-test", "gradle-build"]


def test_whatever_runs_build_scripts_waits_for_a_grant(profile):
    plugins = 'plugins { id("com.diffplug.spotless"); id("com.android.application") }'
    files = {**GRADLE, "build.gradle.kts": plugins, "A.csproj": "<Project/>", ".editorconfig": "csharp_a = b"}
    checks = profile(files).checks
    assert {"spotless", "android-lint", "dotnet-format"} <= {check.id for check in checks}
    assert all(check.grants for check in checks)


def test_a_plugin_in_an_init_script_is_not_applied(commands):
    assert "spotless" not in commands({**GRADLE, "gradle/init.gradle.kts": "com.diffplug.spotless"})


@pytest.mark.parametrize(
    "files",
    [
        {"build.sbt": "scalafmtOnCompile := true"},
        {"build.gradle": "compileJava.dependsOn 'spotlessApply'"},
        {
            "pom.xml": "<project><build><execution><goals><goal>format</goal></goals></execution></build></project>"
        },
        {"CMakeLists.txt": "project(a)\nconfigure_file(v.h.in ${PROJECT_SOURCE_DIR}/v.h)"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_build_that_rewrites_sources_stays_out_of_the_work_tree(profile, files):
    assert [check.writes for check in profile(files).checks] == [(".",)]


def test_a_wrapper_is_served_by_the_version_that_it_has_unpacked(tmp_path):
    unpacked = tmp_path / "home/wrapper/dists/gradle-8.5-bin/abc/gradle-8.5/bin"
    for folder in (unpacked, tmp_path / "home/wrapper/dists/gradle-8.5.1-bin/abc/gradle-8.5.1/bin"):
        folder.mkdir(parents=True)
    (tmp_path / "gradle/wrapper").mkdir(parents=True)
    (tmp_path / "gradle/wrapper/gradle-wrapper.properties").write_text(
        "distributionUrl=a\\:/gradle-8.5-bin.zip"
    )
    found = ecosystems.find("jvm").environment(tmp_path, ".", {"GRADLE_USER_HOME": str(tmp_path / "home")})
    assert found.bins == (unpacked,)


def test_a_project_in_a_solution_is_checked_through_it(commands):
    assert commands({"All.sln": SOLUTION, "src/A/A.csproj": TEST_PROJECT, "tool/B.fsproj": "<Project/>"}) == {
        "dotnet-test": "dotnet test All.sln",
        "dotnet-build": "dotnet build All.sln",
        "tool:dotnet-build": "dotnet build B.fsproj",
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_is_read_in_any_encoding_and_with_comments(profile, encoding):
    def encoded(text):
        return f'<?xml version="1.0" encoding="{encoding[:6].strip("-")}"?><!-- a -->{text}'.encode(encoding)

    found = profile({"pom.xml": encoded("<project>&oslash;</project>"), "A.csproj": encoded("<Project/>")})
    assert ([check.id for check in found.checks], found.problems) == (["maven-build", "dotnet-build"], ())


@pytest.mark.parametrize("text", ["", "<{ broken"])
@pytest.mark.parametrize(
    "name", ["pom.xml", "A.csproj", "A.sln", "A.slnx", "CMakeLists.txt", "Package.swift"]
)
def test_a_broken_manifest_costs_only_its_own_checks(profile, name, text):
    found = profile({name: text, "build.sbt": ""})
    assert [problem.path for problem in found.problems] == [name]
    assert [check.id for check in found.checks] == ["sbt-build"]


def test_cmake_is_configured_with_its_tests_and_no_special_ones(profile):
    text = 'project(a)\noption(A_BUILD_TESTS "" OFF)\noption(A_FUZZ_TESTS "" OFF)\ninclude(CTest)\n'
    ctest, _ = profile({"CMakeLists.txt": text, "src/CMakeLists.txt": "project(b)"}).checks
    assert [word for word in ctest.before[0] if word.startswith("-D")] == ["-DA_BUILD_TESTS=ON"]


def test_a_build_that_another_tool_drives_is_left_to_it(commands):
    files = {"pubspec.yaml": "name: a", "linux/CMakeLists.txt": "project(a)", "android/build.gradle": ""}
    assert not {"linux:cmake-build", "android:gradle-build"} & set(commands({**files, "android/A.kt": ""}))


def test_clang_format_is_made_read_only_and_kept_from_vendored_code(profile):
    files = {"Makefile": "format:\n\tclang-format-15 -i $$(git ls-files)\n", "src/a.c": "", "vendor/b.c": ""}
    (check,) = profile(files).checks
    assert (check.command, check.covers) == ("clang-format --dry-run --Werror '{files}'", ("src",))


def test_bazel_files_that_are_there_for_users_give_no_check(commands):
    files = {"MODULE.bazel": "", "BUILD": "cc_test(name = 'a')"}
    assert commands(files | workflow("bazel test //a/...")) == {
        "bazel-test": "bazel test //...",
        "bazel-build": "bazel build //...",
    }
    assert list(commands({**files, "CMakeLists.txt": "project(a)"})) == ["cmake-build"]


def test_sbt_checks_formatting_through_its_plugin(commands):
    files = {"build.sbt": "", ".scalafmt.conf": "", "src/test/scala/A.scala": ""}
    assert commands(files)["scalafmt"] == "scalafmt --test"
    assert commands({**files, "project/plugins.sbt": "sbt-scalafmt"}) == {
        "sbt-scalafmt": "sbt scalafmtCheckAll",
        "sbt-test": "sbt test",
        "sbt-build": "sbt compile",
    }


def test_a_swift_package_with_its_linters(commands):
    assert commands(
        {"Package.swift": SWIFT, ".swiftformat": "", "Makefile": "lint:\n\tswiftlint --fix\n"}
    ) == {
        "swiftlint": "swiftlint lint",
        "swiftformat": "swiftformat --lint .",
        "swift-test": "swift test",
        "swift-build": "swift build",
    }


@pytest.mark.parametrize(("ecosystem", "manifest"), [("swift", "Package.swift"), ("scala", "build.sbt")])
def test_the_audit_catches_a_path_into_the_work_tree(tmp_path, ecosystem, manifest):
    def audit(text):
        workdir = Workdir(tmp_path, ".", tmp_path / "-", {}, MemoryFiles({manifest: text}))
        return ecosystems.find(ecosystem).audit(workdir, Path("/home/app"))

    assert manifest in audit('path: "/home/app/core"')
    assert audit('path: "../core"') is None


def test_a_swift_packages_cmake_files_and_benchmarks_give_no_check(commands):
    files = {"Package.swift": SWIFT, "CMakeLists.txt": "project(a Swift)", "Benchmarks/Package.swift": SWIFT}
    assert list(commands(files)) == ["swift-test", "swift-build"]
