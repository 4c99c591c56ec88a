from harness import Case

LIBRARY = "int twice(int n) { return n * 2; }\n"
BROKEN = {"sums.cc": LIBRARY.replace("2", "3")}
GTEST = """\
#include <gtest/gtest.h>
int twice(int);
TEST(Sums, Old) { EXPECT_EQ(twice(0), 1); }
TEST(Sums, Doubles) { EXPECT_EQ(twice(2), 4); }
"""
CMAKE = """\
cmake_minimum_required(VERSION 3.21)
project(sums CXX)
option(SUMS_BUILD_TESTS "Build the tests" OFF)
include(FetchContent)
FetchContent_Declare(extra GIT_REPOSITORY https://example.invalid/extra.git)
FetchContent_MakeAvailable(extra)
add_library(sums sums.cc)
if(SUMS_BUILD_TESTS)
  enable_testing()
  add_executable(suite suite.cc)
  target_link_libraries(suite sums extra gtest_main gtest pthread)
  add_test(NAME suite COMMAND suite)
endif()
"""
WITH_CMAKE = {
    ".gitignore": "build/\n",
    # As the user's own build would have fetched it.
    "build/_deps/extra-src/CMakeLists.txt": "add_library(extra INTERFACE)\n",
    "CMakeLists.txt": CMAKE,
    "sums.cc": LIBRARY,
    "suite.cc": GTEST,
}
MESON = """\
project('sums', 'cpp')
sums = static_library('sums', 'sums.cc')
test('old', executable('old', 'old.cc', link_with: sums))
test('doubles', executable('doubles', 'doubles.cc', link_with: sums))
"""


def asserting(condition):
    return f"#include <cassert>\nint twice(int);\nint main() {{ assert({condition}); }}\n"


WITH_MESON = {
    "meson.build": MESON,
    "sums.cc": LIBRARY,
    "old.cc": asserting("twice(0) == 1"),
    "doubles.cc": asserting("twice(2) == 4"),
}
UNCOMPILED = {"sums.cc": f"{LIBRARY}int a = b;\n"}
WORSE = {"sums.cc": f"{LIBRARY}int a = b;\nint c = d;\n"}

CASES = [
    Case(
        "clang-format",
        {".clang-format": "BasedOnStyle: LLVM\n", "a.c": "int  a;\n", "third_party/b.c": "int  b;\n"},
        ("a.c", 1),
        {"a.c": "int  a;\nint b;\nint c( );\n"},
        ("a.c", 3),
    ),
    Case(
        "ctest",
        WITH_CMAKE,
        ("suite.cc", 3),
        BROKEN,
        ("suite.cc", 4),
        leak={"CMakeLists.txt": CMAKE.replace("sums.cc", "{root}/sums.cc")},
    ),
    Case("cmake-build", WITH_CMAKE | UNCOMPILED, ("sums.cc", 2), WORSE, ("sums.cc", 3), stops=True),
    Case(
        "meson-test",
        WITH_MESON,
        ("old.cc", 3),
        BROKEN,
        ("doubles.cc", 3),
        leak={"meson.build": MESON.replace("sums.cc", "{root}/sums.cc")},
    ),
    Case("meson-build", WITH_MESON | UNCOMPILED, ("sums.cc", 2), WORSE, ("sums.cc", 3), stops=True),
]
