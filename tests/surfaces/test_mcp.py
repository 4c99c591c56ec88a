import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from agent_support import LINTED


def test_a_real_client_lists_and_calls_the_tools_over_stdio(repo):
    repo.commit({**LINTED, "AGENTS.md": "Root-rule", "src/AGENTS.md": "Inner-rule"})
    server = StdioServerParameters(command="greengate", args=["mcp"], cwd=repo.root, env=dict(os.environ))

    async def talk():
        async with Client(server) as client:

            async def said(name, *, fails=False, **arguments):
                result = await client.call_tool(name, arguments)
                assert result.is_error == fails, result
                return result.content[0].text

            assert [tool.name for tool in (await client.list_tools()).tools] == [
                "detect",
                "profile",
                "run_checks",
                *("fix", "rules", "notes", "remember", "forget_note", "history", "update_memory"),
            ]
            assert "ruff" in [check["id"] for check in json.loads(await said("detect"))["checks"]]
            assert "lint `ruff check" in await said("profile", directory=str(repo.root))
            assert "old.py:1" in await said("run_checks")
            repo.write({"new.py": "import os\n"})
            broken = await said("run_checks", tier="lint", paths=["new.py"])
            assert broken.startswith("new.py:1")
            assert broken.endswith("greengate: fail")
            assert "Did you mean `lint`" in await said("run_checks", tier="lnt", fails=True)
            assert "no folder" in await said("profile", directory="missing", fails=True)

            assert "Fixed new.py" in await said("fix")
            assert (repo.read("new.py"), repo.read("old.py")) == ("", "import sys\n")
            assert "ruff failed in 2 of" in await said("history")

            covering = await said("rules", paths=["src/a.py"], loaded=["AGENTS.md"])
            assert ("Inner-rule" in covering, "Root-rule" in covering) == (True, False)
            note = (await said("remember", text="Start the queue", evidence="tests hung")).split()[-1][:-1]
            assert f"(agent {note}) Start the queue" in await said("notes")
            await said("forget_note", id=note)
            assert "no notes" in await said("notes")
            assert "update_memory" in (await client.get_prompt("remember")).messages[0].content.text
            await said("update_memory", entries="## Lessons\n- Round once")
            assert "- Round once" in await said("rules")

    asyncio.run(talk())
