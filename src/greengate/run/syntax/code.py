"""Python, JavaScript, Ruby and shell, each parsed by its own interpreter and never run."""

from __future__ import annotations

import ast
import json
import re
import sys
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from greengate import globs, process, system
from greengate.detect import ecosystems
from greengate.model import Profile
from greengate.run.bind import user_variables
from greengate.run.syntax.fault import Fault, UncheckableError
from greengate.values import frozen

_PARSE_PYTHON = (
    "import ast, sys; print(*sys.version_info[:2], flush=True); ast.parse(sys.stdin.buffer.read())"
)
# One process for all the files. It names those that are neither a module nor CommonJS.
_SIFT_JAVASCRIPT = """
const vm = require("vm");
const fails = (parse) => { try { parse(); return false; } catch (error) { return error.name === "SyntaxError"; } };
const files = Object.entries(JSON.parse(require("fs").readFileSync(0, "utf8")));
console.log(JSON.stringify(files.filter(([, text]) => fails(() => new vm.SourceTextModule(text))
  && fails(() => vm.compileFunction(text.replace(/^#!.*/, "")))).map(([path]) => path)));
"""
#: What a compiler turns into JavaScript first: JSX, Flow, decorators, a template's tags.
_NEEDS_COMPILER = r"@flow\b|</[A-Za-z>]|/>|(?m:^[ \t]*+@[A-Za-z])|<%|\{%|\A---\n"


@frozen
class Interpreters:
    root: Path
    profile: Profile

    def python(self, path: str, data: bytes) -> Fault | None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                ast.parse(data)
        except SyntaxError as error:
            accepted = self._projects_python_accepts(path, data)
            return None if accepted else Fault(error.msg, error.lineno or None, error.offset or None)
        except ValueError as error:
            return Fault(str(error))
        return None

    def _projects_python_accepts(self, path: str, data: bytes) -> bool:
        """The project may be on a newer Python than ours."""
        owners = [p for p in self.profile.projects if p.ecosystem == "python" and globs.is_under(path, p.dir)]
        owner = max(owners, key=lambda project: len(project.dir), default=None)
        floor = re.search(
            r"(?<![<!\d.])(?<![<!]=)3\.(\d+)", owner.runtimes.get("python", "") if owner else ""
        )
        wanted = (3, int(floor[1]) if floor else 0)
        variables = user_variables()
        own = (
            ecosystems.find("python")
            .environment(self.root, owner.dir if owner else ".", variables)
            .interpreter
        )
        on_path = (system.which(name, variables["PATH"]) for name in (f"python3.{wanted[1]}", "python3"))
        newest: tuple[int, ...] = sys.version_info[:2]
        for python in filter(None, [own] if own else on_path):
            done = _feed([str(python), "-I", "-S", "-c", _PARSE_PYTHON], data, self.root)
            if done.exit_code == 0:
                return True
            newest = max(newest, tuple(map(int, re.findall(rb"\d+", done.stdout))))
        if newest < wanted:
            raise UncheckableError(f"the project needs Python 3.{wanted[1]}, which is not installed")
        return False

    def javascript(self, texts: Mapping[str, str]) -> dict[str, Fault]:
        sift = [self._program("node"), "--experimental-vm-modules", "--no-warnings", "-e", _SIFT_JAVASCRIPT]
        done = _feed(sift, json.dumps(texts).encode(), self.root)
        if done.exit_code:
            raise UncheckableError("node did not start")
        suspects = (path for path in json.loads(done.stdout) if not re.search(_NEEDS_COMPILER, texts[path]))
        return {path: self._javascript_fault(texts[path]) for path in suspects}

    def _javascript_fault(self, text: str) -> Fault:
        """Of the two readings, the one that got further is the one that the author meant."""
        faults = []
        for form in ("module", "commonjs"):
            said = self._complaint(["node", "--check", f"--input-type={form}"], text)
            line, message = re.search(r"\[stdin\]:(\d+)", said), re.search(r"(?m)^SyntaxError: (.*)", said)
            faults.append(Fault(message[1] if message else "invalid syntax", int(line[1]) if line else None))
        return max(faults, key=lambda fault: fault.line or 0)

    def ruby(self, text: str) -> Fault | None:
        return _first_fault(self._complaint(["ruby", "-W0", "-c"], text), r"-:(\d+): (.*)", text)

    def shell(self, text: str) -> Fault | None:
        first = text.partition("\n")[0]
        if first.startswith("#!") and not re.search(r"\b(ba|da|a)?sh\b", first):
            return None
        # bash also for `sh`: it accepts all that the others do, and is what `sh` is on some systems.
        return _first_fault(self._complaint(["bash", "-O", "extglob", "-n"], text), r"line (\d+): (.*)", text)

    def _complaint(self, argv: Sequence[str], text: str) -> str:
        done = _feed([self._program(argv[0]), *argv[1:]], text.encode(errors="replace"), self.root)
        return done.stderr.decode(errors="replace") if done.exit_code else ""

    @staticmethod
    def _program(name: str) -> str:
        if program := system.which(name, user_variables()["PATH"]):
            return str(program)
        raise UncheckableError(f"{name} is not installed")


def _first_fault(said: str, pattern: str, text: str) -> Fault | None:
    if not said or "<%" in text or "{%" in text:
        return None
    if match := re.search(pattern, said):
        return Fault(match[2], min(int(match[1]), text.rstrip("\n").count("\n") + 1))
    raise UncheckableError(said.strip().partition("\n")[0])


def _feed(argv: Sequence[str], data: bytes, cwd: Path) -> process.Finished:
    # These would load code of the user's into the interpreter.
    variables = {
        k: v for k, v in user_variables().items() if k not in ("NODE_OPTIONS", "RUBYOPT", "BASH_ENV")
    }
    if done := process.ask(argv, cwd, variables, data):
        return done
    raise UncheckableError(f"{Path(argv[0]).name} did not answer")
