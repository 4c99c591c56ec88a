"""A pytest plugin. It is copied beside its `request.json` and loaded with `-p`, in the project's interpreter.

It may use only the standard library and pytest, and must load on Python 3.7. It leaves out the tests that the
request names, and writes what it saw to `result-PID.json`. A set of tests is a number, with a bit for each.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import json
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pytest

from .lines import LineProbes
from .recorder import ALWAYS, HAS_QUALIFIED_NAMES, Key, Recorder

_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_EVERY_TEST = -1
_NO_TESTS_RAN = 5


class Plugin:
    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.recorder = Recorder(os.path.realpath(request["root"]))
        self.probes = LineProbes(self.recorder, request["lines"])
        self.numbers = {name: number for number, name in enumerate(request["known"])}
        self.uncollected = frozenset(request["uncollected"])
        #: The tests that used each function or file, that each file holds, and that used each shared fixture.
        self.uses: dict[Key, int] = {}
        self.files: dict[str, int] = {}
        self.fixture_users: dict[str, int] = {}
        #: What was used while each file was collected, and by each shared fixture.
        self.by_file: dict[str, set[Key]] = {}
        self.by_fixture: dict[str, set[Key]] = {}
        self.outcomes = dict.fromkeys(("selected", "finished", "failed", "skipped"), 0)
        self.collected: Counter[str] = Counter()
        self.kept: Counter[str] = Counter()
        self.has_collected = False
        self.recorder.start(functions=request["record"])

    def _bit(self, test_id: str) -> int:
        return 1 << self.numbers[test_id] if test_id in self.numbers else 0

    def _path(self, node: Any) -> str:
        return self.recorder.own(str(getattr(node, "path", None) or node.fspath))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        # Tests see the variables that they would see without us. xdist's controller may yet start a worker.
        if not session.config.pluginmanager.has_plugin("dsession"):
            rest = [each for each in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if each != _FOLDER]
            os.environ.update({"PYTHONPATH": os.pathsep.join(rest)} if rest else {})

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        if not isinstance(collector, (pytest.File, pytest.Class)) or isinstance(collector, pytest.Package):
            yield
            return
        path = self._path(collector)
        if path in self.uncollected:
            vars(collector)["collect"] = list  # Its file is then not even imported.
        used = self.by_file.setdefault(path, set())
        self.recorder.collecting = path
        self.recorder.enter(used)
        yield
        self.recorder.leave(used)
        self.recorder.collecting = ""

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, config: Any, items: list[Any]) -> Iterator[None]:
        yield  # The project's own filters come first.
        for name in sorted({item.nodeid for item in items} - self.numbers.keys()):
            self.numbers[name] = len(self.numbers)
        for item in items:
            path = self._path(item)
            self.files[path] = self.files.get(path, 0) | self._bit(item.nodeid)
        if self.request["shard"]:
            kept = _of_shard(items, config, *self.request["shard"])
        else:
            left_out = int(self.request["left_out"], 16)
            kept = [item for item in items if not self._bit(item.nodeid) & left_out]
        self.collected, self.kept = Counter(map(_function_of, items)), Counter(map(_function_of, kept))
        self.has_collected = True
        for item in kept:
            self.outcomes["selected"] |= self._bit(item.nodeid)
        if len(kept) < len(items):
            chosen = set(kept)
            config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
            items[:] = kept

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        used: set[Key] = set() if isinstance(item, pytest.Function) else {ALWAYS}
        threads, processes = set(threading.enumerate()), _processes()[0]
        self.recorder.enter(used, is_test=True)
        yield
        self.recorder.leave(used)
        started, running = _processes()
        if running or (started != processes and started != "count(1)"):
            self.recorder.note_program(used)
        if not threads.issuperset(threading.enumerate()):
            used.add(ALWAYS)
        bit, uses = self._bit(item.nodeid), self.uses
        for key in used:
            uses[key] = uses.get(key, 0) | bit
        self.outcomes["finished"] |= bit

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: Any) -> None:
        # The request also knows the fixtures that the test asked for as it ran.
        for name in getattr(getattr(item, "_request", None) or item, "fixturenames", ()):
            if name in self.by_fixture:
                self.fixture_users[name] = self.fixture_users.get(name, 0) | self._bit(item.nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.outcome != "passed":
            self.outcomes["skipped" if report.skipped else "failed"] |= self._bit(report.nodeid)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        if fixturedef.scope == "function":
            yield
            return
        used, recorder = self.by_fixture.setdefault(fixturedef.argname, set()), self.recorder
        # Finalizers run last first, so these two enclose the fixture's own teardown.
        fixturedef.addfinalizer(lambda: recorder.leave(used))
        recorder.enter(used, is_test=True)
        yield
        recorder.leave(used)
        fixturedef.addfinalizer(lambda: recorder.enter(used, is_test=True))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: Any) -> None:
        self.recorder.stop()
        if {
            "typeguard",
            "beartype",
            "jaxtyping",
        } & sys.modules.keys():  # Their import hooks enforce annotations.
            self.recorder.shared.add(("", "<checks types>"))
        is_partial = self.uncollected or self.request["shard"] or int(self.request["left_out"], 16)
        if session.exitstatus == _NO_TESTS_RAN and is_partial:
            session.exitstatus = 0
        result = {
            "has_collected": self.has_collected,
            "has_floor": _has_coverage_floor(session.config),
            "has_qualified_names": HAS_QUALIFIED_NAMES,
            "is_recorded": self.recorder.is_recording,
            "started_a_program": self.recorder.started_a_program,
            "new": list(self.numbers)[len(self.request["known"]) :],
            "files": {path: hex(tests) for path, tests in self.files.items()},
            "uses": [(*key, hex(tests)) for key, tests in self._all_uses().items()],
            "openers": sorted(self.recorder.openers),
            "written": sorted(self.recorder.written),
            "lines": self.probes.result(),
            "collected": self.collected,
            "kept": self.kept,
            **{name: hex(tests) for name, tests in self.outcomes.items()},
        }
        with open(os.path.join(_FOLDER, f"result-{os.getpid()}.json"), "w", encoding="ascii") as file:
            file.write(json.dumps(result))

    def _all_uses(self) -> dict[Key, int]:
        shared = [
            (self.recorder.shared, _EVERY_TEST),
            *((used, self.files.get(path) or _EVERY_TEST) for path, used in self.by_file.items()),
            *((used, self.fixture_users.get(name) or _EVERY_TEST) for name, used in self.by_fixture.items()),
        ]
        for used, tests in shared:
            for key in used:
                self.uses[key] = self.uses.get(key, 0) | tests
        found: dict[Key, int] = {}
        for (file, name), tests in self.uses.items():
            key = (file and self.recorder.own(file), name)
            found[key] = found.get(key, 0) | tests
        return found


def _function_of(item: Any) -> str:
    """A test's id without its parameters, which may differ from one machine to the next."""
    file, _, name = str(item.nodeid).partition("::")
    return f"{file}::{name.partition('[')[0]}"


