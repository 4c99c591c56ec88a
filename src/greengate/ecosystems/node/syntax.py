"""JavaScript's syntax, by node."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping

from greengate.tools.syntax import MIB, Fault, Language, Machine, UncheckableError

# Without these, node reserves so much address space that it cannot start under a limit of 1 GB.
_NODE = ("node", "--jitless", "--v8-pool-size=1", "--single-threaded")
# One process for all the files. For each that parses in none of its forms, it gives the messages.
_SIFT = """
const vm = require("vm");
const parsers = {
  module: (text) => new vm.SourceTextModule(text),
  commonjs: (text) => vm.compileFunction(text.replace(/^#!.*/, "")),
};
const failed = {};
for (const [path, forms, text] of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  const messages = [];
  for (const form of forms) {
    try { parsers[form](text); break; } catch (error) { messages.push(`${error.name}: ${error.message}`); }
  }
  if (messages.length === forms.length) failed[path] = messages.join("\\n");
}
console.log(JSON.stringify(failed));
"""
_STRINGS_AND_COMMENTS = r"""(["'])(?:\\.|(?!\1)[^\\\n])*+\1?|`(?:\\.|[^\\`])*+`?|//.*|/\*(?s:.*?)(?:\*/|\Z)"""
_JSX = r"</[A-Za-z>]|/>"


def _check(machine: Machine, files: Mapping[str, bytes]) -> Iterator[tuple[str, Fault]]:
    given = [(path, _forms(path), data.decode("utf-8-sig", "replace")) for path, data in files.items()]
    sift = [*_NODE, "--experimental-vm-modules", "--no-warnings", "-e", _SIFT]
    done = machine.feed(
        sift, json.dumps(given, ensure_ascii=False).encode(errors="replace"), unset="NODE_OPTIONS"
    )
    if done.exit_code:
        raise UncheckableError("node did not start")
    failed = json.loads(done.stdout)
    for path, _, text in given:
        said = failed.get(path.encode(errors="replace").decode())
        if said and "RangeError" in said:
            yield path, Fault("it is nested too deeply", kind="limit")
        elif said and not _stopped_at_compiled_syntax(said, text):
            # Flow's types need no mark in some projects, and can stand before the first tag.
            has_jsx = re.search(_JSX, re.sub(_STRINGS_AND_COMMENTS, "", text))
            faults = (_fault(machine, form, files[path], is_dialect=bool(has_jsx)) for form in _forms(path))
            # The form that got further is the one that the author meant.
            yield path, max(faults, key=lambda fault: fault.line or 0)


def _forms(path: str) -> tuple[str, ...]:
    return {".mjs": ("module",), ".cjs": ("commonjs",)}.get(path[-4:].lower(), ("module", "commonjs"))


def _stopped_at_compiled_syntax(said: str, text: str) -> bool:
    """JSX, decorators, Flow and front matter, which a compiler turns into JavaScript first."""
    if "Unexpected token '<'" in said and re.search(_JSX, text) and not re.search(r"(?m)^<{7} ", text):
        return True
    if "Invalid or unexpected token" in said:
        code = re.sub(_STRINGS_AND_COMMENTS, "", text)
        if re.search(r"(?m)^[ \t]*+@[A-Za-z]", code):
            return True
    return re.search(r"(?m)^[ \t]*+(?://|/?\*+)[ \t]*+@(?:no)?flow\b|\A---\r?\n", text) is not None


def _fault(machine: Machine, form: str, data: bytes, *, is_dialect: bool) -> Fault:
    done = machine.feed([*_NODE, "--check", f"--input-type={form}"], data, unset="NODE_OPTIONS")
    said = done.stderr.decode(errors="replace")
    line, message = re.search(r"\[stdin\]:(\d+)", said), re.search(r"(?m)^SyntaxError: (.*)", said)
    return Fault(
        message[1] if message else "invalid syntax",
        int(line[1]) if line else None,
        kind="dialect" if is_dialect else "error",
    )


LANGUAGES = (Language("javascript", (".js", ".mjs", ".cjs"), _check, 4 * MIB),)
