import os
import shutil

import pytest

from greengate.model import Profile, Project
from greengate.run.syntax.files import parse
from greengate.tools.syntax import MIB, Machine
from projects import GREP
from support import MemoryFiles


def faults(tmp_path, name, content, profile=None):
    """The lines of a new file's faults, or why it could not be checked."""
    machine = Machine(tmp_path, profile or Profile(), os.environ)
    found = parse(MemoryFiles({name: content}), [name], machine).get(name, [])
    if found and found[0].kind == "unchecked":
        return {name: found[0].message}
    return [fault.line for fault in found if fault.kind != "dialect"]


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
        ("a.py", "x = 1\nreturn x\n", 2),
        ("a.py", 'x = f"{{a}}"\ndef f(:\n', 2),
        ("a.mjs", "const a = 1;\nreturn a;\n", 2),
        ("a.js", 'const a = "<b>c</b>";\nlet = = 2;\n', 2),
        ("a.sh", "echo '{% a %}'\nif then\n", 2),
        ("a.sh", "if true; then\r\n  echo a\r\nfi\r\n", 3),
        ("a.json", '{"a": "Hi {{name}}"\n"b": 1}\n', 2),
        ("a.json", '{"a": "http://b", "c": " // ",\n}\n', 2),
        ("a.json", '{"a":\n{{"b": 1}}}\n', 2),
        ("package.json", '{\n"a": NaN}\n', 2),
        ("package.json", "{}".encode("utf-16"), 1),
        ("pyproject.toml", "\ufeffa = 1\n", 1),
        ("a.toml", 'a = "{{ b }}"\nc = "é"\n'.encode("cp1252"), 2),
        ("a.yml", "a: 1\nb: *gone\n", 2),
        ("a.yml", "a: &b 1\n---\nc: *b\n", 3),
        ("a.yml", "a: &b.c 1\nd: !!python/name:e ''\n\nf: [\n", 4),
        ("mkdocs.yml", "a: &b.c 1\n", 1),
        (".github/workflows/a.yml", "on: push\njobs: {}\n'on': pull\n", 3),
        ("roles/a/tasks/main.yml", "- copy:\n    dest: {{ home }}/a\n", 2),
        ("templates/a.yaml", "{{- if .a }}\nb: {{ .c }}-d\n e: 1\n{{- end }}\n", 3),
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
        ("a.yaml", "{{- if .Values.a }}\nb: {{ c }}:{{ d }}\n{{- end }}\n"),
        ("a.yaml", "a:\n  {{- if .b }}\n  - c\n  {{- else }}\n  d: 1\n  {{- end }}\n"),
        ("a.yaml", "a: {{- toYaml . | nindent 2 }}\n  b: 1\n{{/* two\nlines */}}\n"),
        ("a.yaml", "a:\n%{ for b in c ~}\n- ${b}\n%{ endfor ~}\n"),
        ("a.yaml", "<% if a %>\nb: <%= c ? 1 : 2 %>\n<% end %>\n"),
        ("a.yaml", "a: @project.version@\n"),
        ("a.yaml", "a: &b.c 1\nd: *b.c\ne: !!python/name:f ''\n"),
        ("a.yaml", "a:\n  b: [\n  1,\n  ]\n1: x\n'1': y\n"),
        ("a.json", '{"a": {{ b }}, "c": ${D}{% if e %}, "f": 1{% endif %}}'),
        ("a.json", '{"a": NaN}'),
        ("a.json", '{"a": <%- b.c(1) -%>}'),
        ("a.yaml", "a: 1\n{{ if .b -}} c: {{- else -}} d: {{- end }}\n  e: 1\n"),
        (".vscode/mcp.json", "// Nothing yet.\n"),
        ("Cargo.toml", "\ufeffa = 1\n"),
        ("a.py", "{% if a %}\nimport {{ b }}\n{% endif %}\n"),
        ("a.js", "@sealed\nclass A {}\n"),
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
        ("a.json", " " * (32 * MIB + 1), "over 32 MiB"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("a.py", "-" * 100_000 + "1", "nested too deeply"),
        ("a.py", "a\n" * 600_000, "over 500,000 words and symbols"),
        ("a.yml", "- " * 100_000 + "a", "nested too deeply"),
        ("a.yml", "a: &b.c 1\nd:\n" + "- " * 100_000 + "a", "nested too deeply"),
    ],
    ids=["size", "json", "toml", "python", "python tokens", "yaml", "yaml 1.2"],
)
def test_a_file_past_a_limit_is_no_pass(repo, name, content, limit):
    repo.commit(GREP)
    repo.write({name: content})
    run = repo.run("--only", "syntax")
    assert (run.code, limit in run.check("syntax")["reason"]) == (3, True)


@pytest.mark.parametrize(
    ("name", "before", "after", "code"),
    [
        ("a.json", '{"a": 1}\n', '// Why.\n{"a": 1}\n', 1),
        ("a.json", '// Why.\n{"a": 1}\n', '// Why.\n{"a": 2,}\n', 0),
        ("a.json", '// Why.\n{"a": 1}\n', '// Why.\n{"a" 1}\n', 1),
        ("a.json", None, '// Why.\n{"a": 1}\n', 0),
        ("a.json", '{"a": 1}\n', '{"a": 1}\n'.encode("utf-16"), 1),
        ("a.yml", "a: 1\n", "a: 1\na: 2\n", 1),
        ("a.yml", "a: 1\n", "a: 1\n:\n", 1),
        ("a.yml", None, "a: 1\n:\n", 0),
        ("a.py", "a = 1\nb = 2\nc = = 3\n", "a = = 1\nb = 2\nc = = 3\n", 1),
        ("a.py", "a = = 1\nb = 2\nc = = 3\n", "a = 1\nb = 2\nc = = 3\n", 0),
        ("a.yml", "a: 1\n", "a: &b.c 1\n", 0),
        ("a.yml", "a: 1\n", "{% if b %}\na: 1\n{% endif %}\n", 0),
        ("a.yml", "{% if b %}\na: 1\n{% endif %}\n", "{% if b %}\na: [1\n{% endif %}\n", 1),
        ("a.yml", None, "{% if b %}\na: [1\n{% endif %}\n", 0),
        ("templates/a.json", None, '{"a": "{{ b }}" "c": 1}\n', 1),
        ("src/main/resources/a.json", None, "{", 1),
        ("src/test/resources/a.json", None, "{", 0),
        ("tests/invalid.json", None, "{", 0),
        ("tests/test_invalid.py", None, "def (", 1),
        ("tests/fixtures/a.json", "{}", "{", 1),
        ("borrowed/a.py", None, 'print "a"\n', 0),
        ("vendor/ours.py", None, 'print "a"\n', 1),
    ],
)
def test_what_a_file_may_be_depends_on_what_it_was(repo, name, before, after, code):
    attributes = "borrowed/** linguist-vendored\nvendor/ours.py -linguist-vendored\n"
    repo.commit({**GREP, ".gitattributes": attributes, **({name: before} if before else {})})
    repo.write({name: after, "fine.json": "{}"})
    assert repo.run("--only", "syntax").code == code
