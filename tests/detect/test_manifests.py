"""Every reader of a manifest, a script or a CI file, on files as editors save them and as accidents leave them."""

import re
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manifest_samples import SAMPLES

from greengate import globs
from greengate.detect import ecosystems
from greengate.ecosystems.rust.crates import crates
from support import MemoryFiles

each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.path)
SAVED = {
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "in UTF-16 with CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "with CR": lambda text: text.replace("\n", "\r"),
    "with no last line end": str.rstrip,
    "with trailing spaces": lambda text: re.sub(r"(?<![\\D\n])\n", "  \n", text),
    "with spaces for tabs": lambda text: text.replace("\t", "    "),
}
BYSTANDER = {"other/.luacheckrc": "", "other/a.lua": ""}
#: What an accident may strike: a word, a sign, a string or its content, a list, a table, a line, a value, all.
PIECES = (
    *(r"\w+", r"\W", r'"[^"]*"', r'(?<=")[^",:\n]*(?=")', r"\[[^\[\]]*\]", r"\{[^{}]*\}"),
    *(r".*\n", r"(?<=[:=] ).*", r"(?s:.+)"),
)
DAMAGE = (
    *"\\![](){}*/~\"'#:=1\n\0",
    *("", "..", "$(", "${", "{{", "--", "[]", "{}", "null", "[1]", "[[a", "[z-a]", "*a"),
    *("a{99999999999}", "9" * 5000),
)


@each_sample
def test_a_file_reads_the_same_however_it_is_saved(profile, sample):
    plain = profile({**sample.beside, sample.path: sample.text})
    assert sample.gives in [check.command for check in plain.checks]
    assert not plain.problems
    for way, saved in SAVED.items():
        assert profile({**sample.beside, sample.path: saved(sample.text)}) == plain, way
    legacy = profile({**sample.beside, sample.path: sample.text.encode("cp1252")})
    assert (legacy.checks, legacy.problems) == (plain.checks, ())


@each_sample
def test_tabs_are_read_or_the_file_is_named(profile, sample):
    found = profile({**sample.beside, sample.path: re.sub(r" {2,}| (?=[:?+]?= )|(?<==) ", "\t", sample.text)})
    assert sample.gives in [check.command for check in found.checks] or (
        found.problems[0].path == sample.path and "not valid YAML" in found.problems[0].message
    )


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("Makefile", "makefile"),
        ("justfile", "JustFile"),
        ("justfile", ".Justfile"),
        ("Taskfile.yml", "taskfile.yaml"),
        ("Rakefile", "rakefile.rb"),
    ],
)
def test_a_name_that_its_tool_accepts_is_read(commands, usual, other):
    sample = next(each for each in SAMPLES if each.path == usual)
    assert sample.gives in commands({**sample.beside, other: sample.text}).values()


@pytest.mark.parametrize("name", ["cargo.toml", "CMakelists.txt", "Package.json", "gemfile", "MakeFile"])
def test_a_name_in_the_wrong_letter_case_is_named(profile, name):
    (problem,) = profile({name: "", "build.pl": "", "workspace": ""}).problems
    assert (problem.path, name.lower() in problem.message.lower()) == (name, True)
    assert not profile({name: ""}, (name,)).problems


def damaged(text, random):
    for _ in range(random.randint(1, 3)):
        if pieces := list(re.finditer(random.choice(PIECES), text)):
            piece, damage = random.choice(pieces), random.choice(DAMAGE)
            instead = random.choice([damage, piece[0] + damage, piece[0] * 2, piece[0][: len(piece[0]) // 2]])
            text = text[: piece.start()] + instead + text[piece.end() :]
    return text


@each_sample
@settings(max_examples=10)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_file_costs_only_its_own_checks_and_starts_nothing(profile, sample, random):
    text = damaged(sample.text, random)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(subprocess, "Popen")
        found = profile({**BYSTANDER, **sample.beside, sample.path: text})
    assert "other:luacheck" in [check.id for check in found.checks]
    assert {problem.path for problem in found.problems} <= {sample.path}
    for ecosystem in ecosystems.every():
        if globs.named((*ecosystem.manifests, *ecosystem.declares))(sample.path):
            with suppress(ValueError):
                ecosystem.declared(sample.path, text)


@pytest.mark.parametrize(
    "files",
    [
        {
            "pyproject.toml": "[tool.ruff]\ninclude = ['\\']\n[tool.mypy]\nexclude = ['a{99999999999}', '[[a]']"
        },
        {"ruff.toml": "", "Makefile": f"lint:\n\truff check {'a/' * 2000}\n"},
        {"ruff.toml": "", "package.json": {"scripts": {"lint": "pnpm run '/a{99999999999}/'"}}},
    ],
    ids=["settings", "a deep path", "a script's name"],
)
@pytest.mark.filterwarnings("error")
def test_another_tools_bad_pattern_stops_nothing(commands, files):
    assert "ruff" in commands({**files, "a.py": ""})


@pytest.mark.parametrize("text", ["package = 1", "[package]\nname = [1]", "workspace = 1\ntarget = 1"])
def test_a_cargo_manifest_of_the_wrong_shape_is_no_crate(text):
    files = MemoryFiles({"Cargo.toml": text, "b/Cargo.toml": 'dependencies = 1\n[package]\nname = "b"'})
    assert [crate.name for crate in crates(files, ".")] == ["b"]


@pytest.mark.parametrize("name", ["poetry.toml", "package.json", "gleam.toml", "pubspec.yaml"])
@pytest.mark.parametrize("text", ["virtualenvs = 1", "[" * 5000, '{"dependencies": 1}'], ids=len)
def test_a_broken_file_on_disk_reads_as_an_absent_one(tmp_path, name, text):
    def environments():
        return [each.environment(tmp_path, ".", {}) for each in ecosystems.every()]

    (tmp_path / "pyproject.toml").touch()
    absent = environments()
    (tmp_path / name).write_text(text)
    assert environments() == absent
