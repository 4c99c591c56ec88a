"""A project's pre-commit hooks under the baseline, through the real prek and pre-commit."""

import json
import sys

import pytest

HOOKS = ("--allow", "hooks")
OLD = "teh shop\nopens at nine \nand closes\n"


def test_reported_and_rewritten_lines_are_matched_with_the_base(repo, config, either_runner):
    repo.commit({**config("trim", "words", "subject", fine="true"), "a.txt": OLD})
    repo.write({"a.txt": "new \n" + OLD + "teh end\n"})
    run = repo.run(*HOOKS, SKIP="words", PREK_SKIP="trim")
    assert (run.places(), run.places("known")) == ([("a.txt", 1), ("a.txt", 5)], [("a.txt", 2), ("a.txt", 3)])
    assert [each["id"] for each in run.data["checks"]] == ["trim", "words", "fine"]
    assert (repo.scratch / either_runner).is_dir()
    assert run.check("trim")["fix"] == "greengate fix --only trim a.txt"


def test_trouble_with_one_hook_leaves_the_others_to_run(repo, config, either_runner):
    ((name, text),) = config("words", absent="no-such-program").items()
    settings = json.loads(text)
    settings["repos"].append({"repo": str(repo.scratch / "gone"), "rev": "v1", "hooks": [{"id": "far"}]})
    repo.commit({name: json.dumps(settings), "a.txt": OLD})
    repo.write({"a.txt": OLD + "at six\n"})
    run = repo.run(*HOOKS)
    statuses = {each["id"]: each["status"] for each in run.data["checks"]}
    assert (run.code, statuses) == (3, {"words": "known", "absent": "unavailable", "far": "incomplete"})
    assert "gone" in run.check("far")["reason"]


def test_a_nested_configuration_runs_in_its_folder_and_may_keep_its_files(repo, config, either_runner):
    staged = "sh -c 'test \"$(git diff --staged --name-only)\" = a.txt -a $0 = a.txt'"
    nested = config("trim", folder="web", top={"orphan": True}, staged=staged)
    repo.commit({**config("words"), **nested, "web/a.txt": "one\n"})
    repo.write({"web/a.txt": "one\nteh end \n"})
    assert [(f["source"], f["path"], f["line"]) for f in repo.run(*HOOKS).findings()] == [
        ("web:trim", "web/a.txt", 2)
    ]


@pytest.mark.parametrize("said", ["WARNING a.txt:2 Bad.", "error: Bad.\n  --> a.txt:2:1"])
def test_a_place_is_read_after_a_level_or_an_arrow(repo, config, said):
    repo.commit({**config(says="sh -c 'cat said; false'"), "said": said, "a.txt": OLD})
    repo.write({"a.txt": OLD + "more\n"})
    assert repo.run(*HOOKS).places("known") == [("a.txt", 2)]


def test_committed_work_is_seen_as_staged_on_the_base(repo, config):
    base = repo.commit(config(added="sh -c '! git diff --staged --name-only --diff-filter=A | grep .'"))
    repo.commit({"big.bin": "x"})
    assert repo.run(*HOOKS, "--base", base).places() == [("big.bin", None)]


def test_a_rewrite_that_the_hook_stages_is_still_found(repo, config):
    repo.commit(config("words", tidy="sh -c 'sed -i s/x/y/ $0 && git add $0'"))
    repo.write({"a.txt": "x\n"})
    assert [(each["source"], each["line"]) for each in repo.run(*HOOKS).findings()] == [("tidy", 1)]


def test_an_old_rewrite_does_not_excuse_a_new_failure_without_a_line(repo, config):
    entry = 'sh -c \'grep -q " $" $0; dirty=$?; sed -i "s/ *$//" $0; test $dirty = 1 && ! grep -q BAD $0\''
    repo.commit({**config(both=entry), "a.txt": OLD})
    repo.write({"a.txt": OLD + "fine\n"})
    assert repo.run(*HOOKS).code == 0
    repo.write({"a.txt": OLD + "BAD\n"})
    assert repo.run(*HOOKS).code == 1


def test_an_old_failure_without_a_line_does_not_hide_another_files(repo, config):
    repo.commit({**config(bad="sh -c '! grep -l BAD \"$@\"' --"), "a.txt": "BAD\n", "b.txt": "good\n"})
    repo.write({"a.txt": "BAD\nmore\n", "b.txt": "better\n"})
    assert repo.run(*HOOKS).code == 3
    repo.write({"b.txt": "BAD\n"})
    assert repo.run(*HOOKS).code == 1


