"""Settings of type checkers, linters and test runners that a change made more lenient."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from greengate.globs import named
from greengate.model import Finding, Kind
from greengate.paths import DEPENDENCY_FOLDERS
from greengate.review.configuration import Setting, plain, settings_in
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.hiding import LINT, TESTS, TYPES, WARNINGS, effect
from greengate.tools.registry import listed
from greengate.values import frozen

#: Files that configure one checker.
_FILES = {
    TYPES: listed("typecheck settings"),
    LINT: listed("lint settings"),
    TYPES | LINT: listed("typecheck and lint settings"),
    TESTS: (*listed("test settings"), "*codecov.y*ml"),
}
#: In files that configure several, the keys that open each one's section.
_SECTIONS = {TYPES: "typecheck", LINT: "lint", WARNINGS: "warning", TESTS: "test"}
_STRICT = (
    r"strict.*|alwaysstrict|checkjs|no(?:implicit|unused|unchecked|fallthrough|emitonerror).*|report[a-z]+"
    r"|exactoptionalpropertytypes|useunknownincatchvariables|disallow.*|warn.*|checkuntypeddefs|xfailstrict"
)
_LENIENT = (
    r"ignore(?:errors|missingimports)|allow(?:untyped|any|incomplete|unreachable|unused).*|nocheck|exitzero"
    r"|suppress.*errors|passwithnotests|dangerouslyignoreunhandlederrors|informational"
)
_EXCUSES = (
    r"(?:extend)?(?:ignore|exclude|perfileignores)|disabled?(?:rules|errorcode)?|ignore(?:s|patterns|errors)"
    r"|excludepaths|testpathignorepatterns"
)
_PER_FILE = ("perfileignores", "extendperfileignores")
_DEMANDS = r"(?:extend)?select|enable(?:errorcode)?|optinrules"
_PRESETS = r"extends?|strict|default|enableall|typecheckingmode"
_FLOORS = r"failunder|lines|branches|functions|statements|target|level"
_CEILINGS = r"max(?:warnings|complexity)?"
#: As INI and YAML files may spell them.
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_LEVELS = {
    **dict.fromkeys(("off", "0", "none", "allow", "ignore", "false", "no"), 0),
    **dict.fromkeys(("warn", "warning", "1", "info", "information", "basic"), 1),
    **dict.fromkeys(("error", "2", "deny", "forbid", "true", "yes", "standard"), 2),
    "strict": 3,
}
#: Leaving out what is built or installed excuses none of the project's code.
_BUILT = ("dist", "build", "out", "coverage", "target", "git", "next", "cache", "tmp")
_NOT_CODE = rf"\W*(?:{'|'.join(each.lstrip('.') for each in (*_BUILT, *DEPENDENCY_FOLDERS, 'vendor'))})\W*"


@frozen
class _Section:
    """One kind of checker's settings in one file."""

    file: FileDiff
    kinds: frozenset[Kind]
    old: list[Setting]
    new: list[Setting]

    @cached_property
    def gained(self) -> list[Setting]:
        return list(Counter(self.new) - Counter(self.old))

    @cached_property
    def lost(self) -> list[Setting]:
        return list(Counter(self.old) - Counter(self.new))

    @cached_property
    def before(self) -> dict[tuple[str, ...], list[str]]:
        """The values that were lost, under their keys."""
        return _by_keys(self.lost)

    @cached_property
    def now(self) -> dict[tuple[str, ...], list[str]]:
        return _by_keys(self.new)

    @cached_property
    def renamed_under(self) -> set[str]:
        """The keys that lost a value which is now nowhere."""
        kept = {each.value for each in self.new}
        return {each.key for each in self.lost if each.value not in kept}

    @cached_property
    def excused_under_old_paths(self) -> set[str]:
        """The rules that were ignored for a path which is no longer named."""
        return {each.value for each in self.lost if each.is_under(*_PER_FILE) and each.keys not in self.now}

    @cached_property
    def included(self) -> set[str]:
        return {each.value for each in self.new if each.key == "include"}

    @cached_property
    def demanded(self) -> tuple[str, ...]:
        """Beginnings of the names of the rules that are on."""
        rules = (each.value for each in self.new if re.fullmatch(_DEMANDS, each.key))
        return tuple({"" if rule == "ALL" else rule for rule in rules})

    @cached_property
    def gained_a_preset(self) -> bool:
        return any(re.fullmatch(_PRESETS, each.key) for each in self.gained)

    @cached_property
    def inherits(self) -> bool:
        return any(each.key == "extends" or (each.key, each.value) == ("strict", "true") for each in self.new)

    @cached_property
    def is_adoption(self) -> bool:
        """A checker's first configuration, which demands more than it excuses."""
        return not self.old and any(map(_demands, self.new))


def _demands(setting: Setting) -> bool:
    # In Cargo's table, a warning is a demand too: CI turns it into an error.
    level = _LEVELS.get(setting.value, 0) + setting.is_under("lints")
    return level > 1 or re.fullmatch(f"{_DEMANDS}|extends|plugins", setting.key) is not None


def _by_keys(settings: list[Setting]) -> dict[tuple[str, ...], list[str]]:
    values: dict[tuple[str, ...], list[str]] = {}
    for each in settings:
        values.setdefault(each.keys, []).append(each.value.lower())
    return values


