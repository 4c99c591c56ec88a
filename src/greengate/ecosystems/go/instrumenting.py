"""`go test` with a coverage profile of the changed packages, or on one shard's tests."""

from __future__ import annotations

import re

from greengate import globs, system
from greengate.ecosystems.go import packages
from greengate.model import Files
from greengate.text import decode
from greengate.tools.instrumenting import Coverage, Instrumented, Observed, Wanted, unsplit

_BLOCK = r"(?m)^(.+)/([^/]+\.go):(\d+)\.\d+,(\d+)\.\d+ [1-9]\d* (\d+)$"


def go_test(wanted: Wanted) -> Instrumented | None:
    if wanted.shard:
        return _of_shard(wanted, *wanted.shard)
    modules = packages.modules(wanted.files)
    changed = [
        path for path in wanted.lines if path.endswith(".go") and _module_of(path, modules) == wanted.dir
    ]
    if not changed:
        return None
    profile = wanted.folder / "cover.out"
    folders = sorted({f"./{globs.relative(globs.parent(path), wanted.dir)}" for path in changed})
    has_own = any(word.lstrip("-").startswith("coverpkg") for word in wanted.argv)
    flags = (f"-coverprofile={profile}", *([] if has_own else [f"-coverpkg={','.join(folders)}"]))

    def read() -> Observed:
        found = _coverage(decode(profile.read_bytes()) if profile.exists() else "", modules, changed)
        # What runs in a program that a test starts is not in the profile.
        if any(b'"os/exec"' in text for text in _tests(wanted.files, wanted.dir)):
            found = {
                path: lines
                for path, lines in found.items()
                if all(lines.get(line, True) for line in wanted.lines[path])
            }
        return Observed(coverage=found)

    return Instrumented((*wanted.flags, *flags), read)


def _module_of(path: str, modules: dict[str, str]) -> str | None:
    return next((folder for folder in globs.ancestors(globs.parent(path)) if folder in modules), None)


def _tests(files: Files, folder: str) -> list[bytes]:
    paths = (path for path in files.paths if path.endswith("_test.go") and globs.is_under(path, folder))
    return [files.read(path) or b"" for path in paths]


def _coverage(profile: str, modules: dict[str, str], changed: list[str]) -> Coverage:
    """Each test binary lists every block, so a line ran if any block that holds it did."""
    found: dict[str, dict[int, bool]] = {}
    for package, name, first, last, count in set(re.findall(_BLOCK, profile)):
        if (path := globs.join(packages.folder_of(package, modules) or "-", name)) in changed:
            lines = found.setdefault(path, {})
            for line in range(int(first), int(last) + 1):
                lines[line] = lines.get(line, False) or count != "0"
    return found


def _of_shard(wanted: Wanted, number: int, count: int) -> Instrumented | None:
    """The last shard runs all but the others' tests, so one that is not found here still runs once."""
    source = b"\n".join(_tests(wanted.files, wanted.dir))
    names = sorted({name.decode() for name in re.findall(rb"(?m)^func ((?:Test|Example|Fuzz)\w*)\(", source)})
    shards = {
        name: count - at % count for at, name in enumerate(each for each in names if each != "TestMain")
    }
    has_filter = any(re.match(r"--?(?:test\.)?(?:run|skip|bench|args)\b", word) for word in wanted.argv)
    others = [name for name, shard in shards.items() if shard != count]
    if has_filter or not others or len("|".join(others)) > system.COMMAND_LINE_LIMIT // 2:
        return unsplit(wanted)
    chosen = others if number == count else [name for name in others if shards[name] == number]
    flag = f"{'-skip' if number == count else '-run'}=^({'|'.join(chosen)})$"
    return Instrumented((*wanted.flags, flag) if chosen else None, lambda: Observed(left_out=None))
