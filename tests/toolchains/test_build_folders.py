import pytest

CMAKE = """\
cmake_minimum_required(VERSION 3.21)
project(a C)
option(STRICT "Warnings are errors" OFF)
add_library(a a.c)
if(STRICT)
  target_compile_options(a PRIVATE -Werror=unused-variable)
endif()
"""


@pytest.mark.toolchain
def test_a_default_that_the_change_alters_is_not_kept_from_an_earlier_build(repo):
    repo.commit({"CMakeLists.txt": CMAKE, "a.c": "void f(void) { int unused; }\n"})
    assert repo.run("--allow", "build").code == 0
    repo.write({"CMakeLists.txt": CMAKE.replace("OFF", "ON")})
    assert repo.run("--allow", "build").places() == [("a.c", 1)]
