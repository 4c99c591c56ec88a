"""For the user: which instructions apply and why, what is wrong with them, and what the agent holds."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from greengate import globs
from greengate.agent.harness import Harness
from greengate.agent.instructions import kinds, patterns, wording
from greengate.agent.instructions.catalogue import Catalogue
from greengate.agent.instructions.instruction import Instruction
from greengate.agent.instructions.kinds import When
from greengate.agent.instructions.ledger import HITS_TO_STAY, Ledger
from greengate.agent.instructions.options import Options
from greengate.repo import snapshot
from greengate.repo.repository import Repository
from greengate.text import plural, printable


def applying(repository: Repository, options: Options, given: Path) -> str:
    path = repository.relative(given)
    found = Catalogue(repository.root, options).above([path])
    covering = [each for each in found if each.why_it_covers(path)]
    lines = [
        f"  {each.name}: {each.why_it_covers(path)}{remark}"
        for each, remark in _remarked(covering, options)
        if each.is_usable
    ]
    unused = [f"  {each.name}: {each.skipped or each.error}" for each in covering if not each.is_usable]
    heading = f"Instructions for {path}:" if lines else f"No instruction applies to {path}."
    return printable("\n".join([heading, *lines, *(["Not used:", *unused] if unused else [])]))


def listing(repository: Repository, options: Options) -> str:
    found, _ = _survey(repository, options)
    return printable("\n".join(_lines(found, options)) or "There are no instruction files.")


def doctor(repository: Repository, options: Options, problems: Sequence[str], title: str) -> tuple[str, bool]:
    """The report, and whether it holds no error. `problems` are those of the settings."""
    found, paths = _survey(repository, options)
    errors = [*(f"{each.name}: {each.error}" for each in found if each.error and not each.skipped), *problems]
    warnings = [
        f"{each.name}: {warning}"
        for each in found
        for warning in (*each.scope.warnings, *_idle_globs(each, paths))
    ]
    counts = (plural(sum(each.is_usable for each in found), "instruction"), plural(len(errors), "error"))
    lines = [
        f"{title} doctor: {'ERRORS' if errors else 'OK'} ({', '.join(counts)}, {plural(len(warnings), 'warning')})",
        *(f"  {line}" for line in _lines(found, options)),
        *(f"warning: {warning}" for warning in warnings),
        *(f"error: {error}" for error in errors),
    ]
    return printable("\n".join(lines)), not errors


def status(ledger: Ledger, options: Options, harness: Harness) -> str:
    agent, staying = options.agent, ledger.survivors()
    way = "system messages" if options.sends_system_messages(harness) else "tool results"
    lines = [
        f"Mode: {agent.instruction_mode} ({way}). A compaction keeps those with {HITS_TO_STAY} hits or more, within "
        f"{plural(agent.carry_bytes, 'byte') if agent.carry_bytes else 'any size'} and "
        f"{plural(agent.carry_files, 'file') if agent.carry_files else 'any number of files'}."
    ]
    for real, each in ledger.given.items():
        passing = "would stay" if real in staying else "would load again"
        fate = "in the system prompt" if each.standing else passing
        lines.append(f"  {each.name}: {plural(each.hits, 'hit')}, {plural(each.size, 'byte')}, {fate}")
    return printable("\n".join(lines if ledger.given else [*lines, "No instruction is loaded yet."]))


def _survey(repository: Repository, options: Options) -> tuple[list[Instruction], list[str]]:
    """Every instruction in the work tree, and every path."""
    paths = list(repository.tree(snapshot.take(repository).tree).paths)
    nested = [
        kind.place for kind in (*kinds.FOLDER_FILES, *kinds.RULE_FOLDERS, *kinds.OTHER_TOOLS) if kind.nested
    ]
    names = {place.partition("/")[0] for place in nested}
    folders = {each for parent in set(map(globs.parent, paths)) for each in globs.ancestors(parent)}
    holding = [
        each for each in folders if any(os.path.lexists(f"{repository.root}/{each}/{n}") for n in names)
    ]
    return Catalogue(repository.root, options).above(holding), paths


def _lines(found: Sequence[Instruction], options: Options) -> list[str]:
    def told(each: Instruction) -> str:
        if not each.is_usable:
            return f"not used: {each.skipped or each.error}"
        return wording.reach(each) if each.scope.when in (When.ALWAYS, When.MATCHING) else each.scope.when

    return [f"{each.name}: {told(each)}{remark}" for each, remark in _remarked(found, options)]


def _remarked(found: Sequence[Instruction], options: Options) -> list[tuple[Instruction, str]]:
    first: dict[str, Instruction] = {}

    def remark(each: Instruction) -> str:
        if not each.is_usable:
            return ""
        if (twin := first.setdefault(each.digest, each)) is not each:
            return f" (the same text as {twin.name}; given once)"
        is_large = each.kind.foreign and len(each.body) > options.agent.max_instruction_chars
        return f" ({len(each.body):,} characters; named to the agent, not inlined)" if is_large else ""

    return [(each, remark(each)) for each in found]


def _idle_globs(each: Instruction, paths: Sequence[str]) -> list[str]:
    if each.is_the_users:  # It is written for other projects too.
        return []
    inner = paths
    if each.folder != ".":
        own = [path for path in paths if globs.is_under(path, each.folder)]
        inner = [*(path[len(each.folder) + 1 :] for path in own), *(own if each.kind.foreign else ())]
    return [
        f"`{glob}` matches no file" + ("" if "/" in glob else f"; `**/{glob}` would match at any depth")
        for glob in each.scope.globs
        if not patterns.is_negated(glob) and not patterns.selects_any(glob, inner)
    ]
