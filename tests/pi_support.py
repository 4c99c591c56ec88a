"""The real pi in a scratch home, with a model on loopback that replies from a script."""

import json
import os
import queue
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PATIENCE = 90


def call(tool, **arguments):
    return {"name": tool, "arguments": json.dumps(arguments)}


def write(path, content):
    return call("write", path=path, content=content)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Model(ThreadingHTTPServer):
    """Speaks OpenAI's chat completions. A reply is text, a call, a list of calls, or a function that gives one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Replier)
        self.replies, self.requests = [], []

    def heard(self, role, request=-1):
        """The texts of one role in one request."""
        contents = (m["content"] or "" for m in self.requests[request]["messages"] if m["role"] == role)
        return [c if isinstance(c, str) else "".join(part["text"] for part in c) for c in contents]

    def next_choice(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if self.replies else "The script has ended."
        reply = reply() if callable(reply) else reply
        if isinstance(reply, str):
            return {"delta": {"content": reply}, "finish_reason": "stop"}
        calls = [
            {"index": at, "id": f"c{len(self.requests)}-{at}", "type": "function", "function": each}
            for at, each in enumerate(reply if isinstance(reply, list) else [reply])
        ]
        return {"delta": {"tool_calls": calls}, "finish_reason": "tool_calls"}


class _Replier(BaseHTTPRequestHandler):
    def do_POST(self):
        choice = self.server.next_choice(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        with suppress(OSError):
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for data in (json.dumps({"choices": [{"index": 0, **choice}]}), "[DONE]"):
                self.wfile.write(f"data: {data}\n\n".encode())

    def log_message(self, *_):
        pass


class Pi:
    def __init__(self, repo, model):
        self.repo, self.model = repo, model
        self.folder = repo.scratch / "home/.pi/agent"
        self.folder.mkdir(parents=True)
        url = f"http://127.0.0.1:{model.server_port}/v1"
        provider = {"api": "openai-completions", "baseUrl": url, "apiKey": "-", "models": [{"id": "script"}]}
        (self.folder / "models.json").write_text(json.dumps({"providers": {"local": provider}}))
        # No key or proxy of the developer's reaches pi.
        self.env = {name: os.environ[name] for name in ("PATH", "GREENGATE_HOME", "GIT_CONFIG_GLOBAL")} | {
            "HOME": str(repo.scratch / "home"),
            "PI_CODING_AGENT_DIR": str(self.folder),
            "PI_OFFLINE": "1",
            "PI_SKIP_VERSION_CHECK": "1",
        }

    def install(self):
        return self.repo.sh("greengate", "install", "pi", **self.env)

    def argv(self, *options):
        return ["pi", "--model", "local/script", "--approve", *map(str, options)]

    def print(self, *replies, prompts=("go",), options=()):
        self.model.replies[:] = replies
        argv = self.argv("-p", *options, "--", *prompts)
        return subprocess.run(
            argv, cwd=self.repo.root, env=self.env, input="", capture_output=True, text=True, timeout=PATIENCE
        )

    @contextmanager
    def rpc(self, *replies):
        self.model.replies[:] = replies
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(
            self.argv("--mode", "rpc"), cwd=self.repo.root, env=self.env, **pipes
        ) as process:
            try:
                yield Rpc(process)
                process.stdin.close()
                process.wait(PATIENCE)
            finally:
                process.kill()

    def processes(self):
        """The command line of each live process that descends from this pi, by its id. Linux only."""
        mark, found = f"PI_CODING_AGENT_DIR={self.folder}\0".encode(), {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (folder / "cwd").readlink() == self.repo.root and mark in (
                    folder / "environ"
                ).read_bytes():
                    found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
        return found


class Rpc:
    def __init__(self, process):
        self.process, self.events, self._arriving = process, [], queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with suppress(ValueError):  # The pipe was closed.
            for line in self.process.stdout:
                self._arriving.put(json.loads(line))

    def send(self, kind, **fields):
        self.process.stdin.write(json.dumps({"type": kind, **fields}).encode() + b"\n")
        self.process.stdin.flush()

    def wait_for(self, **fields):
        while True:
            self.events.append(event := self._arriving.get(timeout=PATIENCE))
            if fields.items() <= event.items():
                return event

    def prompt(self, message):
        self.send("prompt", message=message)
        return self.wait_for(type="agent_settled")

    def shown(self, method, field):
        return [event.get(field) for event in self.events if event.get("method") == method]


@contextmanager
def scripted_pi(repo):
    with Model() as model:
        threading.Thread(target=model.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield Pi(repo, model)
        finally:
            model.shutdown()
