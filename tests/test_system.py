"""What must hold on every operating system. Nothing here needs a POSIX shell."""

import importlib
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path, PureWindowsPath

import pytest
from filelock import FileLock

from greengate import system
from greengate.detect import leaks
from greengate.process import Cancellation, ask, launch
from greengate.tools.reading import Output
from projects import LAB, RUFF, UNITS
from support import MemoryFiles

ECHO = [sys.executable, "-c", "import sys; print(ascii(sys.argv[1:]))"]
ODD_WORDS = ["a b", "a&b", "(a)^b", "%PATH%", "100%", "$HOME", "it's", "a;b,c", "é", "a\\", ""]


def test_a_change_is_checked_from_end_to_end(repo):
    repo.commit({**RUFF, "My Code/a.py": "import os\r\n"})
    repo.write({"My Code/a.py": "import sys\r\nimport os\r\n"})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("My Code/a.py", 1)], [("My Code/a.py", 2)])


def test_types_tests_and_a_partly_staged_file_are_checked(repo):
    repo.commit(LAB)
    repo.write({"lab/units.py": UNITS.replace("feet * 0.3048", '"far"')})
    repo.git("add", "-A")
    repo.write({"lab/units.py": UNITS.replace("feet * ", "feet + ")})
    assert repo.run("--staged").places() == [("lab/units.py", 5)]
    run = repo.run("--allow", "tests")
    assert ([each["test"] for each in run.findings()], len(run.findings("known"))) == (["test_metres"], 3)


