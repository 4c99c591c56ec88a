"""The two edits to a project's own files. Both keep the rest of the file as it is."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence

import tomlkit

from greengate.config.settings import CheckSettings

#: The scripts that npm runs at an install.
_INSTALL_SCRIPTS = ("prepare", "postinstall", "preinstall", "install")
_INSTALLS_HOOKS = (
    r"(?<![\w./-])(?:husky(?![\w-])|lefthook install)|\.husky/install|node_modules/(?:\.bin/)?husky"
)
_STRING = r'"(?:[^"\\]|\\.)*+"'


def with_settings(text: str, values: Mapping[str, object], checks: Sequence[CheckSettings]) -> str:
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    document.update(values)
    for check in checks:
        entry = {key: value for key, value in vars(check).items() if value is not None and key != "enabled"}
        document.setdefault("checks", tomlkit.aot()).append(entry)
    written = tomlkit.dumps(document)
    return written.replace("\n", "\r\n") if "\r\n" in text else written


def without_hook_installs(text: str) -> tuple[str, dict[str, str]]:
    """A package.json whose scripts no longer install husky's or lefthook's hooks, and the scripts as they were."""
    try:
        scripts = dict(json.loads(text.removeprefix("\ufeff"))["scripts"])
    except (ValueError, KeyError, TypeError):
        return text, {}
    changed: dict[str, str] = {}
    for name in _INSTALL_SCRIPTS:
        script = scripts.get(name)
        if isinstance(script, str) and (rest := _other_commands(script, scripts)) != script:
            edited = _with_script(text, name, script, rest)
            changed |= {name: script} if edited != text else {}
            text = edited
    return text, changed


def _other_commands(script: str, scripts: Mapping[str, object]) -> str:
    def installs(step: str) -> bool:
        called = re.fullmatch(r"(?:npm run|pnpm(?: run)?|yarn(?: run)?|bun run) ([\w:-]+)", step.strip())
        body = str(scripts.get(called[1], step)) if called else step
        return all(re.search(_INSTALLS_HOOKS, each) for each in body.split("&&"))

    if not any(map(installs, script.split("&&"))):
        return script
    if "&&" in script and re.search(r"[;()]", script):
        # Taking a piece out of a longer script could break it.
        return re.sub(r"(?:npx )?\b(?:husky(?: install)?|lefthook install)(?= *(?:$|[;&|)]))", "true", script)
    rest = [step.strip() for step in re.split(r"&&|;(?![^'\"]*['\"]$)", script) if not installs(step)]
    while rest and re.match(r"cd |chmod .*\.husky", rest[-1]):
        rest.pop()
    return " && ".join(rest)


def _with_script(text: str, name: str, old: str, new: str) -> str:
    """With an empty `new`, the key goes."""
    for match in re.finditer(rf'(,\s*)?"{name}"\s*:\s*({_STRING})(\s*,\s*)?', text):
        if json.loads(match[2]) != old:
            continue
        if new:
            return text[: match.start(2)] + json.dumps(new, ensure_ascii=False) + text[match.end(2) :]
        between = match[1] if match[1] and match[3] else ""
        return text[: match.start()] + between + text[match.end() :]
    return text
