"""JSON, TOML and YAML, each as the program that reads the file takes it, where its name tells which that is."""

from __future__ import annotations

import codecs
import json
import re

from greengate import globs
from greengate.text import decode, load_jsonc
from greengate.tools.syntax import MIB, Fault, Language, Machine, one_by_one
from greengate.values import replace

#: Their readers take nothing but standard JSON in UTF-8.
_STRICT_JSON = ("package.json", "package-lock.json", "composer.json", "manifest.json", "*.ipynb")
#: Their readers take comments and trailing commas.
_JSONC = (
    *("*.jsonc", "tsconfig*.json", "jsconfig*.json", "*.tsconfig.json", ".*rc.json", "*devcontainer*.json"),
    *("deno.json", "turbo.json", "biome.json", "pyrightconfig.json", "wrangler.json", "typedoc.json"),
    *("appsettings*.json", "launchSettings.json", "global.json", "tslint.json", "api-extractor*.json"),
    *("*cspell*.json", "renovate.json", ".markdownlint*.json", "dprint.json", "knip.json", "rush.json"),
    *("nx.json", "project.json", "angular.json", "*language-configuration.json", "*color-theme.json"),
    *("settings.json", "launch.json", "tasks.json", "extensions.json", "keybindings.json", "opencode.json"),
)
_JSONC_FOLDERS = r"(?:^|/)\.(?:vscode|devcontainer|zed)/"
_REFUSE_A_MARK = ("composer.json", "*.ipynb", "pyproject.toml")
#: Each array takes about 90 bytes of memory, and as little as two of the file.
_ARRAY_LIMIT = 4_000_000
#: tomlkit is some twenty times slower than tomllib.
_TOML_11_UP_TO = 256 * 1024

_ANSIBLE = r"(?:^|/)(?:roles/.+/(?:tasks|handlers|defaults|vars|meta)|(?:group|host)_vars|playbooks)/"
_PLAY = r"(?m)^(?:- |  )hosts: \S"
_READ_BY_LIBYAML = (".pre-commit-*.yaml", "mkdocs.y*ml", ".readthedocs.y*ml", ".rubocop*.yml")
#: Their readers refuse a repeated key, and fill in variables only after parsing.
_STRICT_YAML = r"(?:^|/)(?:\.github/workflows/[^/]+|action|(?:docker-)?compose(?:\.[\w-]+)?)\.ya?ml$"


def _misencoded(path: str, data: bytes, *, may_be_wide: bool) -> Fault | None:
    encoding = json.detect_encoding(data)
    if not encoding.startswith("utf-8") and not may_be_wide:
        return Fault(f"it is saved as {encoding[:6].upper()}; save it as UTF-8", 1)
    if data.startswith(codecs.BOM_UTF8) and globs.named(_REFUSE_A_MARK)(path):
        return Fault("its reader refuses a byte-order mark; save it as UTF-8 without one", 1)
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return Fault(
            "it holds bytes that are not UTF-8; save it as UTF-8", data.count(b"\n", 0, error.start) + 1
        )
    return None


def _last_line(text: str) -> int:
    return text.rstrip("\n").count("\n") + 1


def check_json(_machine: Machine, path: str, data: bytes) -> Fault | None:
    if len(data) > _ARRAY_LIMIT and data.count(b"[") > _ARRAY_LIMIT:
        return Fault(f"it has over {_ARRAY_LIMIT:,} arrays", kind="limit")
    text = decode(data)
    if not globs.named(_STRICT_JSON)(path) and (globs.named(_JSONC)(path) or re.search(_JSONC_FOLDERS, path)):
        # An editor's settings may be nothing but comments.
        return (
            (fault := _json_fault(text, comments=True)) and _json_fault(text + "\n0", comments=True) and fault
        )
    misencoded, fault = _misencoded(path, data, may_be_wide=False), _json_fault(text, comments=False)
    if globs.named(_STRICT_JSON)(path):
        return misencoded or fault
    # A comment shows that the file's reader may take them; a lone trailing comma is more often a slip.
    if fault and not _is_json_lines(text) and not fault.message.endswith("is not JSON"):
        if not re.search(r"//|/\*", re.sub(r'"(?:[^"\\\n]|\\.)*+"?', "", text)):
            return fault
        if also_with_comments := _json_fault(text, comments=True):
            return also_with_comments
    return (first := fault or misencoded) and replace(first, kind="dialect")


