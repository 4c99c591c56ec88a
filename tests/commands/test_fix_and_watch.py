import json
import subprocess

from projects import GREP, RUFF

FORMATTED = {**RUFF, "Makefile": "lint:\n\truff check .\n\truff format --check .\n"}


def test_fix_fixes_the_changed_files_alone_and_checks_again(repo):
    repo.commit({**FORMATTED, "old.py": "import os\n"})
    repo.write({"new.py": "import os\r\nA  =  1\r\nB = missing\r\n"})
    (repo.root / "new.py").chmod(0o755)
    done = repo.gate("fix")
    assert (done.returncode, "Fixed new.py." in done.stdout, "missing" in done.stdout) == (1, True, True)
    assert (repo.read("new.py"), repo.read("old.py")) == ("A = 1\r\nB = missing\r\n", "import os\n")
    assert (repo.root / "new.py").stat().st_mode & 0o777 == 0o755
    repo.gate("fix", "--all")
    assert repo.read("old.py") == ""


def test_a_fixer_that_takes_no_files_still_leaves_the_others(repo):
    manifest = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {
        "Cargo.toml": manifest,
        "rustfmt.toml": "",
        "src/lib.rs": "pub mod b;\n",
        "src/b.rs": "pub fn  b() {}\n",
    }
    repo.commit(files)
    repo.write({"src/lib.rs": "pub  mod b;\n"})
    assert repo.gate("fix", "--only", "cargo-fmt").returncode == 0
    assert repo.git("status", "--porcelain") == ""


def test_fix_staged_restages_and_leaves_a_partly_staged_file(repo):
    repo.commit({**RUFF, "a.py": "", "b.py": ""})
    repo.write({"a.py": "import os\nA = 1\n", "b.py": "import os\n"})
    repo.git("add", "-A")
    repo.write({"b.py": "import os\nB = 1\n"})
    done = repo.gate("fix", "--staged")
    assert (done.returncode, "only partly staged: b.py" in done.stdout) == (1, True)
    assert (repo.git("show", ":a.py"), repo.git("show", ":b.py")) == ("A = 1", "import os")
    assert repo.read("b.py") == "import os\nB = 1\n"


def test_watch_checks_each_edit_and_not_the_tools_output(repo):
    script = f"mkdir -p out; date +%N >out/made; pwd >>{repo.scratch}/runs; {GREP['check.sh']}"
    repo.commit({**GREP, "check.sh": script, ".gitignore": "out/\n", "old.txt": ""})
    options = {"cwd": repo.root, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(["greengate", "watch", "--format", "json"], **options) as watcher:
        try:
            verdicts = [json.loads(watcher.stdout.readline())]
            for text in ("BAD\n", "fine\n"):
                repo.write({"new.txt": text})
                verdicts.append(json.loads(watcher.stdout.readline()))
        finally:
            watcher.terminate()
    assert [verdict["status"] for verdict in verdicts] == ["pass", "fail", "pass"]
    assert (watcher.returncode, repo.read("../runs").splitlines().count(str(repo.root))) == (130, 3)


def test_the_hint_for_a_fixer_that_takes_no_files_spares_the_untouched_ones(repo):
    old = "package a\n\nvar  Old = 1\n"
    settings = 'version: "2"\nformatters:\n  enable: [gofmt]\n'
    repo.commit({"go.mod": "module a\n\ngo 1.22\n", ".golangci.yml": settings, "old.go": old})
    repo.write({"new.go": "package a\n\nvar  New = 1\n"})
    hint = repo.run("--only", "golangci-lint").check("golangci-lint")["fix"]
    assert hint == "greengate fix new.go"
    repo.gate(*hint.split()[1:], "--only", "golangci-lint")
    assert (repo.read("new.go"), repo.read("old.go")) == ("package a\n\nvar New = 1\n", old)
    repo.write({"new.go": "package a\n\nvar New = lost\n"})
    broken = repo.run("--only", "golangci-lint").check("golangci-lint")
    assert (broken["status"], broken["fix"]) == ("failed", None)


def test_no_fixer_is_offered_for_a_file_that_does_not_parse(repo):
    repo.commit({"go.mod": "module a\n\ngo 1.22\n", "a.go": "package a\n"})
    repo.write({"a.go": "package  a\n", "b.go": "package a\n\nfunc (\n"})
    run = repo.run("--only", "gofmt")
    assert {path for path, _ in run.places()} == {"a.go", "b.go"}
    assert run.check("gofmt")["fix"].endswith("-w a.go")
