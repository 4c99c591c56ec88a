"""The real Codex, Gemini and Copilot programs, with a model on loopback that replies from a script."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from agent_support import LINTED
from support import TOOLS

pytestmark = pytest.mark.toolchain
BREAK, REPAIR = {"run": "echo 'import os' > new.py"}, {"run": "echo 'A = 1' > new.py"}


def codex_events(step, number):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    if isinstance(step, dict):
        call = {"name": "exec_command", "arguments": json.dumps({"cmd": step["run"]})}
        item = {"type": "function_call", "call_id": f"c{number}", **call}
    response = {"response": {"id": f"r{number}"}}
    done = {"type": "response.output_item.done", "item": item}
    return [{"type": "response.created", **response}, done, {"type": "response.completed", **response}]


def gemini_events(step, _number):
    part = {"text": step}
    if isinstance(step, dict):
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": step["run"]}}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def copilot_events(step, number):
    choice = {"delta": {"role": "assistant", "content": step}, "finish_reason": "stop"}
    if isinstance(step, dict):
        function = {"name": "bash", "arguments": json.dumps({"command": step["run"], "description": "Edit"})}
        calls = [{"index": 0, "id": f"c{number}", "type": "function", "function": function}]
        choice = {"delta": {"role": "assistant", "tool_calls": calls}, "finish_reason": "tool_calls"}
    return [
        {"id": f"r{number}", "object": "chat.completion.chunk", "choices": [{"index": 0, **choice}]},
        "[DONE]",
    ]


class Replier(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(self.rfile.read(int(self.headers["content-length"])).decode())
        assert len(server.requests) < 30, "the loop has no bound"
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in server.events(server.script.pop(0) if server.script else "Done.", len(server.requests)):
            self.wfile.write(f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def converse(repo, name, script):
    """Run the harness on one prompt, and return the last thing that it sent to the model."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Replier)
    server.script, server.requests = list(script), []
    server.events = {"codex": codex_events, "gemini": gemini_events, "copilot": copilot_events}[name]
    address, home = f"http://127.0.0.1:{server.server_port}", repo.scratch / "home"
    codex = f"""model = "scripted"
model_provider = "s"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.s = {{ name = "s", base_url = "{address}/v1", wire_api = "responses" }}
projects."{repo.root}".trust_level = "trusted"
"""
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
    }
    repo.at(home).write({".codex/config.toml": codex, ".gemini/settings.json": json.dumps(gemini)})
    variables = {
        "HOME": str(home),
        "PATH": f"{os.environ['PATH']}{os.pathsep}{TOOLS}/harnesses/node_modules/.bin",
        "GOOGLE_GEMINI_BASE_URL": address,
        "GEMINI_API_KEY": "none",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{address}/v1",
        "COPILOT_MODEL": "scripted",
        "COPILOT_OFFLINE": "true",
        "COPILOT_ALLOW_ALL": "true",
    }
    command = {
        "codex": "codex exec --dangerously-bypass-hook-trust --sandbox danger-full-access go",
        "gemini": "gemini -m gemini-2.5-flash --yolo -p go",
        "copilot": "copilot -p go",
    }[name]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        repo.sh(*command.split(), **variables)
    finally:
        server.shutdown()
        server.server_close()
    assert not server.script
    return server.requests[-1]


@pytest.mark.parametrize(
    ("name", "installed"),
    [
        ("codex", "codex"),
        ("gemini", "gemini"),
        ("copilot", "copilot"),
        ("copilot", "claude"),
        ("copilot", "claude copilot"),
    ],
)
class TestHarnesses:
    @pytest.fixture(autouse=True)
    def project(self, repo, installed):
        for each in installed.split():
            repo.gate("install", each)
        repo.commit(LINTED)

    def test_a_break_is_sent_back_and_its_repair_passes(self, repo, name):
        heard = converse(repo, name, [BREAK, "Done.", REPAIR, "Repaired."])
        assert (heard.count("project_profile"), heard.count("(repair round")) == (2, 1)
        assert "new.py:1" in heard
        assert "old.py" not in heard.partition("(repair round")[2]

    def test_a_break_that_is_never_repaired_ends_within_the_rounds(self, repo, name):
        heard = converse(repo, name, [BREAK, "Done.", "It is fine.", "It still fails."])
        assert (heard.count("repair round 1"), heard.count("The repair stops here")) == (1, 1)
