"""Instructions and memory in the real pi. Their own logic is tested in tests/agent."""

import json
import re
import threading

import pytest

from pi_support import PATIENCE, call, scripted_pi, until, write


@pytest.fixture
def pi(repo):
    with scripted_pi(repo) as made:
        (made.folder / "settings.json").write_text('{"compaction": {"keepRecentTokens": 1}}')
        made.install()
        yield made


def read(path):
    return call("read", path=path)


def rules_in(pi, request=-1, role=None):
    messages = [each for each in pi.model.requests[request]["messages"] if role in (None, each["role"])]
    return sorted(re.findall(r"Rule-(\w+)", json.dumps(messages)))


def test_a_rule_arrives_once_when_a_matching_file_is_created_and_again_after_a_compaction(pi):
    forms = {
        "list": '\n  - "lib/**"\n  - "src/**/*.ts"',
        "quoted": ' "{lib,src}/**"',
        "commas": " lib/**, src/*.ts",
    }
    rules = {
        f".pi/rules/{name}.md": f"---\npaths:{paths}\n---\nRule-{name}\n" for name, paths in forms.items()
    }
    pi.repo.commit({**rules, "hot/AGENTS.md": "Rule-hot", "hot/a.txt": "a", "docs/a.txt": "a"})
    create, three = write("src/new.ts", "export {};\n"), sorted(forms)
    script = [
        read("docs/a.txt"),
        [create, write("src/sibling.ts", "")],
        create,
        [read("hot/a.txt")] * 4,
        "Done.",
    ]
    with pi.rpc(*script) as rpc:
        rpc.prompt("go")
        assert [rules_in(pi, at) for at in range(5)] == [[], [], three, three, sorted([*three, "hot"])]
        assert [path.name for path in (pi.repo.root / "src").iterdir()] == ["new.ts"]
        assert any("Instructions loaded (~" in text for text in rpc.shown("notify", "message"))
        pi.model.replies[:] = ["The summary."] * 2
        rpc.send("compact")
        assert rpc.wait_for(type="response", command="compact")["success"]
        pi.model.replies[:] = [
            [read("hot/a.txt"), read("docs/a.txt")],
            read("src/new.ts"),
            read("src/new.ts"),
            "Done.",
        ]
        rpc.prompt("more")
        assert [rules_in(pi, at) for at in range(-4, 0)] == [["hot"], ["hot"], *[sorted([*three, "hot"])] * 2]
        assert rules_in(pi, role="system") == ["hot"]
        rpc.send("prompt", message="/remember", id="remember")
        rpc.wait_for(type="response", id="remember")
        assert re.search("<conversation>.*The summary", pi.model.heard("user")[0], re.DOTALL)


@pytest.mark.parametrize("inside", [False, True])
def test_each_text_arrives_once_through_links_imports_and_an_inner_worktree(pi, inside):
    repo = pi.repo
    repo.write(
        {
            "AGENTS.md": "Rule-root",
            "src/AGENTS.md": "Rule-nested",
            "src/CLAUDE.md": "@AGENTS.md",
            "src/a.txt": "a",
        }
    )
    repo.write({"shared/a.md": "---\npaths: src/**\n---\nRule-linked", ".gitignore": "trees/\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    for folder in (".pi", ".claude"):
        (repo.root / folder).mkdir()
        (repo.root / folder / "rules").symlink_to("../shared")
    repo.commit()
    repo.git("worktree", "add", "-q", "trees/one")
    pi.repo = repo.at(repo.root / "trees/one") if inside else repo
    pi.print(read(str(repo.root / "trees/one/src/a.txt")), read("src/a.txt"), "Done.")
    assert [rules_in(pi, at) for at in range(3)] == [["root"], *[["linked", "nested", "root"]] * 2]


def test_a_model_that_takes_system_messages_gets_them_in_place_also_after_a_resume(pi):
    models = json.loads((pi.folder / "models.json").read_text())
    models["providers"]["local"]["models"][0]["compat"] = {"supportsMidConvoSystemMessages": True}
    (pi.folder / "models.json").write_text(json.dumps(models))
    pi.repo.commit({"src/AGENTS.md": "Rule-a", "src/a.txt": "a"})
    assert pi.print([call("bash", command="cat src/a.txt"), read("src/a.txt")], "Done.").stdout == "Done.\n"
    first = pi.model.requests[-1]["messages"]
    assert [each["role"] for each in first] == ["system", "user", "assistant", "tool", "tool", "system"]
    assert "skills/rule-authoring/SKILL.md" in first[0]["content"]
    pi.print(read("src/a.txt"), "Done.", options=["--continue"])
    assert (pi.model.requests[-1]["messages"][: len(first)], rules_in(pi)) == (first, ["a"])


def test_what_a_script_reads_is_left_as_it_is_and_the_instructions_follow_the_script(pi):
    pi.repo.commit({"src/AGENTS.md": "Rule-a", "src/a.txt": "a"})
    code = 'await tools.write({path: "copy.txt", content: await tools.read({path: "src/a.txt"})});'
    pi.print(call("codemode", code=code), "Done.", options=["--tools", "read,write,codemode"])
    assert (pi.repo.read("copy.txt"), rules_in(pi, role="tool")) == ("a", ["a"])


def test_remember_uses_the_active_model_and_can_be_cancelled_and_a_dream_may_remove_the_users_note(pi):
    pi.repo.commit({"README.md": ""})
    note = pi.repo.gate("notes", "add", "Outdated").stdout.split()[-1].rstrip(".")
    released = threading.Event()
    script = [
        "At checkout.",
        lambda: released.wait(PATIENCE) and "## Lessons\n- Late",
        "## Lessons\n- Round once",
    ]
    with pi.rpc(*script, call("forget_note", id=note), "Removed it.") as rpc:
        rpc.prompt("Where do we round?")
        rpc.send("prompt", message="/remember", id="slow")
        until(lambda: len(pi.model.requests) == 2)
        rpc.send("prompt", message="/remember cancel")
        rpc.wait_for(type="response", id="slow")
        released.set()
        assert not (pi.repo.root / "MEMORY.md").exists()
        rpc.send("prompt", message="/remember", id="quick")
        rpc.wait_for(type="response", id="quick")
        assert all(text in pi.model.heard("user")[0] for text in ("Where do we round?", "At checkout."))
        rpc.prompt("/profile dream")
    assert "- Round once" in pi.model.heard("system")[0]
    assert "no notes" in pi.repo.gate("notes").stdout


def test_what_the_user_has_turned_off_stays_off(pi):
    pi.repo.commit({"greengate.toml": "[agent]\nagent_notes = false\n", "AGENTS.md": "Rule-root"})
    pi.print(read("greengate.toml"), "Done.", options=["--no-context-files"])
    assert rules_in(pi) == []
    offered = {tool["function"]["name"] for tool in pi.model.requests[0]["tools"]}
    assert offered & {"run_checks", "remember", "forget_note"} == {"run_checks"}
