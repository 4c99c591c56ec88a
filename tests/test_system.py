"""What must hold on every operating system. Nothing here needs a POSIX shell."""

import os
import sys

from greengate import system
from greengate.process import Cancellation, ask, launch
from projects import RUFF


def test_a_change_is_judged_from_end_to_end(repo):
    repo.commit({**RUFF, "My Code/a.py": "import os\r\n"})
    repo.write({"My Code/a.py": "import sys\r\nimport os\r\n"})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("My Code/a.py", 1)], [("My Code/a.py", 2)])


def test_a_shell_line_reads_quoted_words_back(tmp_path):
    line = system.quote([sys.executable, "-c", "import sys; print(sys.argv[1:])", "a b", "c"])
    done = launch(system.in_shell(line), tmp_path, os.environ, 60, Cancellation())
    assert done.stdout.strip() == b"['a b', 'c']"


def test_a_program_is_given_its_whole_input_and_nothing_of_ours(tmp_path):
    count = [sys.executable, "-c", "import sys; print(len(sys.stdin.buffer.read()))"]
    assert int(ask(count, tmp_path, os.environ, b"\r\n\x1a" * 100_000).stdout) == 300_000
    assert int(launch(count, tmp_path, os.environ, 60, Cancellation()).stdout) == 0


def test_a_program_that_runs_too_long_is_ended(tmp_path):
    done = launch(
        [sys.executable, "-c", "import time; time.sleep(600)"], tmp_path, os.environ, 0.2, Cancellation()
    )
    assert "timed out" in done.ended


def test_a_cmd_shim_is_found_before_the_shell_script_beside_it(tmp_path, monkeypatch):
    for name in ("tsc", "tsc.cmd"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setattr(system, "WINDOWS", True)
    monkeypatch.setenv("PATHEXT", ".EXE;.CMD")
    assert (
        system.which("tsc", str(tmp_path)) == system.which("tsc.cmd", str(tmp_path)) == tmp_path / "tsc.cmd"
    )


def test_a_folder_with_read_only_parts_is_removed(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/c").touch(0o400)
    (tmp_path / "a/b").chmod(0o500)
    system.remove_tree(tmp_path / "a")
    assert not (tmp_path / "a").exists()
