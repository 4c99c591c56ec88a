import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from agent_support import LINTED


def test_a_real_client_lists_and_calls_the_tools_over_stdio(repo):
    repo.commit(LINTED)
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

    asyncio.run(talk())
