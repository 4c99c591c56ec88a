"""What we read in a script, against what the program that it was written for makes of it."""

import subprocess

from hypothesis import example, given, settings
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet

from greengate.detect import versions
from greengate.detect.shell import commands
from greengate.detect.sources import make
from greengate.detect.survey import Survey
from support import MemoryFiles


def joined(pieces, most, between=""):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=most).map(between.join)


def printed(*argv, script):
    return subprocess.run(argv, input=script, capture_output=True, text=True, check=True).stdout


WORDS = joined(
    [
        *("a", "b=c", "-x", " ", "\t", "\\\n", "\\ ", "\\;", "\\'", "\\\\", "x#", "é"),
        *("''", '""', "'a b'", "'$A\\'", '"a;b"', '"\\"\\$\\a"', '"a\\\nb"', '"\'"'),
        *("${A}", "${E}", '"$A"', '"$E"', "${S}", '"$S"', "${E:-z}", "${A:-z}", "${E-z}", "${E:-y z}"),
    ],
    8,
)


@settings(max_examples=30)
@example(["${E-z}", "${S}\\\n"])
@given(st.lists(WORDS, min_size=1, max_size=20))
def test_words_are_those_that_sh_passes(lines):
    script = "A=v; E=; S=' s  t '\n" + "".join(f"printf '<%s>' start {line} end; echo\n" for line in lines)
    ours = ["".join(f"<{word}>" for word in each.words[2:]) for each in commands(script) if each.words[1:]]
    assert ours == printed("sh", script=script).splitlines()


@st.composite
def assignments(draw):
    """A variable refers only to earlier ones, since Make refuses a circle."""
    at = draw(st.integers(0, 2))
    pieces = ["x", "y z", "$$", *(form.format(name) for name in "ABC"[:at] for form in ("$({})", "${{{}}}"))]
    operator, gap = draw(st.sampled_from(["=", ":=", "?=", "+="])), draw(st.sampled_from(["", " ", "\t"]))
    return f"{'ABC'[at]}{gap}{operator}{gap}{draw(joined(pieces, 3, ' '))}\n"


@settings(max_examples=60)
@example(["A = x\n", "B := x\n", "B += $(A)\n", "A = y\n"])
@given(st.lists(assignments(), max_size=8))
def test_a_recipe_is_what_make_would_run(lines):
    text = "".join(lines) + "lint:\n\t@tool $(A) , ${B} , \\\n\t\t$C\n"
    (script,) = make.scripts(Survey(MemoryFiles({"Makefile": text})), ".")
    theirs = printed("make", "--no-print-directory", "-n", "-f", "-", script=text)
    assert script.lines[0].split() == theirs.replace("\\\n", "").split()


NUMBERS = st.lists(st.sampled_from("0123"), min_size=3, max_size=3).map(".".join)


@given(NUMBERS, st.lists(st.tuples(st.sampled_from([">=", "<", "~=", "==", "!="]), NUMBERS), min_size=1))
def test_a_requirement_is_met_where_pip_says_so(version, clauses):
    requirement = ", ".join(map("".join, clauses))
    assert versions.satisfies(version, requirement) == (version in SpecifierSet(requirement))
