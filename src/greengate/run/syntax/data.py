"""JSON, TOML and YAML, in the dialects that projects really keep."""

from __future__ import annotations

import json
import re

from greengate import globs
from greengate.run.syntax.fault import Fault, UncheckableError
from greengate.text import load_jsonc

#: Their readers take neither comments nor trailing commas.
_STRICT_JSON = ("package.json", "package-lock.json", "composer.json", "manifest.json", "*.ipynb")
_LENIENT_JSON = (
    *("*.jsonc", "tsconfig*.json", "jsconfig*.json", "*.tsconfig.json", ".*rc.json", "*devcontainer.json"),
    *("deno.json", "turbo.json", "biome.json", "pyrightconfig.json", "wrangler.json", "typedoc.json"),
    *(
        "settings.json",
        "launch.json",
        "tasks.json",
        "extensions.json",
        "keybindings.json",
        "appsettings*.json",
    ),
)


def _is_template(text: str) -> bool:
    """`${{ … }}` is a workflow's expression, and plain YAML."""
    return re.search(r"(?<!\$)\{\{|\{%|<%", text) is not None


def check_json(path: str, text: str) -> Fault | None:
    fault = _json_fault(text, lenient=False)
    if fault is None or globs.named(_STRICT_JSON)(path):
        return fault
    if _is_template(text) or re.search(r"[:,\[] *\$\{", text) or _is_json_lines(text):
        return None
    # A comment shows that the file's reader takes them; a lone trailing comma is more often a slip.
    has_comment = re.search(r"(?m)(?:^|[\s,{\[])(?://|/\*)", text)
    return _json_fault(text, lenient=True) if has_comment or globs.named(_LENIENT_JSON)(path) else fault


def _json_fault(text: str, *, lenient: bool) -> Fault | None:
    try:
        load_jsonc(text) if lenient else json.loads(text)
    except json.JSONDecodeError as error:
        return Fault(error.msg, error.lineno, error.colno)
    except ValueError:
        raise UncheckableError("it holds a number that is too long for Python") from None
    return None


def _is_json_lines(text: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip()]
    return len(lines) > 1 and not any(_json_fault(line, lenient=False) for line in lines)


def check_toml(_path: str, text: str) -> Fault | None:
    import tomllib

    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if _is_template(text) or _is_newer_toml(text):
            return None
        message, _, place = str(error).rpartition(" (at ")
        numbers = [int(number) for number in re.findall(r"\d+", place)]
        return Fault(message, *(numbers or [text.rstrip("\n").count("\n") + 1]))
    return None


def _is_newer_toml(text: str) -> bool:
    """TOML 1.1 lets an inline table span lines, which `tomllib` refuses."""
    import tomlkit

    try:
        tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError:
        return False
    return True


def check_yaml(_path: str, text: str) -> Fault | None:
    import yaml

    try:
        # Events only: a tag such as `!Ref` means something to the file's own reader.
        for _event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            pass
    except yaml.MarkedYAMLError as error:
        if _is_template(text):
            return None
        message, mark = error.problem or "invalid YAML", error.problem_mark
        last = text.rstrip("\n").count("\n") + 1
        return Fault(message, min(mark.line + 1, last), mark.column + 1) if mark else Fault(message)
    except yaml.YAMLError as error:
        return Fault(str(error).partition("\n")[0])
    return None
