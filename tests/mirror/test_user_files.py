"""Nothing that happens in a mirror reaches the user's files."""

import os
import random
import shutil
import sys
from pathlib import Path

import pytest

from projects import own_check

OLD_FAILURE = 'echo "a.txt:1: an old problem"; exit 1'


@pytest.mark.parametrize("name", ["node_modules/left/index.js", ".env"])
def test_ignored_files_are_not_written_through_a_link_of_the_base(repo, name):
    repo.write({f"../shared/{name}": "theirs\n"})
    (repo.root / "web").symlink_to("../shared")
    repo.commit(
        {".gitignore": "node_modules/\n.env\n", "a.txt": "1\n", "greengate.toml": own_check(OLD_FAILURE)}
    )
    (repo.root / "web").unlink()
    repo.write({"web/package.json": "{}\n", f"web/{name}": "ours\n"})
    assert repo.run().code == 0
    assert repo.read(f"../shared/{name}") == "theirs\n"


def test_a_check_that_writes_among_the_dependencies_leaves_the_users_alone(repo):
    made = "node_modules/client/schema.txt"
    settings = own_check(f"cat a.txt > {made}; {OLD_FAILURE}")
    repo.commit(
        {".gitignore": "node_modules/\n", "package.json": "{}", "a.txt": "1\n", "greengate.toml": settings}
    )
    repo.write({made: "", "a.txt": "1\n2\n"})
    assert repo.run().code == 0
    assert repo.read(made) == "1\n2\n"


#: Writes, makes unreadable and deletes everything in its tree, and follows no link.
DESTROYER = """\
import os, stat, subprocess
subprocess.run("git tag made; git commit -qam made; git config user.name Made; git gc -q --prune=now", shell=True)
for parent, folders, files in os.walk(".", topdown=False):
    for path in (os.path.join(parent, name) for name in files + folders):
        if stat.S_ISREG(os.lstat(path).st_mode):
            os.chmod(path, 0o600)
            with open(path, "r+b") as file:
                file.write(b"destroyed")
        if not os.path.islink(path):
            os.chmod(path, 0)
        if len(path) % 3 and not os.path.isdir(path):
            os.unlink(path)
print("a.txt:1: an old problem")
raise SystemExit(1)
"""
PLACES = ("web", "web/app", "lib", "lib/node_modules", "node_modules", "docs")
INSIDE = ("a.txt", ".env", "package.json", "node_modules/left/index.js", ".venv/pyvenv.cfg", "out/made.txt")


def rebuild(repo, choose):
    """Make each place a folder, a file, a link that stays inside or one that leaves, or nothing."""
    for place in PLACES:
        path = repo.root / place
        if path.parent.is_symlink() or not path.parent.is_dir():
            continue
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
        shared = repo.scratch / "shared"
        match choose.choice(["folder", "folder", "file", "link", "link", "nothing"]):
            case "folder":
                repo.write({f"{place}/{name}": f"{choose.random()}\n" for name in choose.sample(INSIDE, 4)})
            case "file":
                path.write_text("a file\n")
            case "link":
                target = choose.choice([shared, shared / "node_modules", shared / ".env", repo.root / "docs"])
                path.symlink_to(target if choose.random() < 0.3 else os.path.relpath(target, path.parent))


def contents(*folders):
    found = {}
    for parent, inner, files in (each for folder in folders for each in os.walk(folder)):
        for path in (Path(parent, name) for name in inner + files):
            held = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
            found[path] = (path.lstat().st_mode, held)
    return found


@pytest.mark.parametrize("seed", range(5))
def test_a_check_that_destroys_its_tree_leaves_the_users_files_as_they_were(repo, seed):
    choose = random.Random(seed)
    repo.write({f"../shared/{name}": "theirs\n" for name in INSIDE} | {"../destroy.py": DESTROYER})
    command = f"echo $PWD >> {repo.scratch}/ran; {sys.executable} {repo.scratch}/destroy.py"
    repo.write({".gitignore": "node_modules\n.venv\n.env\nout\n", "package.json": "{}", "a.txt": "1\n"})
    repo.write({"greengate.toml": own_check(command)})
    for round_ in range(3):  # Each meets the mirrors as the one before left them.
        rebuild(repo, choose)
        repo.commit()
        rebuild(repo, choose)
        repo.write({"a.txt": f"1\n{round_}\n"})
        repo.git("add", "-A")
        repo.write({f"unstaged-{round_}.txt": ""})
        before = contents(repo.root, repo.scratch / "shared")
        run = repo.run("--staged", "--skip", "syntax")
        assert contents(repo.root, repo.scratch / "shared") == before
        assert run.places("known") or run.places("undecided"), run
    assert len(set(repo.read("../ran").splitlines()) - {str(repo.root)}) == 2


@pytest.mark.parametrize("way", ["../site", "link", "absolute"])
def test_a_folder_beside_the_repository_is_copied_and_kept_up_to_date(repo, way):
    repo.write({"../site/page.txt": "first\n"})
    (repo.root / "link").symlink_to("../site")
    (repo.root / "absolute").symlink_to(repo.scratch / "site")
    command = f'echo "a.txt:1: $(cat {way}/page.txt)"; echo changed > {way}/page.txt; exit 1'
    repo.commit({"a.txt": "1\n", "greengate.toml": own_check(command)})
    repo.write({"a.txt": "1\n2\n"})
    repo.git("add", "-A")
    repo.write({"unstaged.txt": ""})
    for text in ("first", "later"):
        repo.write({"../site/page.txt": f"{text}\n"})
        run = repo.run("--staged", "--no-cache")
        assert ([each["message"] for each in run.findings("known")], repo.read("../site/page.txt")) == (
            [text],
            f"{text}\n",
        )


def test_a_check_does_not_run_where_an_outside_folder_is_too_large_to_copy(repo):
    repo.write({"../data/note.txt": "theirs\n"})
    with open(repo.scratch / "data/sparse.bin", "wb") as file:
        file.truncate(2 << 30)
    (repo.root / "data").symlink_to("../data")
    repo.commit({"a.txt": "1\n", "greengate.toml": own_check("echo ours > data/note.txt")})
    repo.write({"a.txt": "1\n2\n"})
    repo.git("add", "-A")
    repo.write({"unstaged.txt": ""})
    run = repo.run("--staged")
    assert (run.code, repo.read("../data/note.txt")) == (3, "theirs\n")
    assert f"{repo.scratch}/data holds more than 1 GiB" in run.check("own")["reason"]


def test_a_check_cannot_push_from_a_mirror(repo):
    repo.git("init", "-q", "--bare", "../remote.git")
    repo.git("remote", "add", "origin", repo.scratch / "remote.git")
    repo.commit(
        {"a.txt": "1\n", "greengate.toml": own_check("git remote get-url origin && ! git push origin main")}
    )
    repo.write({"a.txt": "1\n2\n"})
    repo.git("add", "-A")
    repo.write({"unstaged.txt": ""})
    assert (repo.run("--staged").code, repo.git("ls-remote", "origin")) == (0, "")
