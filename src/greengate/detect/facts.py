"""Short phrases about a whole repository, for an agent's profile."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from greengate import globs
from greengate.detect import usage
from greengate.detect.script import Origin
from greengate.detect.sources import ci
from greengate.detect.survey import Survey
from greengate.paths import TEST_FOLDERS
from greengate.tools.registry import listed

_TEST_NAMES = listed("tests")
_GENERATED_NAMES = (*listed("generated"), "*.gen.*", "*.generated.*", "*_generated.*")
_TEST_FOLDERS = TEST_FOLDERS | {"specs", "testing"}
_MOST = 6


def of_repository(survey: Survey) -> Mapping[str, tuple[str, ...]]:
    found = {
        "ci": sorted(set(ci.files(survey).values())),
        "ci runs": _run_by_ci(survey),
        "services": _services(survey),
        "tests": _tests(survey),
        "generated": _generated(survey),
    }
    return {topic: tuple(phrases) for topic, phrases in found.items() if phrases}


def _run_by_ci(survey: Survey) -> list[str]:
    steps = (calls for script, calls in usage.entries(survey, ".") if script.origin is Origin.CI)
    return sorted({call.tool for calls in steps for call in calls if call.tool})


def _services(survey: Survey) -> list[str]:
    found: dict[str, str] = {}
    for folder in (".", "docker"):
        for path in survey.within(folder, "compose.y*ml", "docker-compose.y*ml"):
            services = survey.load(path).lenient().table("services")
            for name in services:
                image = services.table(name).text("image")
                found.setdefault(name, f"{name} ({image})" if image and "$" not in image else name)
    return [found[name] for name in sorted(found)]


def _tests(survey: Survey) -> list[str]:
    """The commonest names of test files, and where they are. No counts: each new test would alter them."""
    paths = survey.find(".", *_TEST_NAMES)
    groups = {pattern: list(filter(globs.named((pattern,)), paths)) for pattern in _TEST_NAMES}
    common = sorted((pattern for pattern in groups if groups[pattern]), key=lambda each: -len(groups[each]))
    return sorted(f"`{pattern}` {_where(groups[pattern])}" for pattern in common[:3])


def _where(paths: list[str]) -> str:
    def place(path: str) -> str:
        return next(
            (f"in {part}/" for part in path.split("/")[:-1] if part in _TEST_FOLDERS), "beside the code"
        )

    return Counter(map(place, paths)).most_common(1)[0][0]


def _generated(survey: Survey) -> list[str]:
    lines = (line.split() for line in survey.text(".gitattributes").split("\n"))
    marked = [
        words[0] for words in lines if {"linguist-generated", "linguist-generated=true"} & set(words[1:])
    ]
    paths = survey.find(".", *_GENERATED_NAMES)
    named = [pattern for pattern in _GENERATED_NAMES if any(map(globs.named((pattern,)), paths))]
    folders = {
        path[: path.index(mark) + len(mark)][1:]
        for path in (f"/{each}" for each in survey.under(".") if "generated" in each)
        for mark in ("/generated/", "/__generated__/")
        if mark in path
    }
    return [*marked[:_MOST], *named, *sorted(folders)[:_MOST]]