def wheel_with(folder, files):
    """A package whose `pytest` script is the installer's own work: on Windows, a launcher."""
    about = {
        "METADATA": "Metadata-Version: 2.1\nName: lab\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[console_scripts]\npytest = pytest:console_main\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / "lab-1-py3-none-any.whl", "w") as wheel:
        for name, text in (files | {f"lab-1.dist-info/{name}": text for name, text in about.items()}).items():
            wheel.writestr(name, text)
    return wheel.filename


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_an_installed_script_runs_the_bases_own_code(repo, installer):
    files = {f"src/{name}" if name.startswith("lab") else name: text for name, text in LAB.items()}
    repo.commit({**files, "pytest.ini": "[pytest]\n"})
    repo.sh(sys.executable, "-m", "venv", "--without-pip", ".venv")
    places = [str(Path(pytest.__file__).parent.parent), str(repo.root / "src")]
    hook = {
        "__editable___lab.py": f"import sys\nsys.path += {places!r}\n",
        "lab.pth": "import __editable___lab\n",
    }
    install = {
        "pip": [sys.executable, "-m", "pip", "--python", ".venv", "install"],
        "uv": ["uv", "pip", "install", "--no-cache", "--python", ".venv"],
    }
    repo.sh(*install[installer], "--no-index", wheel_with(repo.scratch, hook))
    repo.write({"src/lab/units.py": UNITS.replace("feet * ", "feet + ")})
    run = repo.run("--only", "pytest", "--allow", "tests")
    assert [each["test"] for each in (*run.findings(), *run.findings("known"))] == [
        "test_metres",
        "test_name",
    ]


def test_a_shell_line_reads_quoted_words_back(tmp_path):
    done = ask(system.in_shell(system.quote([*ECHO, *ODD_WORDS])), tmp_path, os.environ)
    assert done.stdout.strip().decode() == ascii(ODD_WORDS)


def test_a_shim_passes_odd_names_on_as_they_are(tmp_path):
    name, text = ("echo.cmd", "@{} %*\n") if system.WINDOWS else ("echo", '#!/bin/sh\n{} "$@"\n')
    (tmp_path / name).write_text(text.format(system.quote(ECHO)))
    (tmp_path / name).chmod(0o755)
    words = [word for word in ODD_WORDS if "%" not in word]  # Wine's cmd.exe expands a shim's `%*` twice.
    assert ask([f"./{name}", *words], tmp_path, os.environ).stdout.strip().decode() == ascii(words)


def test_a_program_is_given_its_whole_input_and_nothing_of_ours(tmp_path):
    count = [sys.executable, "-c", "import sys; print(len(sys.stdin.buffer.read()))"]
    assert int(ask(count, tmp_path, os.environ, b"\r\n\x1a" * 100_000).stdout) == 300_000
    assert int(launch(count, tmp_path, os.environ, 60, Cancellation()).stdout) == 0


def test_a_program_that_runs_too_long_is_ended(tmp_path):
    sleep = [sys.executable, "-c", "import time; time.sleep(600)"]
    assert "timed out" in launch(sleep, tmp_path, os.environ, 0.2, Cancellation()).ended


#: Starts a child that holds a lock for ten minutes, and then sleeps for as long as it is told.
FORKER = """
import os, subprocess, sys, time
child = "import filelock, time; held = filelock.FileLock('lock'); held.acquire(); open('up', 'w'); time.sleep(600)"
subprocess.Popen([sys.executable, "-c", child])
while not os.path.exists("up"):
    time.sleep(0.05)
time.sleep(int(sys.argv[1]))
"""
LAUNCHER = (
    "import os, sys; from greengate.process import ask; ask([sys.executable, *sys.argv[1:]], '.', os.environ)"
)


@pytest.mark.parametrize("killed", [False, True], ids=["the check ends", "we are killed"])
def test_no_child_is_left(tmp_path, killed):
    with subprocess.Popen(
        [sys.executable, "-c", LAUNCHER, "-c", FORKER, str(600 * killed)], cwd=tmp_path
    ) as gate:
        while not (tmp_path / "up").exists():
            assert gate.poll() is None or (tmp_path / "up").exists()
            time.sleep(0.05)
        if killed:
            gate.kill()
    with FileLock(tmp_path / "lock", timeout=60) as lock:
        assert lock.is_locked


def test_the_root_is_known_in_each_spelling_that_windows_has(monkeypatch):
    monkeypatch.setattr(system, "IGNORES_CASE", True)
    root, mirror = PureWindowsPath(r"C:\Code\lab"), PureWindowsPath(r"D:\m\lab")
    text = r"c:\code\lab\a.py file:///C:/Code/lab/b.py 'C:\\Code\\lab\\src'"
    assert all(leaks.names(word, root) for word in text.split())
    assert not leaks.names(r"C:\Code\lab-2", root)
    assert leaks.retarget(text, {root: mirror}) == r"D:\m\lab\a.py file:///D:/m/lab/b.py 'D:\\m\\lab\\src'"
    assert leaks.from_root(text, root) == "a.py file:///b.py 'src'"


def test_the_users_folders_are_found_and_kept_apart_off_linux(monkeypatch):
    importlib.import_module("platformdirs")  # It chooses its system when it is imported.
    monkeypatch.setattr(sys, "platform", sys.platform.replace("linux", "darwin"))
    config, state, cache = (Path(system.user_folder(kind, "lab")) for kind in ("config", "state", "cache"))
    assert all(folder.is_absolute() and "lab" in folder.parts for folder in (config, state, cache))
    assert not any(folder.is_relative_to(state) for folder in (config, cache))


def test_a_rename_that_changes_only_letter_case_keeps_the_old_errors(repo):
    repo.commit({**RUFF, "Pkg/a.py": "import os\n\nA = 1\nB = 2\n"})
    repo.git("mv", "Pkg/a.py", "Pkg/A.py")
    repo.write({"Pkg/A.py": "import os\n\nA = 1\nB = 2\nC = d\n"})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("Pkg/A.py", 5)], [("Pkg/A.py", 1)])


def test_a_printed_path_takes_the_letter_case_that_git_has(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "IGNORES_CASE", True)
    output = Output((), 1, "", "", str(tmp_path), ".", MemoryFiles({"Pkg/A.py": ""}))
    assert output.locate(str(tmp_path / "pkg/a.py").upper()) == "Pkg/A.py"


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
