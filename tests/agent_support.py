"""An agent and its user, for driving a session with no harness."""

from dataclasses import dataclass, field

from greengate.agent.commands import COMMANDS
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.session import Session
from greengate.agent.tools import TOOLS

#: ruff alone, with one old error: the quickest real check.
LINTED = {
    "ruff.toml": '[lint]\nselect = ["F"]\n',
    ".gitignore": "__pycache__/\n.*_cache/\n",
    "README.md": "# app\n",
    "old.py": "import sys\n",
}
TESTED = {**LINTED, "pytest.ini": "[pytest]\n", "test_app.py": "def test_sum():\n    assert 1 + 1 == 2\n"}
FAILING_TEST = "def test_sum():\n    assert 1 + 1 == 3\n"


@dataclass
class User(Harness):
    answer: bool | None = None
    told: list = field(default_factory=list)
    asked: list = field(default_factory=list)
    shown: tuple = ("", [])
    exit_code: int = 0
    said: str = "[User]: Hello"
    #: The model's, each a text or a function that gives one.
    replies: list = field(default_factory=list)
    questions: list = field(default_factory=list)

    def tell(self, text, *, warning=False):
        self.told.append(text)

    def confirm(self, question, details):
        self.asked.append(details)
        return self.answer

    def show(self, status, failing=()):
        self.shown = (status, list(failing))

    def fail(self, exit_code):
        self.exit_code = exit_code

    def conversation(self):
        return self.said

    def complete(self, instructions, question):
        self.questions.append(question)
        reply = self.replies.pop(0)
        return reply() if callable(reply) else reply

    def heard(self, words):
        return sum(words in text for text in self.told)


class Agent:
    def __init__(self, repo, **user):
        self.repo, self.user = repo, User(**user)
        self.session = Session(repo.root, warms=True)

    def prompt(self):
        self.session.prompted()
        return self.session.system_prompt(self.user)

    def read(self, path):
        """Returns what comes with the file."""
        use = ToolUse(Access.READ, self.repo.root / path)
        self.session.before_tool(use, self.user)
        output = use.path.read_text(errors="replace") if use.path.is_file() else ""
        return self.session.after_tool(use, self.user, output).text

    def try_to_write(self, path, call_id=""):
        return self.session.before_tool(
            ToolUse(Access.WRITE, self.repo.root / path, call_id=call_id), self.user
        )

    def opening(self, *loaded):
        self.session.prompted()
        return self.session.opening(self.user, [self.repo.root / name for name in loaded])

    def call(self, tool, **given):
        return TOOLS[tool].run(self.session, self.user, given)

    def write(self, files):
        for path in files:
            self.session.before_tool(ToolUse(Access.WRITE, self.repo.root / path), self.user)
        self.repo.write(files)
        return self

    def shell(self, command):
        use = ToolUse(Access.ANY, command=command)
        self.session.before_tool(use, self.user)
        self.repo.sh("sh", "-c", command)
        self.session.after_tool(use, self.user)
        return self

    def stop(self):
        return self.session.loop.stopped(self.user)

    def command(self, line):
        name, _, typed = line.partition(" ")
        return COMMANDS[name].run(self.session, self.user, typed)
