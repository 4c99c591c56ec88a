from harness import Case

MIX = (
    'defmodule App.MixProject do\n  use Mix.Project\n  def project, do: [app: :app, version: "0.1.0"]\nend\n'
)
CODE = "defmodule App do\n  def double(n), do: n * 2\n  def one(unused),  do: 1\nend\n"
SUITE = """\
defmodule AppTest do
  use ExUnit.Case

  test "old" do
    assert App.double(0) == 1
  end

  test "doubles" do
    assert App.double(2) == 4
  end
end
"""
PROJECT = {
    "mix.exs": MIX,
    ".formatter.exs": '[inputs: ["lib/**/*.ex"]]\n',
    "lib/app.ex": CODE,
    "test/test_helper.exs": "ExUnit.start()\n",
    "test/app_test.exs": SUITE,
}

CASES = [
    Case(
        "mix-format",
        PROJECT,
        ("lib/app.ex", 3),
        {"lib/app.ex": CODE.replace("n * 2", "n*2")},
        ("lib/app.ex", 2),
    ),
    Case(
        "mix-compile",
        {**PROJECT, "Makefile": "check:\n\tmix compile --warnings-as-errors\n", ".gitignore": "_build/\n"},
        ("lib/app.ex", 3),
        {"lib/app.ex": CODE.replace("n * 2", "2")},
        ("lib/app.ex", 2),
    ),
    Case(
        "mix-test",
        PROJECT,
        ("test/app_test.exs", 5),
        {"lib/app.ex": CODE.replace("2", "3")},
        ("test/app_test.exs", 9),
        leak={"test/test_helper.exs": 'Code.require_file("{root}/lib/app.ex")\nExUnit.start()\n'},
    ),
]
