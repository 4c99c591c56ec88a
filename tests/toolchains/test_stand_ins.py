"""The engine's part in running build systems and tools that take only files, with scripts in the tools' place."""

REPORT = '<testsuite><testcase classname="ATest" name="a"/></testsuite>'
MAVEN = {".gitignore": "target/\n", "pom.xml": "<project/>", "src/test/java/ATest.java": "", "mvnw": "exit 9"}


def test_a_report_that_an_earlier_run_left_is_not_read(repo):
    repo.commit({**MAVEN, "target/surefire-reports/TEST-ATest.xml": REPORT})
    repo.shim("mvn", "true")
    idle = repo.run("--all", "--only", "maven-test", "--allow", "tests")
    assert "no test ran" in idle.check("maven-test")["reason"], idle
    repo.shim("mvn", "touch target/surefire-reports/TEST-ATest.xml")
    assert repo.run("--all", "--only", "maven-test", "--allow", "tests").code == 0


def test_a_build_whose_output_git_would_see_runs_in_a_mirror(repo):
    repo.commit({**MAVEN, ".gitignore": ""})
    repo.shim("mvn", '[ "$1" = --version ] || { mkdir -p target; touch target/A.class; }')
    assert repo.run("--all", "--only", "maven-build", "--allow", "build").code == 0
    assert not (repo.root / "target").exists()


def test_a_failed_preparation_is_the_checks_output(repo):
    repo.commit({"CMakeLists.txt": "project(a)\nenable_testing()\n"})
    repo.shim("cmake", "printf 'CMake Error at CMakeLists.txt:2 (message):\\n  No.\\n' >&2; exit 1")
    repo.shim("ctest", "true")
    assert repo.run("--all", "--only", "ctest", "--allow", "tests").places() == [("CMakeLists.txt", 2)]


def test_files_stands_for_the_changed_scripts_or_after_a_change_of_settings_for_all(repo):
    calls = repo.scratch / "calls"
    repo.shim("shellcheck", f"""echo "$*" >>{calls}; echo '{{"comments": []}}'""")
    repo.commit({".shellcheckrc": "", "bin/a": "#!/bin/sh\n", "b.sh": "", "vendor/c.sh": ""})
    for path, given in (("bin/a", "bin/a"), (".shellcheckrc", "b.sh bin/a")):
        repo.write({path: f"{repo.read(path)}# A remark.\n"})
        assert repo.run("--only", "shellcheck").code == 0
        assert f"--format=json1 {given}" in calls.read_text().splitlines()
