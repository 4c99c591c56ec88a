import itertools
import json
import random
import subprocess

import pytest

from greengate.agent.instructions.patterns import matches, tidied
from support import TOOLS

PIECES = (
    *("*", "**", "src", "lib", "a", ".github", "*.ts", "*.{ts,tsx}", "{src,lib}", "{src,lib/a}", "?", "?.ts"),
    *(
        "a*",
        "*a*",
        "*.*",
        ".*",
        "[ab]",
        "[a-c].ts",
        "[^a]",
        "[!a]",
        "[id]",
        "[[:digit:]]",
        "{1..3}",
        "{a,{b,src}}",
    ),
    *(
        "*.@(ts|js)",
        "!(a)",
        "!(*.test).ts",
        "+(a|b)",
        "?(a).ts",
        "*(a).ts",
        "*.(ts|js)",
        "a{,.test}.ts",
        "é*",
    ),
    *("*.test.*", "a b", "a+b", "$a", r"\[id\]", "{a}", "@scope", "a**"),
    *("@(src|lib)", "!(src|lib)", "*(a|b).ts", "[a-c]*", "[[:alpha:]]*"),
)
FOLDERS = ("src", "lib", "a", "b", ".github", "[id]", "i", "2", "a b", "@scope", "[...all]")
NAMES = (
    *FOLDERS,
    "a.ts",
    "b.tsx",
    "a.test.ts",
    ".env",
    "d.js",
    "A.TS",
    "é.ts",
    "aa.ts",
    "a+b",
    "$a",
    "{a}",
    "ab",
)
ASK = """
const picomatch = require("picomatch");
const [globs, paths] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const selected = (glob) => { const test = picomatch(glob, { dot: true }); return paths.filter((p) => test(p)); };
console.log(JSON.stringify(globs.map(selected)));
"""


def test_matching_agrees_with_the_real_picomatch():
    chance = random.Random(5)
    globs = [
        *PIECES,
        *("/".join(chance.choices([*PIECES, *["**"] * 8], k=chance.randint(2, 4))) for _ in range(900)),
    ]
    globs += [f"!{glob}" for glob in globs[:150] if not glob.startswith("!")] + [
        f"./{glob}" for glob in PIECES
    ]
    # There picomatch lets `!(a)` stand for nothing, so that `src/**/!(a)` selects a file named `src`.
    globs = [glob for glob in globs if not glob.endswith(("/**/!(a)", "/**/!(src|lib)"))]
    paths = [*NAMES, *map("/".join, itertools.product(FOLDERS, NAMES))]
    paths += [
        "/".join([*chance.choices(FOLDERS, k=chance.randint(2, 3)), chance.choice(NAMES)]) for _ in range(300)
    ]
    answer = subprocess.run(
        ["node", "-e", ASK],
        cwd=TOOLS / "js",
        input=json.dumps([globs, paths]),
        capture_output=True,
        text=True,
        check=True,
    )
    differences = {}
    for glob, theirs in zip(globs, json.loads(answer.stdout), strict=True):
        tidy = [tidied(glob)]
        if apart := {path for path in paths if matches(tidy, path)} ^ set(theirs):
            differences[glob] = [(path, path in theirs) for path in sorted(apart)[:2]]
    assert not differences, "\n".join(f"{glob} {paths}" for glob, paths in differences.items())


@pytest.mark.parametrize(
    ("globs", "path", "expected"),
    [
        (["src/**", "!**/*.test.ts"], "src/a.ts", "src/**"),
        (["src/**", "!**/*.test.ts"], "src/a.test.ts", None),
        (["src/**", "!**/*.test.ts"], "docs/a.md", None),
        (["app/(auth)/**"], "app/(auth)/page.tsx", "app/(auth)/**"),
        (["app/[...all]/*"], "app/[...all]/page.tsx", "app/[...all]/*"),
        (["{**/*.ts,*.js}"], "a.ts", "{**/*.ts,*.js}"),
        (["{src/**,lib}/*.ts"], "src/a/b.ts", "{src/**,lib}/*.ts"),
        (["/src/"], "src/a/b.ts", "src/**"),
    ],
)
def test_what_people_mean_where_picomatch_would_surprise_them(globs, path, expected):
    assert matches([tidied(glob) for glob in globs], path) == expected


@pytest.mark.parametrize("piece", ["*[a]", "+(a|aa)", "?(a)", "@(a|a)", "!(b)", "{*a,a}", "**/*/"])
def test_a_glob_on_which_a_regular_expression_would_backtrack_for_ever_gets_its_answer(piece):
    glob = tidied(f"{piece * 40}*[b]")
    path = ("a/" * 80 if "/" in piece else "a" * 80) + "a"
    assert (matches([glob], path), matches([glob], f"{path}b")) == (None, glob)


@pytest.mark.parametrize("glob", ["+(*(a))b", "{a," * 20 + "}" * 20, "a" * 1001])
def test_a_glob_past_the_limits_is_refused(glob):
    with pytest.raises(ValueError, match=r"nests too many|1,000 characters"):
        tidied(glob)
