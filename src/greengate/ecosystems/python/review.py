"""What the review looks for in a change."""

from greengate.review.cases import Found, TestSyntax
from greengate.review.hiding import FORMAT, LINT, TYPES
from greengate.review.markers import Marker
from greengate.review.skips import guards_an_old_test, in_a_test, stops_a_test_in_a_test
from greengate.review.stubs import is_unfinished
from greengate.review.suppressions import (
    AFTER_COLON,
    IN_BRACKETS,
    TO_THE_END,
    asks_if_under_test,
    code,
    comment,
)

SUPPRESSIONS = (
    comment("python", rf"(?:type|pyright|ty|pyrefly):\s?ignore{IN_BRACKETS}", TYPES),
    comment("python", r"mypy:\s?(?:ignore-errors|disable-error-code|allow-[a-z-]++)", TYPES),
    comment("python", r"pyright:\s?(?:basic|report\w++\s?=\s?(?:false|none))|pyre-(?:ignore|fixme)", TYPES),
    comment("python", rf"(?:(?:ruff|flake8):\s?)?(?i:noqa){AFTER_COLON}"),
    comment(
        "python", rf"(?:pylint:\s?(?:disable(?:-next)?|skip-file)|ruff:\s?(?:disable|ignore)){TO_THE_END}"
    ),
    comment("python", r"nosec\b|buildifier: disable"),
    comment(
        "python", r"fmt:\s?(?:off|skip)\b|isort:\s?(?:skip(?:_file)?|off)\b|yapf: disable", FORMAT | LINT
    ),
    code("python", r"@(?:typing\.)?no_type_check\b", TYPES),
    code("python", r"\bcast\(\s?[\"']?(?:t(?:yping)?\.)?Any\b", TYPES),
    asks_if_under_test(
        "python",
        r"PYTEST_(?:CURRENT_TEST|VERSION)|[\"'](?:pytest|unittest|test)[\"'] in sys\.(?:modules|argv)",
    ),
)
SKIPS = (
    Marker("python", r"@?(?:pytest\.)?\bmark\.(?:skip|xfail)\b(?!\((?!reason|strict|raises|run|[\"')]|$))"),
    Marker("python", r"@(?:unittest\.)?(?:skip|expectedFailure)\b(?!\.)", counts=in_a_test),
    Marker(
        "python",
        r"@?(?:pytest\.)?\bmark\.(?:skipif\b|xfail(?=\((?!reason|strict|raises|run|[\"')]|$)))"
        r"|@(?:unittest\.)?skip(?:If|Unless)\b",
        counts=guards_an_old_test,
    ),
    Marker(
        "python",
        r"\bpytest\.(?:skip|xfail)\(|\bself\.skipTest\(|\braise (?:unittest\.)?SkipTest\b",
        counts=stops_a_test_in_a_test,
    ),
    Marker("python", r"\b__test__ = False\b", counts=in_a_test),
)
STUBS = (Marker("python", r"\braise NotImplementedError\b", counts=is_unfinished),)
TEST_SYNTAX = (TestSyntax("python", (r"(?:async )?def (test\w*+)",), found=Found.BY_FILE_NAME),)
DEBUG_STATEMENTS = (
    Marker("python", r"(?<![\w.])(?<!def )breakpoint\("),
    Marker("python", r"(?:(?<![\w.])(?:i?pdb|pudb|pdbr|wdb|rdb|pytest)\.|(?<=db[\"']\)\.))set_trace\("),
)
