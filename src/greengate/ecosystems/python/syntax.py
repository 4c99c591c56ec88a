"""Python's syntax, by our own interpreter and then the project's."""

from __future__ import annotations

import ast
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from itertools import islice

from greengate import globs, system
from greengate.tools.syntax import MIB, Fault, Language, Machine, UncheckableError, one_by_one
from greengate.values import replace

#: The parser takes up to 1.5 kB of memory for each token, whatever its length.
_TOKEN_LIMIT = 500_000
#: The compiler also refuses the likes of `return` outside a function, but takes quadratic time on larger files.
_COMPILED_UP_TO = 128 * 1024
_PARSE = (
    "import sys; print(*sys.version_info[:2], flush=True); "
    "compile(sys.stdin.buffer.read(), '', 'exec', int(sys.argv[1]))"
)
#: IPython's own lines: `%time f()`, `!ls`, `files = !ls`, `?name`, `name?`, and common ones without their `%`.
_MAGIC = (
    r"([ \t]*+)(?:(?:[\w.,()\[\] ]++= *+)?[%!](?!=)|[?/,;]|.*\?[ \t]*$"
    r"|(?:pip|conda|uv|cd|ls|cat|mkdir|rm|cp|mv|env|run|load|time|timeit|matplotlib) [^=(])"
)
_MOST_MAGICS = 1000


def _check(machine: Machine, path: str, data: bytes) -> Fault | None:
    tokens = re.finditer(rb"\w+|[^ \t\r]", data) if len(data) > _TOKEN_LIMIT else iter(())
    if next(islice(tokens, _TOKEN_LIMIT, None), None):
        return Fault(f"it has over {_TOKEN_LIMIT:,} words and symbols", kind="limit")
    # Notebooks and scripts for the browser may `await` at the top level.
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    if len(data) > _COMPILED_UP_TO or not path.lower().endswith(".py"):
        flags |= ast.PyCF_ONLY_AST
    fault = _fault(data, flags)
    return None if fault and _projects_python_accepts(machine, path, data, flags) else fault


def _fault(data: bytes, flags: int) -> Fault | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if len(data) > _COMPILED_UP_TO:
                import symtable  # It parses without making a Python object of each node.

                symtable.symtable(data, "", "exec")  # type: ignore[arg-type, unused-ignore]
            else:
                compile(data, "", "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        return Fault(error.msg, error.lineno or None, max(error.offset or 0, 0) or None)
    except ValueError as error:
        return Fault(str(error))
    return None


def _projects_python_accepts(machine: Machine, path: str, data: bytes, flags: int) -> bool:
    """The project may be on a newer Python than ours."""
    from greengate.ecosystems.python.detect import ECOSYSTEM

    owners = [p for p in machine.profile.projects if p.ecosystem == "python" and globs.is_under(path, p.dir)]
    owner = max(owners, key=lambda project: len(project.dir), default=None)
    floor = re.search(r"(?<![<!\d.])(?<![<!]=)3\.(\d+)", owner.runtimes.get("python", "") if owner else "")
    wanted = (3, int(floor[1]) if floor else 0)
    own = ECOSYSTEM.environment(machine.root, owner.dir if owner else ".", machine.variables).interpreter
    on_path = (system.which(name, machine.variables["PATH"]) for name in (f"python3.{wanted[1]}", "python3"))
    newest: tuple[int, ...] = sys.version_info[:2]
    for python in filter(None, [own] if own else on_path):
        done = machine.feed([str(python.absolute()), "-I", "-S", "-c", _PARSE, str(flags)], data)
        if done.exit_code == 0:
            return True
        newest = max(newest, tuple(map(int, re.findall(rb"\d+", done.stdout))))
    if newest < wanted:
        raise UncheckableError(f"the project needs Python 3.{wanted[1]}, which is not installed")
    return False


def _check_notebooks(machine: Machine, files: Mapping[str, bytes]) -> Iterator[tuple[str, Fault]]:
    from greengate import notebooks
    from greengate.ecosystems.data.syntax import check_json

    for path, data in files.items():
        if faults := list(one_by_one(check_json)(machine, {path: data})):
            yield from faults
        elif notebooks.has_too_many_lines(data):
            yield path, Fault(f"it has over {notebooks.LINE_LIMIT:,} lines or strings", kind="limit")
        elif (notebook := notebooks.read(data)) is None:
            yield path, Fault("a notebook must be an object with a list of `cells`", 1)
        elif notebook.suffix == ".py":
            for lines in notebook.code_cells():
                code = _without_magics("\n".join(line.text for line in lines)).encode(errors="replace")
                for _, fault in one_by_one(_check)(machine, {path: code}):
                    line = lines[min(fault.line or 1, len(lines)) - 1]
                    yield path, replace(fault, line=line.in_file, column=None, cell=(line.cell, line.in_cell))


def _without_magics(cell: str) -> str:
    """The cell as Python, line for line. One that starts with `%%` may be in any language."""
    if re.match(r"(?:\s*+#.*\n)*\s*+(?:%%|%(?:sql|md|sh|scala|r)\s)", cell):
        return ""
    # IPython removes the first line's indentation from every line, and a pasted session's prompts.
    indent = re.match(r"(?:[ \t]*\n)*+([ \t]*)", cell)
    prompts = r"(?:(?:>>>|\.\.\.)(?: |$))?" if cell.lstrip().startswith(">>>") else ""
    lines = re.sub(rf"(?m)^{indent[1] if indent else ''}{prompts}", "", cell).split("\n")
    # Only where the parser stops, since a line of a string or an expression may start with `%` too.
    for _ in range(_MOST_MAGICS):
        fault = _fault("\n".join(lines).encode(errors="replace"), ast.PyCF_ONLY_AST)
        start = end = min(fault.line or 1, len(lines)) - 1 if fault else 0
        if not fault or not (magic := re.match(_MAGIC, lines[start])):
            break
        while end + 1 < len(lines) and _continues("".join(lines[start : end + 1]), lines[end + 1]):
            end += 1
        lines[start : end + 1] = [f"{magic[1]}pass", *[""] * (end - start)]
    return "\n".join(lines)


def _continues(magic: str, following: str) -> bool:
    return magic.endswith("\\") or (magic.count("(") > magic.count(")") and following.startswith((" ", ")")))


LANGUAGES = (
    Language("python", (".py", ".pyi"), one_by_one(_check), 8 * MIB),
    Language("notebook", (".ipynb",), _check_notebooks, 32 * MIB, lambda _path, _text: False),
)