def test_a_hook_that_takes_no_files_runs_on_a_base_that_has_none_of_them(repo, config):
    repo.commit({**config("whole"), "docs/a.txt": "FORBIDDEN\n"})
    repo.write({"b.txt": "fine\n"})
    assert repo.run(*HOOKS).code == 3


def test_each_hook_runs_at_its_own_stage(repo, config):
    on_main = {"entry": "sh -c 'test $(git branch --show-current) != main'"}
    repo.commit(config(slow={"entry": "false", "stages": ["push"]}, **{"not-this-branch": on_main}))
    repo.write({"a.txt": "one\n"})
    repo.git("add", "a.txt")
    run = repo.run(*HOOKS)
    assert (run.check("slow")["status"], run.check("not-this-branch")["status"]) == ("failed", "skipped")
    assert repo.gate("hook", "pre-commit", "--allow=hooks").returncode == 1
    assert repo.gate("hook", "pre-commit", "--allow=hooks", SKIP="not-this-branch").returncode == 0


def test_under_the_framework_its_hooks_do_not_run_again(repo, config):
    repo.commit({**config("words"), "greengate.toml": 'require_grants = ["hooks"]\nstrict = "always"\n'})
    repo.write({"a.txt": OLD})
    repo.git("add", "a.txt")
    assert repo.gate("hook", "pre-commit", "a.txt", PRE_COMMIT="1").returncode == 0
    run = repo.run()
    assert run.code == 3
    assert "requires the `hooks` grant, and without it words did not run" in run.printed


def test_a_catalogued_tool_runs_at_the_hooks_version(repo, config, monkeypatch):
    hook = {
        "entry": "flake8",
        "language": "python",
        "types": ["python"],
        "additional_dependencies": ["flake8==6.1.0"],
    }
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    repo.commit({**config(flake8=hook), "a.py": "A = 1\n"})
    repo.write({"a.py": "import os\n"})
    assert "pins 6.1.0" in repo.run().printed
    repo.shim("flake8", "exit 0")
    assert [each["rule"] for each in repo.run(*HOOKS).findings()] == ["F401"]


def test_an_old_rewrite_does_not_excuse_another_fault_on_its_line(repo, config):
    repo.commit({**config(spell="sed -i s/colour/color/;s/grey/gray/"), "a.txt": "one\na colour\n"})
    repo.write({"a.txt": "one\na fine colour\n"})
    assert repo.run(*HOOKS).places("known") == [("a.txt", 2)]
    repo.write({"a.txt": "one\na grey colour\n"})
    assert repo.run(*HOOKS).places() == [("a.txt", 2)]


def test_an_old_finding_does_not_excuse_a_new_complaint_without_a_line(repo, config):
    lint = 'grep -Hn teh $1; echo "  1 | $(head -1 $1)"; grep -q BAD $1 && echo "$1: cannot be read"; false'
    repo.commit({**config(lint="sh lint"), "lint": lint, "a.txt": "first\nteh end\n"})
    repo.write({"a.txt": "raise Error\nteh end\n"})
    assert repo.run(*HOOKS).code == 0
    repo.write({"a.txt": "first\nteh end\nBAD\n"})
    run = repo.run(*HOOKS)
    assert run.code == 3
    assert "a.txt: cannot be read" in run.check("lint")["reason"]


def test_a_manual_hook_runs_only_when_it_is_named(repo, config, either_runner):
    trim = {"entry": "sed -i 's/ *$//'", "stages": ["manual"]}
    repo.commit({**config(fine="true", tidy=trim), "a.txt": OLD})
    repo.write({"a.txt": OLD + "new \n"})
    assert [each["id"] for each in repo.run(*HOOKS).data["checks"]] == ["fine"]
    assert "greengate run --only tidy" in repo.gate("detect").stdout
    run = repo.run(*HOOKS, "--only", "tidy")
    assert (run.places(), run.places("known")) == ([("a.txt", 4)], [("a.txt", 2)])
    repo.gate("allow", "hooks")
    assert repo.gate("fix", "--only", "tidy").returncode == 0
    assert repo.read("a.txt").endswith("new\n")


def test_a_broken_link_is_given_to_the_hooks(repo, config, either_runner):
    repo.commit(config(links={"entry": "ls -L", "types": ["symlink"]}))
    (repo.root / "link").symlink_to("nowhere")
    assert repo.run(*HOOKS).places() == [("link", None)]


def test_an_old_line_end_does_not_excuse_a_new_one(repo, config):
    repo.commit({**config(ends="sed -i 's/\\r$//'"), "a.txt": "one\r\ntwo\n"})
    repo.write({"a.txt": "one\r\ntwo\nthree\r\nfour\n"})
    run = repo.run(*HOOKS)
    assert (run.places(), run.places("known")) == ([("a.txt", 3)], [("a.txt", 1)])
