from harness import Case

SCRIPT = '#!/bin/sh\necho $1\nif  true; then\n\techo "$2"\nfi\n'
LINTED = {"bin/tool": SCRIPT, "Makefile": "lint:\n\tshellcheck $$(git ls-files)\n\tshfmt -d .\n"}
LIBRARY = "double() { echo $(($1 * 2)); }\n"
SUITE = """\
. "$BATS_TEST_DIRNAME/../lib.sh"
@test "old" {
  [ "$(double 0)" = 1 ]
}
@test "doubles" {
  [ "$(double 2)" = 4 ]
}
"""

CASES = [
    Case("shellcheck", LINTED, ("bin/tool", 2), {"bin/tool": SCRIPT.replace('"$2"', "$2")}, ("bin/tool", 4)),
    Case("shfmt", LINTED, ("bin/tool", 3), {"new.sh": "true\necho   a\n"}, ("new.sh", 2)),
    Case(
        "bats",
        {"lib.sh": LIBRARY, "test/lib.bats": SUITE},
        ("test/lib.bats", 3),
        {"lib.sh": LIBRARY.replace("2", "3")},
        ("test/lib.bats", 6),
        leak={"test/lib.bats": SUITE.replace("$BATS_TEST_DIRNAME/..", "{root}")},
    ),
]
