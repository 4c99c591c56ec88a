"""Secrets in the commits of a range, in their messages, in the whole tree and in large files."""

import random
import string

import pytest

from greengate.review import pieces

REVIEW_ONLY = {"greengate.toml": "review_only = true\n"}
TOKEN = "gh" + "p_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))
LEAK = f'TOKEN = "{TOKEN}"\n'
ROWS = "1,2,3\n" * (3 << 19)


def found(run):
    return [
        (f["rule"], f["path"], f["line"], f["severity"]) for f in run.findings() if f["rule"] != "large-file"
    ]


@pytest.fixture
def base(repo):
    return repo.commit(REVIEW_ONLY)


def test_a_secret_that_a_later_commit_removes_names_its_commit(repo, base):
    leaked = repo.commit({"a.py": LEAK})
    repo.commit({"a.py": f"\n{LEAK}"})
    repo.commit({"a.py": None})
    run = repo.run("--base", base)
    assert found(run) == [("secret", "a.py", None, "error")]
    assert f"`git rebase -i {leaked[:10]}~`" in run.findings()[0]["message"]
    assert TOKEN not in run.printed


def test_one_that_is_still_there_is_reported_once_with_its_commit(repo, base):
    leaked = repo.commit({"a.py": LEAK})
    repo.commit({"a.py": None, "b.py": f"\n{LEAK}"})
    run = repo.run("--base", base)
    assert found(run) == [("secret", "b.py", 2, "error")]
    assert leaked[:10] in run.findings()[0]["message"]


def test_an_env_file_that_a_later_commit_removes(repo, base):
    repo.commit({".env": "DEBUG=1\n"})
    repo.commit({".env": None})
    assert found(repo.run("--base", base)) == [("env-file", ".env", None, "error")]


def test_a_message_is_searched(repo, base):
    commit = repo.commit(message=f"Try\n\nwith {TOKEN}")
    run = repo.run("--base", base)
    assert (run.code, commit[:10] in run.printed, TOKEN in run.printed) == (1, True, False)


def test_a_merge_can_add_one_of_its_own(repo, base):
    repo.git("switch", "-qc", "side")
    repo.commit({"side.py": "A = 1\n"})
    repo.git("switch", "-q", "-")
    repo.commit({"main.py": "A = 1\n"})
    repo.git("merge", "-q", "--no-commit", "side")
    merge = repo.commit({"a.py": LEAK})
    repo.commit({"a.py": None})
    assert merge[:10] in repo.run("--base", base).findings()[0]["message"]


def test_what_the_base_had_or_a_comment_allows_is_no_leak(repo):
    base = repo.commit({**REVIEW_ONLY, "a.py": LEAK})
    repo.commit({"a.py": None, "b.py": LEAK.replace("p_", "s_").replace("\n", "  # gitleaks:allow\n")})
    repo.commit({"a.py": LEAK, "b.py": None})
    assert found(repo.run("--base", base)) == []


def test_a_first_push_is_searched_from_its_first_commit(repo):
    repo.commit({**REVIEW_ONLY, "a.py": LEAK})
    repo.commit({"a.py": None})
    repo.git("init", "-q", "--bare", repo.scratch / "remote.git")
    repo.gate("install", "git")
    done = repo.sh("git", "push", repo.scratch / "remote.git", "HEAD:main", check=False)
    assert done.returncode
    assert "git rebase -i --root" in done.stdout


def test_all_searches_the_whole_tree(repo):
    repo.commit({**REVIEW_ONLY, "a.py": LEAK})
    repo.write({"b.py": LEAK})
    assert found(repo.run("--all")) == [("secret", path, 1, "error") for path in ("a.py", "b.py")]


def test_text_that_powershell_added_is_searched(repo, base):
    repo.write({"a.txt": b"name\n" + LEAK.encode("utf-16-le")})
    assert found(repo.run()) == [("secret", "a.txt", 2, "error")]


def test_a_large_file_is_searched_in_pieces(repo):
    old = f"{TOKEN.replace('p_', 's_')}\n"
    repo.commit({**REVIEW_ONLY, "rows.csv": old + ROWS, "small.txt": "1\n"})
    at = (4 << 20) // 6 - 10  # The token then lies across the end of the first piece.
    rows = f"{ROWS[: at * 6]}{TOKEN}\n{ROWS}{'<' * 7} HEAD\n"
    repo.write({"rows.csv": old + rows, "small.txt": f"1\n{TOKEN}\n"})
    assert found(repo.run()) == [
        ("secret", "rows.csv", at + 2, "error"),
        ("conflict-marker", "rows.csv", rows.count("\n") + 1, "error"),
        ("secret", "small.txt", 2, "error"),
    ]


def test_text_past_the_limit_is_refused_by_name(repo, base, monkeypatch):
    from greengate import api

    monkeypatch.setattr(pieces, "SEARCH_LIMIT", 8 << 20)
    repo.write({"rows.csv": ROWS, "image.bin": b"\x89\0\1\0\0" + ROWS.encode()})
    verdict = api.run(repo.root)
    assert verdict.status == "incomplete"
    assert ": rows.csv. " in verdict.gaps[0]


def test_a_value_from_the_environment_or_an_env_file_is_never_repeated(repo):
    command = 'grep -q 1 a.txt || ! echo "a.txt:1: $DB_PASSWORD $(cut -d= -f2 .env | cut -c1-12)"'
    repo.commit(
        {
            ".gitignore": ".env\n",
            "a.txt": "1\n",
            "greengate.toml": f"[[checks]]\nid = 'a'\ncommand = '{command}'",
        }
    )
    repo.write({"a.txt": "2\n", ".env": f"SHOP_KEY={TOKEN[4:]}\n"})
    run = repo.run(DB_PASSWORD="correct horse")
    assert run.findings()[0]["message"] == "[redacted] [redacted]"


def test_a_token_in_a_command_is_neither_shown_nor_cached(repo):
    repo.commit({"greengate.toml": f"[[checks]]\nid = 'a'\ncommand = 'KEY={TOKEN} true'"})
    repo.write({"a.txt": "1\n"})
    for command in (
        ["config"],
        ["config", "get", "checks.a.command"],
        ["profile"],
        ["detect"],
        ["doctor"],
        ["run"],
    ):
        assert TOKEN[:20] not in repo.gate(*command).stdout
    kept = [file for file in repo.scratch.rglob("detection/*") if file.is_file()]
    assert not any(TOKEN.encode() in file.read_bytes() for file in kept)
