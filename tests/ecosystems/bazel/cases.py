"""Bazel's own rules need downloads, so the project brings its test rule and stands in for the coverage tools."""

from harness import Case

RULE = """\
def _impl(ctx):
    ctx.actions.symlink(output = ctx.outputs.executable, target_file = ctx.file.src, is_executable = True)
    return [DefaultInfo(runfiles = ctx.runfiles(ctx.files.data))]

script_test = rule(
    _impl,
    test = True,
    attrs = {"src": attr.label(allow_single_file = True), "data": attr.label_list(allow_files = True)},
)
"""
WORKSPACE = """\
local_repository(name = "lib", path = "lib")
local_repository(name = "remote_coverage_tools", path = "coverage")
"""
BUILD = """\
load(":rule.bzl", "script_test")
script_test(name = "old", src = "old.sh")
script_test(name = "doubles", src = "doubles.sh", data = ["@lib//:sums.sh"])
"""
LIBRARY = "double() { echo $(($1 * 2)); }\n"
TESTED = {
    ".bazelignore": "lib\ncoverage\n",
    "WORKSPACE": WORKSPACE,
    "BUILD": BUILD,
    "rule.bzl": RULE,
    "coverage/WORKSPACE": "",
    "coverage/BUILD": 'filegroup(name = "coverage_report_generator", visibility = ["//visibility:public"])\n',
    "lib/WORKSPACE": "",
    "lib/BUILD": 'exports_files(["sums.sh"])\n',
    "lib/sums.sh": LIBRARY,
    "old.sh": '#!/bin/bash\necho "old.sh:$LINENO: failed"; exit 1\n',
    "doubles.sh": "#!/bin/bash\n. ../lib/sums.sh\n"
    '[ "$(double 2)" = 4 ] || { echo "doubles.sh:$LINENO: failed"; exit 1; }\n',
}


def failing(name):
    return f'genrule(name = "{name}", outs = ["{name}.txt"], cmd = "exit 1")\n'


CASES = [
    Case(
        "bazel-test",
        TESTED,
        ("old.sh", 2),
        {"lib/sums.sh": LIBRARY.replace("2", "3")},
        ("doubles.sh", 3),
        leak={"WORKSPACE": WORKSPACE.replace('path = "lib"', 'path = "{root}/lib"')},
    ),
    Case(
        "bazel-build",
        {"WORKSPACE": "", "BUILD": failing("a")},
        ("BUILD", 1),
        {"BUILD": failing("a") + failing("b")},
        ("BUILD", 2),
        stops=True,
    ),
    Case(
        "buildifier",
        {"WORKSPACE": "", ".buildifier.json": "{}\n", "a.bzl": "A=1\n"},
        ("a.bzl", 1),
        {"b.bzl": "B = 1\nC=2\n"},
        ("b.bzl", 2),
    ),
]