def _of_shard(items: list[Any], config: Any, number: int, count: int) -> list[Any]:
    """Whole files if there are enough, since a test may need its neighbours. The largest are dealt first."""
    if _has_coverage_floor(config):  # Only all the tests together reach it.
        if number != count:
            config.pluginmanager.get_plugin("_cov").options.cov_fail_under = 0
        return items if number == count else []
    groups = [str(item.nodeid).partition("::")[0] for item in items]
    groups = groups if len(set(groups)) >= count else list(map(_function_of, items))
    loads, own = [0] * count, set()
    for group, size in sorted(Counter(groups).items(), key=lambda pair: (-pair[1], pair[0])):
        lightest = min(reversed(range(count)), key=loads.__getitem__)
        loads[lightest] += size
        if lightest + 1 == number:
            own.add(group)
    return [item for at, item in enumerate(items) if groups[at] in own]


def _has_coverage_floor(config: Any) -> bool:
    options = getattr(config.pluginmanager.get_plugin("_cov"), "options", None)
    return bool(getattr(options, "cov_fail_under", None)) and not getattr(options, "no_cov", False)


def _processes() -> tuple[str, bool]:
    """`multiprocessing`'s count of its processes, and whether any is alive. Its spawning raises no audit event."""
    module = sys.modules.get("multiprocessing.process")
    return repr(getattr(module, "_process_counter", None)), bool(getattr(module, "_children", None))


def pytest_addoption(pluginmanager: Any) -> None:
    """The first hook, which is called before any `conftest.py` or installed plugin is imported."""
    with open(os.path.join(_FOLDER, "request.json"), encoding="ascii") as file:
        pluginmanager.register(Plugin(json.load(file)), "greengate")
