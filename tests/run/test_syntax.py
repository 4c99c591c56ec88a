import shutil

import pytest

from greengate.model import Profile, Project
from greengate.run.syntax.files import SIZE_LIMIT, parse
from projects import GREP
from support import MemoryFiles


def faults(tmp_path, name, content, profile=None):
    parsed = parse(MemoryFiles({name: content}), [name], tmp_path, profile or Profile())
    return parsed.unchecked or [finding.line for finding in parsed.findings]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.py", "x = 1\ndef f(:\n", 2),
        ("a.js", "import a from 'a';\nlet = = 2;\n", 2),
        ("a.cjs", "const a = require('a');\nreturn;\nif (\n", 4),
        ("a.sh", "echo a\nif then\n", 2),
        ("a.json", '{\n"a": 1,}\n', 2),
        ("package.json", '{\n// no\n"a": 1}\n', 2),
        ("tsconfig.json", '{\n// fine\n"a": }\n', 3),
        ("a.toml", "a = 1\nb = \n", 2),
        ("a.yml", "a: 1\n b: [\n", 2),
        ("ci.yml", "a: ${{ b }}\n- c\n", 2),
    ],
)
def test_a_fault_is_found_at_its_line(tmp_path, name, content, line):
    assert faults(tmp_path, name, content) == [line]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", "\ufeffx = '\\d'\r\n"),
        ("a.py", "# coding: latin-1\nx = 'é'\n".encode("latin-1")),
        ("a.js", "#!/usr/bin/env node\nreturn require('a');\n"),
        ("a.js", "export const a = await b;\n"),
        ("a.js", "export const A = () => <b>c</b>;\n"),
        ("a.js", "// @flow\nconst a: number = 1;\n"),
        ("a.sh", "#!/bin/zsh\nfor a (b) c\n"),
        ("a.sh", "shopt -s extglob\nls !(a)\n"),
        ("tsconfig.json", '{"a": [1,],}'),
        ("a.json", '{\n  // why\n  "a": "//",\n}'),
        ("a.json", '{"a": 1}\n{"a": 2}\n'),
        ("a.json", '{"a": 1}'.encode("utf-16")),
        ("a.toml", "a = {\n  b = 1,\n}\n"),
        ("a.yaml", "a: !Ref b\n---\nc: !!python/name:d ''\n"),
        ("a.yaml", "{{- if .Values.a }}\nb: {{ c }}: d\n{{- end }}\n"),
    ],
)
def test_a_dialect_is_no_fault(tmp_path, name, content):
    assert faults(tmp_path, name, content) == []


def test_ruby_is_checked_where_it_is_installed(tmp_path):
    expected = [2] if shutil.which("ruby") else {"a.rb": "ruby is not installed"}
    assert faults(tmp_path, "a.rb", "a = 1\nend\n") == expected


def test_a_project_on_a_newer_python_is_not_blamed(tmp_path):
    profile = Profile((Project(".", "python", runtimes={"python": ">=3.99"}),))
    assert "3.99" in faults(tmp_path, "a.py", "let x = 1\n", profile)["a.py"]
    (tmp_path / "bin/python3.99").write_text("#!/bin/sh\necho 3 99\n")
    (tmp_path / "bin/python3.99").chmod(0o755)
    assert faults(tmp_path, "a.py", "let x = 1\n", profile) == []


def test_only_a_new_fault_blocks_and_it_stops_the_later_tiers(repo):
    repo.commit({**GREP, "old.py": "print 'a'\n"})
    repo.write({"old.py": "import os\nprint 'a'\n", "tests/fixtures/broken.json": "{"})
    assert repo.run().check("syntax")["status"] == "known"
    repo.write({"new.json": "{"})
    run = repo.run()
    assert (run.places(), run.check("own")["status"]) == ([("new.json", 1)], "skipped")


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.json", " " * (SIZE_LIMIT + 1), "over 32 MiB"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("a.py", "-" * 100_000 + "1", "nested too deeply"),
    ],
    ids=["size", "json", "toml", "python"],
)
def test_a_file_past_a_limit_is_no_pass(repo, name, content, limit):
    repo.commit(GREP)
    repo.write({name: content})
    run = repo.run("--only", "syntax")
    assert (run.code, limit in run.check("syntax")["reason"]) == (3, True)
