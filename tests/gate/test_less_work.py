"""Checks that are given fewer files, bases that start early, and failures that are shown early or once."""

import json
import os
import pty
import subprocess

import pytest

from greengate.ecosystems.node.selection import eslint_affected
from greengate.model import Finding
from greengate.report.repeats import folded
from greengate.tools.tool import Scope
from projects import MYPY
from support import MemoryFiles

SHOP = {
    "package.json": json.dumps({"dependencies": {"react": "^19", "ui": "workspace:*"}}),
    "eslint.config.js": "export default [];\n",
    "src/cart/index.ts": "export * from './total.js';\n",
    "src/cart/total.ts": "export const total = 1;\n",
    "src/page.tsx": "import React from 'react';\nimport { total } from '@/cart';\n",
    "src/other.ts": "import fs from 'node:fs';\nimport './look.css';\n",
    "src/lazy.ts": "export const load = (name) => import(`./${name}.ts`);\n",
    "src/aliased.ts": "import { a } from 'shop';\n",
}


def affected(change):
    scope = Scope(("eslint", "."), ".", list(change), MemoryFiles(SHOP | change), MemoryFiles(SHOP))
    return eslint_affected(scope)


def test_eslint_gets_all_that_may_import_a_changed_file():
    assert affected({"src/cart/total.ts": "export const total = 2;\n"}) == (
        *("src/aliased.ts", "src/cart/index.ts", "src/cart/total.ts", "src/lazy.ts", "src/page.tsx"),
    )


@pytest.mark.parametrize(
    "change",
    [
        {"src/other.ts": "export {};\ndeclare global { var a: any }\n"},
        {"src/other.ts": "interface Window { a: any }\n"},
        {"tailwind.config.ts": "export default {};\n"},
        {"src/data.json": "{}"},
    ],
)
def test_eslint_gets_everything_where_a_change_reaches_files_without_an_import(change):
    assert affected(change) is None


@pytest.mark.parametrize(
    ("config", "is_narrowed"),
    [
        ("import rules from './src/other.ts';", False),
        ("import rules from 'ui';", False),
        ("import react from 'react';\nexport default [{ plugins: { 'import': react } }];", True),
    ],
)
def test_eslint_gets_everything_where_its_settings_may_import_the_change(config, is_narrowed):
    files = MemoryFiles(SHOP | {"eslint.config.js": config})
    assert bool(eslint_affected(Scope(("eslint", "."), ".", ["src/other.ts"], files, files))) == is_narrowed


def test_a_rule_that_reads_other_files_still_blames_an_importer(repo):
    config = """import fs from "node:fs";
    import path from "node:path";
    const create = (context) => ({ ImportDeclaration(node) {
      const text = fs.readFileSync(path.join(path.dirname(context.filename), node.source.value), "utf8");
      if (text.includes("@deprecated")) context.report({ node, message: "Deprecated." });
    }});
    export default [{ plugins: { own: { rules: { old: { create } } } }, rules: { "own/old": "error" } }];
    """
    manifest = json.dumps({"type": "module", "devDependencies": {"eslint": "*"}})
    sources = {"a.js": "export const a = 1;\n", "b.js": "import './a.js';\n", "c.js": "export const c = 1;\n"}
    repo.commit(
        {".gitignore": "node_modules\n", "package.json": manifest, "eslint.config.js": config, **sources}
    )
    repo.install_node_tools()
    repo.write({"a.js": "/** @deprecated */\nexport const a = 1;\n"})
    run = repo.run()
    assert run.places() == [("b.js", 1)]
    with open(run.check("eslint")["log"]) as log:
        assert log.readline().endswith(" a.js b.js\n")
    assert repo.run().check("eslint")["cached"]


def test_a_formatter_with_globs_gets_the_changed_files_that_they_match(repo):
    script = 'prettier --write "src/**/*.{js,ts}" "!src/made/**"'
    manifest = json.dumps({"scripts": {"format": script}, "devDependencies": {"prettier": "*"}})
    paths = ("src/a.js", "src/deep/b.ts", "src/made/c.js", "src/d.css", "e.js")
    repo.commit(
        {".gitignore": "node_modules\n", "package.json": manifest, **dict.fromkeys((*paths, "src/f.js"), "")}
    )
    repo.install_node_tools()
    repo.write(dict.fromkeys(paths, "/*a*/  \n\n\n"))
    run = repo.run()
    assert [path for path, _ in run.places()] == ["src/a.js", "src/deep/b.ts"]
    with open(run.check("prettier")["log"]) as log:
        assert log.readline().endswith(" src/a.js src/deep/b.ts\n")


def test_the_base_of_a_check_that_was_red_starts_beside_the_candidate(repo):
    meeting = repo.scratch / "meeting"
    # Once the folder exists, each run waits there for another.
    wait = f'[ -d {meeting} ] && touch {meeting}/$$ && until [ "$(ls {meeting} | wc -l)" = 2 ]; do sleep 0.05; done'
    repo.shim("mypy", f'[ "$1" = --version ] && exit\n{wait}\necho "a.py:1: error: Old.  [misc]"; exit 1')
    repo.commit({**MYPY, "a.py": "A = 1\n", "b.py": "", "greengate.toml": "timeout = 60\njobs = 2\n"})
    repo.write({"b.py": "B = 1\n"})
    assert repo.run().code == 0
    repo.commit({"b.py": "B = 2\n"})
    repo.write({"b.py": "B = 3\n"})
    meeting.mkdir()
    run = repo.run()
    assert (run.code, run.places("known"), len(os.listdir(meeting))) == (0, [("a.py", 1)], 2)


def test_a_terminal_shows_a_failure_while_a_slower_check_runs(repo):
    seen = repo.scratch / "seen"
    quick, slow = "! grep -Hn bad a.txt", f"until [ -e {seen} ]; do sleep 0.05; done"
    checks = "".join(f"[[checks]]\nid = 'c{n}'\ncommand = '{line}'\n" for n, line in enumerate((quick, slow)))
    repo.commit({"greengate.toml": f"timeout = 60\njobs = 2\n{checks}", "a.txt": "\n"})
    repo.write({"a.txt": "bad\n"})
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(
        ["greengate", "run"], cwd=repo.root, stderr=theirs, stdout=subprocess.PIPE, env=env
    ) as run:
        os.close(theirs)
        shown = b""
        while b"a.txt:1" not in shown:
            shown += os.read(ours, 4096)
        seen.touch()
        assert "✓ c1" in run.communicate()[0].decode()
    os.close(ours)


def test_one_syntax_or_compile_error_is_shown_once():
    def at(line, source, rule, message):
        return Finding(source, rule, message, "a.ts", line)

    found = [
        at(1, "tsc", "TS1005", "';' expected."),
        at(1, "eslint", "", "Parsing error: ';' expected."),
        at(1, "eslint", "no-var", "Unexpected var."),
        at(2, "mypy", "syntax", "Invalid syntax"),
        at(2, "ruff", "invalid-syntax", "Expected an expression"),
        at(3, "ruff", "invalid-syntax", "Expected an expression"),
    ]
    assert [(each.line, each.rule) for each in folded(found)] == [
        *((1, "TS1005; also eslint"), (1, "no-var"), (2, "syntax; also ruff"), (3, "invalid-syntax")),
    ]