def _json_fault(text: str, *, comments: bool) -> Fault | None:
    constants: list[str] = []
    try:
        if comments:
            load_jsonc(text, object_pairs_hook=len, parse_int=len, parse_float=len)
        else:  # `len` stands in for each value, so that none is kept.
            json.loads(
                text, object_pairs_hook=len, parse_int=len, parse_float=len, parse_constant=constants.append
            )
    except json.JSONDecodeError as error:
        return Fault(error.msg, error.lineno, error.colno)
    if constants:
        found = re.search(rf"(?:^|[:,\[])\s*+{constants[0]}", text)
        return Fault(f"`{constants[0]}` is not JSON", text.count("\n", 0, found.end() if found else 0) + 1)
    return None


def _is_json_lines(text: str) -> bool:
    lines = (line[0] for line in re.finditer(r"\S.*", text))
    return "\n" in text.strip() and not any(_json_fault(line, comments=False) for line in lines)


def _check_toml(_machine: Machine, path: str, data: bytes) -> Fault | None:
    import tomllib

    if misencoded := _misencoded(path, data, may_be_wide=False):
        return misencoded
    text = decode(data)
    if re.search(r"(?m)^[ \t\[]*+(?:[\w-]++\.){1000}", text):  # It would take quadratic time.
        raise RecursionError
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if len(text) <= _TOML_11_UP_TO and _is_toml_11(text):
            return None
        message, _, place = str(error).rpartition(" (at ")
        line, column = [*map(int, re.findall(r"\d+", place)), 0, 0][:2]
        return Fault(message, line or _last_line(text), column or None)
    except ValueError:
        return Fault("it holds a number that is too long")
    return None


def _is_toml_11(text: str) -> bool:
    """TOML 1.1 lets an inline table span lines, which `tomllib` refuses."""
    import tomlkit

    try:
        tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError:
        return False
    return True


def _check_yaml(_machine: Machine, path: str, data: bytes) -> Fault | None:
    from greengate import yaml_reader

    if misencoded := _misencoded(path, data, may_be_wide=True):
        return misencoded
    text = decode(data)
    try:
        yaml_reader.check(text, libyaml_only=globs.named(_READ_BY_LIBYAML)(path) or _is_ansible(path, text))
    except yaml_reader.YamlError as error:
        fault = Fault(error.problem, error.line and min(error.line, _last_line(text)), error.column)
        is_refused = isinstance(error, yaml_reader.DuplicateKeyError) and re.search(_STRICT_YAML, path)
        if isinstance(error, yaml_reader.DisputedError) and not is_refused:
            return replace(fault, kind="dialect")
        return fault
    return None


def _is_ansible(path: str, text: str) -> bool:
    return bool(
        re.search(_ANSIBLE, path) or (re.search(_PLAY, text) and re.search(r"(?m)^- (?:name|hosts):", text))
    )


def _may_be_template(path: str, text: str) -> bool:
    """False where the reader parses the file before it fills in any tag."""
    if re.search(r"(?i)template|skeleton|\{\{|\{%", path):
        return True
    is_yaml = path.endswith((".yml", ".yaml"))
    return not (re.search(_STRICT_YAML, path) or (is_yaml and _is_ansible(path, text)))


LANGUAGES = (
    Language("json", (".json", ".jsonc"), one_by_one(check_json), 32 * MIB, is_data=True),
    Language("toml", (".toml",), one_by_one(_check_toml), 4 * MIB, is_data=True),
    Language("yaml", (".yml", ".yaml"), one_by_one(_check_yaml), 16 * MIB, _may_be_template, is_data=True),
)