def loosened_settings(diff: Diff) -> Iterator[Finding]:
    sections = [section for file in diff.written for section in _sections(file)]
    # A setting that left one place and came to another has only moved.
    lost = {(each.key, each.value) for section in sections for each in section.lost}
    gained = {(each.key, each.value) for section in sections for each in section.gained}
    for section in sections:
        if not section.file.edit.new:
            continue
        changes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for setting in section.gained:
            if (setting.key, setting.value) not in lost and (how := _loosened_by(setting, section)):
                changes[_name(setting), how].append(setting.value)
        for setting in section.lost:
            if (setting.key, setting.value) not in gained and (how := _loosened_without(setting, section)):
                changes[_name(setting), how].append(setting.value)
        for (name, how), values in changes.items():
            shown = ", ".join(f"`{value}`" for value in list(dict.fromkeys(values))[:5])
            message = f"`{name}` {how.replace('{}', shown)}, which {effect(section.kinds)}."
            line = section.file.line_with(
                *([values[0], name] if how.startswith("now") else [name, values[0]])
            )
            yield finding("loosened-check", message, section.file.path, line, hides=section.kinds)


def _sections(file: FileDiff) -> Iterator[_Section]:
    whole = next((kinds for kinds, names in _FILES.items() if named(names)(file.path)), None)
    shared = named(listed("shared settings"))(file.path)
    if not file.hunks or not (whole or shared):
        return
    old, new = settings_in(file.old), settings_in(file.new)
    if old is None or new is None:
        return
    if whole:
        yield _Section(file, whole, old, new)
    for kinds, key in _SECTIONS.items() if shared else ():
        opener = "|".join(listed(f"{key} sections"))
        yield _Section(file, kinds, _inside(old, opener), _inside(new, opener))


def _inside(settings: list[Setting], opener: str) -> list[Setting]:
    return [
        each
        for each in settings
        if len(keys := [key for key in each.keys if key not in ("tool", "workspace")]) > 1
        and re.fullmatch(opener, keys[0])
    ]


def _name(setting: Setting) -> str:
    """`Enabled: false` and `level = "allow"` are named by their rule."""
    keys = setting.keys or ("",)
    return keys[-2] if len(keys) > 1 and setting.key in ("enabled", "active", "level") else keys[-1]


def _loosened_by(setting: Setting, section: _Section) -> str | None:
    """How a value that is new loosens the checker, with `{}` for the value."""
    key, value = setting.key, setting.value.lower()
    before = section.before.get(setting.keys, [])[:10]
    # In `["error", 0]`, only the first is a level.
    is_option = value.isdigit() and value != section.now[setting.keys][0]
    if _is_level(setting, section) and value in _LEVELS and not is_option:
        was = max((_LEVELS.get(old, 0) for old in before), default=0 if section.is_adoption else 1)
        return "was lowered to {}" if _LEVELS[value] < was else None
    if re.fullmatch(_STRICT, key) and value in _NO and section.kinds != LINT:
        return "was turned off" if key == "strict" or not section.is_adoption else None
    if re.fullmatch(_LENIENT, key) and value in _YES and not setting.is_under("report"):
        return None if section.is_adoption else "was turned on"
    if re.fullmatch(f"{_FLOORS}|{_CEILINGS}", key) and (now := _number(value)) is not None:
        direction = 1 if re.fullmatch(_FLOORS, key) else -1
        earlier = [number for old in before if (number := _number(old)) is not None]
        return f"went from {before[0]} to {{}}" if earlier and direction * (earlier[0] - now) > 0 else None
    return "now ignores {}" if _is_an_excuse(setting, section) else None


def _is_an_excuse(setting: Setting, section: _Section) -> bool:
    """Whether it takes a rule, or some of the project's code, out of the checker's sight."""
    excuses = re.fullmatch(_EXCUSES, setting.key) or setting.is_under(*_PER_FILE)
    if not excuses or section.is_adoption or setting.is_under("coverage", "report", "rules"):
        return False
    if setting.is_under(*_PER_FILE) and setting.value in section.excused_under_old_paths:
        return False
    if not re.search(r"[/.]", setting.value) and setting.key not in ("exclude", "ignores"):
        return setting.value.lower() not in _NO and not re.fullmatch(_NOT_CODE, setting.value)
    # A path may have been renamed, or given to another of the file's projects.
    is_elsewhere = setting.key in section.renamed_under or setting.value in section.included
    return bool(section.file.edit.old) and not (is_elsewhere or re.fullmatch(_NOT_CODE, setting.value))


def _loosened_without(setting: Setting, section: _Section) -> str | None:
    """How the loss of a value loosens the checker. Not where it may now come from a preset."""
    if (not section.new and section.kinds == LINT) or section.gained_a_preset:
        return None
    if re.fullmatch(_DEMANDS, setting.key):
        is_idle = setting.value in listed("retired linters") or setting.value.startswith(section.demanded)
        return None if is_idle else "no longer has {}"
    if setting.keys in section.now:
        return None
    strictness = re.fullmatch(_STRICT, setting.key) and setting.value.lower() in _YES
    if (strictness and section.kinds == TYPES and not section.inherits) or setting.key == "failunder":
        return "was removed"
    return None


def _is_level(setting: Setting, section: _Section) -> bool:
    """Whether it is a rule's severity, and not one of a rule's options."""
    parents = [plain(key) for key in setting.keys[:-1]]
    if setting.key in ("enabled", "active"):
        return section.kinds == LINT and "organizeimports" not in parents and "vcs" not in parents
    if section.kinds == TYPES and (setting.key.startswith("report") or setting.key == "typecheckingmode"):
        return True
    if "linter" in parents and "rules" in parents:
        return "options" not in parents
    return parents[-1:] in (["rules"], ["errors"]) or ("lints" in parents and setting.key != "priority")


def _number(value: str) -> float | None:
    return float(value.rstrip("%")) if re.fullmatch(r"\d+(?:\.\d+)?%?", value) else None
