"""Running pytest with our plugin: what it is asked, and what its answer adds to the record."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Mapping
from typing import Any

from greengate import globs
from greengate.ecosystems.python.record import EVERY_TEST, Reach, Record, union
from greengate.ecosystems.python.statements import Statement, changed_statements
from greengate.store import cache
from greengate.tools.instrumenting import Coverage, Instrumented, Observed, Wanted

_PLUGIN = "greengate_pytest"
_NOTHING = Record((), {}, {}, frozenset(), 0, 0, 0)
#: What the plugin wrote in one process. Under xdist there are several.
_Result = dict[str, Any]


def pytest(wanted: Wanted) -> Instrumented | None:
    statements = {
        path: found
        for path, lines in wanted.lines.items()
        if path.endswith(".py") and (found := changed_statements(wanted.files.read(path) or b"", lines))
    }
    if not (statements or wanted.records or wanted.shard):
        return None
    record, left_out, uncollected = _NOTHING, 0, []
    if earlier := wanted.record and cache.unpacked(wanted.record, Record):
        reach = Reach(earlier, wanted.files)
        for change in wanted.changes:
            reach.add(change)
        if reach.tests >= 0:
            record, left_out = earlier, earlier.tests & ~reach.tests
            if left_out == record.tests and not reach.edits_code:
                return Instrumented(None, lambda: Observed(left_out=left_out.bit_count()))
            if not reach.must_collect:
                uncollected = [
                    path for path, tests in record.files.items() if path and not tests & reach.tests
                ]
    request = {
        "root": "/".join([".", *[".."] * (len(globs.ancestors(wanted.dir)) - 1)]),
        "record": wanted.records,
        "known": record.ids,
        "left_out": hex(left_out),
        "uncollected": uncollected,
        "lines": {path: [each.line for each in found] for path, found in statements.items()},
        "shard": wanted.shard,
    }
    (wanted.folder / "request.json").write_text(json.dumps(request), encoding="ascii")
    # The project's interpreter gets a folder that holds nothing else of ours.
    plugin = os.path.join(os.path.dirname(__file__), "plugin")
    shutil.copytree(plugin, wanted.folder / _PLUGIN, ignore=shutil.ignore_patterns("__pycache__"))
    path = os.pathsep.join(filter(None, (wanted.variables.get("PYTHONPATH"), str(wanted.folder))))
    return Instrumented(
        (*wanted.flags, "-p", _PLUGIN),
        lambda: _observed(wanted, record, uncollected, statements),
        {"PYTHONPATH": path},
    )


def _observed(
    wanted: Wanted, old: Record, uncollected: list[str], statements: Mapping[str, list[Statement]]
) -> Observed | None:
    try:
        results = [json.loads(file.read_bytes()) for file in sorted(wanted.folder.glob("result-*.json"))]
    except ValueError:
        return None
    collector = next((each for each in results if each["has_collected"]), None)
    if collector is None:
        return Observed() if old is _NOTHING and not wanted.shard else None
    if wanted.shard:
        own, every = (
            [f"{name} {count}" for name, count in collector[key].items()] for key in ("kept", "collected")
        )
        left_out = sum(collector["collected"].values()) - sum(collector["kept"].values())
        return Observed(left_out=left_out, shard_tests=own, all_tests=every)
    record, selected = _merged(old, collector, results, uncollected), _tests(results, "selected")
    left = record.tests & ~selected
    # A test may skip itself because another did not run. And only all of them reach a coverage floor.
    was_passing = old.tests & ~old.skipped
    has_floor = any(each["has_floor"] for each in results)
    if left and (_tests(results, "skipped") & was_passing or has_floor):
        return None
    is_complete = not selected & ~_tests(results, "finished")
    return Observed(
        coverage=_coverage(statements, results, old, left) if is_complete and statements else None,
        record=cache.packed(record) if all(each["is_recorded"] for each in results) else None,
        written=frozenset(path for each in results for path in each["written"]),
        left_out=left.bit_count(),
        fails_as_recorded=not _tests(results, "failed") & ~old.failed,
    )


def _tests(results: list[_Result], key: str) -> int:
    return union(int(each[key], 16) for each in results)


def _merged(old: Record, collector: _Result, results: list[_Result], uncollected: list[str]) -> Record:
    """A partial run only adds to what is known: with other tests before it, a test may use more."""
    uses = {path: dict(names) for path, names in old.uses.items()}
    for result in results:
        for path, name, tests in result["uses"]:
            names = uses.setdefault(path, {})
            names[name] = names.get(name, 0) | int(tests, 16)
    selected, failed, skipped = (_tests(results, key) for key in ("selected", "failed", "skipped"))
    unfinished = selected & ~_tests(results, "finished")
    unfollowed = EVERY_TEST if collector["has_floor"] else uses.get("", {}).get("<always>", 0)
    files = {path: int(tests, 16) for path, tests in collector["files"].items()}
    return Record(
        ids=(*old.ids, *collector["new"]),
        files={path: old.files[path] for path in uncollected} | files,
        uses=uses,
        openers=old.openers | {tuple(opener) for each in results for opener in each["openers"]},
        always=unfollowed | failed | skipped | unfinished | files.get("", 0),
        failed=failed,
        skipped=skipped,
        has_qualified_names=collector["has_qualified_names"],
    )


def _coverage(
    statements: Mapping[str, list[Statement]], results: list[_Result], old: Record, left_out: int
) -> Coverage:
    """A file is left out where a line that was not seen may have run in a child process."""
    found = {}
    for path, own in statements.items():
        seen = [each["lines"][path] for each in results]
        if None in seen:
            continue
        ran = {line for lines in seen for line in lines}
        # An edit of its layout or its comments reaches none of a function's tests.
        known = [each for each in own if each.line in ran or not old.tests_of(path, each.function) & left_out]
        if all(each.line in ran for each in known) or not any(each["started_a_program"] for each in results):
            lines: dict[int, bool] = {}
            for each in known:
                lines |= {line: lines.get(line, False) or each.line in ran for line in each.changed}
            found[path] = lines
    return found
