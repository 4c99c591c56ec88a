"""Dart, Elixir, Erlang, Gleam, Haskell, Lua, OCaml, Perl, Terraform and Zig."""

import pytest

from greengate.detect import ecosystems

MIX = 'defmodule A do\n  use Mix.Project\n  def project, do: [elixir: "~> 1.15"]\n{}\nend\n'
CABAL = "name: a\nlibrary\n  build-depends: base\ntest-suite t\n"
BUILD_ZIG = 'pub fn build(b: *B) void { _ = b.step("test", ""); }'


def workflow(*lines):
    steps = "".join(f"      - run: {line}\n" for line in lines)
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  a:\n    steps:\n{steps}"}


def blank(names):
    return dict.fromkeys(names.split(), "")


def test_an_umbrella_is_one_project_with_its_applications_tools(profile):
    files = {
        "mix.exs": MIX.format('apps_path: "apps"'),
        "apps/web/mix.exs": MIX.format('{:phoenix, "~> 1.7"},\n{:credo, "~> 1.7", only: :dev}'),
        **blank("apps/web/test/a_test.exs .formatter.exs"),
    }
    found = profile(files)
    assert [check.id for check in found.checks] == ["mix-format", "credo", "mix-test", "mix-compile"]
    (project,) = found.projects
    assert (project.facts["stack"], project.runtimes) == (("Elixir", "Phoenix"), {"elixir": "~> 1.15"})


def test_a_mix_alias_that_does_more_than_its_task_waits_for_permission(profile):
    aliases = (
        'defp aliases, do: [format: ["format", "cmd npm run fix"], test: ["ecto.create --quiet", "test"]]'
    )
    checks = profile({"mix.exs": MIX.format(aliases), **blank(".formatter.exs test/a_test.exs")}).checks
    assert {check.id: sorted(check.grants) for check in checks} == {
        "mix-format": ["commands"],
        "mix-test": ["tests"],
        "mix-compile": ["build"],
    }


def test_erlang_runs_only_the_kinds_of_test_that_it_has(commands):
    files = {"rebar.config": "% {dialyzer, []}.\n", "mix.exs": MIX, **blank("src/a.erl test/a_SUITE.erl")}
    assert list(commands(files)) == ["rebar3-ct", "rebar3-compile"]
    files |= {"src/a.erl": "a_test() -> ok.\n", **workflow("rebar3 do xref, dialyzer")}
    assert list(commands(files))[:3] == ["rebar3-dialyzer", "rebar3-xref", "rebar3-eunit"]


def test_dart_never_formats_in_place_and_tests_on_the_vm(commands):
    lines = ("dart format -o write -l 100 .", "dart test -p chrome", "dart test -r expanded -p vm")
    assert commands({"pubspec.yaml": "name: a\n", "test/a_test.dart": "", **workflow(*lines)}) == {
        "dart-analyze": "dart analyze",
        "dart-format": "dart format --output=none --set-exit-if-changed -l 100 '{files}'",
        "dart-test": "dart test -p vm",
    }


def test_a_flutter_package_reads_those_that_it_depends_on(profile):
    manifest = "name: app\ndependencies:\n  flutter: {sdk: flutter}\n  core: {path: ../core}\n"
    files = {"app/pubspec.yaml": manifest, "core/pubspec.yaml": "name: core\n"}
    checks = {each.id: each for each in profile(files | blank("app/test/a_test.dart core/a.dart")).checks}
    assert checks["app:flutter-analyze"].reads == checks["app:flutter-test"].reads == ("core",)


def test_haskell_prefers_cabal_unless_only_stack_is_run(commands):
    files = {"stack.yaml": "", "a/a.cabal": CABAL, "a/A.hs": ""}
    assert list(commands(files)) == ["cabal-test", "cabal-build"]
    assert list(commands(files | workflow("stack test"))) == ["stack-test", "stack-build"]


def test_a_formatter_that_the_project_runs_in_place_only_checks(commands):
    files = {"a.cabal": CABAL, "A.hs": "", "Makefile": "format:\n\tfourmolu --mode inplace A.hs\n"}
    assert commands(files)["fourmolu"] == "fourmolu --mode=check '{files}'"


def test_dune_never_promotes(commands):
    files = {"dune-project": "(lang dune 3.0)", "Makefile": "format:\n\tdune build @fmt --auto-promote\n"}
    assert commands(files) == {"dune-fmt": "dune build @fmt", "dune-build": "dune build"}


def test_zig_is_tested_only_if_its_build_has_that_step(commands):
    assert list(commands({"build.zig": BUILD_ZIG})) == ["zig-fmt", "zig-test", "zig-build"]
    assert "zig-test" not in commands({"build.zig": BUILD_ZIG.replace("test", "run")})


def test_a_module_is_validated_through_its_caller_and_linted_with_the_settings_above(profile):
    files = {
        "prod/main.tf": 'module "a" {\n  source = "../modules/a"\n}\n',
        **blank("modules/a/a.tf .tflint.hcl"),
    }
    checks = {check.id: check for check in profile(files).checks}
    assert checks["prod:terraform-validate"].reads == ("modules/a",)
    assert "modules/a:terraform-validate" not in checks
    assert checks["modules/a:tflint"].command == "tflint --config=../../.tflint.hcl"


def test_opentofu_is_known_by_the_projects_ci(commands):
    assert list(commands({"main.tf": "", **workflow("tofu init")})) == ["tofu-validate", "tofu-fmt"]


def test_lua_needs_evidence_and_leaves_a_neovim_plugins_specs_alone(profile, commands):
    assert not profile(blank("scripts/a.lua")).projects
    files = blank("lua/a.lua plugin/a.lua spec/a_spec.lua stylua.toml")
    assert commands(files) == {"stylua": "stylua --check lua plugin spec"}
    assert commands(blank("spec/a_spec.lua") | workflow('busted --coverage --Xoutput "--color"')) == {
        "busted": "busted"
    }


def test_perl_tests_run_on_the_sources_and_never_on_a_build(profile, commands):
    files = {"Makefile.PL": "use 5.010001;\n", **blank("lib/A.pm t/unit/a.t"), **workflow("prove -b t")}
    assert commands(files) == {"prove": "prove -r -l t"}
    assert profile(files).projects[0].runtimes == {"perl": ">=5.10"}
    assert commands(files | blank("A.xs")) == {}


@pytest.mark.parametrize(
    ("manifest", "source"),
    [
        ("mix.exs", "a.ex"),
        ("rebar.config", "a.erl"),
        ("gleam.toml", "a.gleam"),
        ("pubspec.yaml", "a.dart"),
        ("a.cabal", "A.hs"),
        ("dune-project", "a.ml"),
        ("build.zig", "a.zig"),
    ],
)
@pytest.mark.parametrize("text", [b"{[ \xff", "{ [".encode("utf-16")])
def test_a_broken_manifest_is_named_and_costs_only_its_own_checks(profile, manifest, source, text):
    found = profile({f"a/{manifest}": text, f"a/{source}": "", "b/go.mod": "module b\n", "b/b.go": ""})
    assert [problem.path for problem in found.problems] == [f"a/{manifest}"]
    assert "b:go-build" in [check.id for check in found.checks]


def test_a_manifest_in_another_encoding_is_read(commands):
    assert "gleam-check" in commands({"gleam.toml": 'name = "a"\r\n'.encode("utf-16"), "src/a.gleam": ""})


GLEAM_LOCK = 'packages = [{ name = "b", version = "1.0.0" }]\n[requirements]\nb = { version = "1.0.0" }\n'


@pytest.mark.parametrize(
    ("name", "declaring", "installed"),
    [
        (
            "gleam",
            {"gleam.toml": '[dependencies]\nb = "1.0.0"\n', "manifest.toml": GLEAM_LOCK},
            {"build/packages/packages.toml": '[packages]\nb = "1.0.0"\n'},
        ),
        (
            "dart",
            {
                "pubspec.yaml": "dependencies: {b: ^2.0.0}",
                "pubspec.lock": "packages: {b: {version: 1.0.0}}",
                ".dart_tool/package_config.json": "",
            },
            {"pubspec.lock": "packages: {b: {version: 2.1.0}}"},
        ),
        ("zig", {"build.zig.zon": '.{ .b = .{ .url = "u", .hash = "b-1" } }'}, {"zig-pkg/b-1/build.zig": ""}),
        ("elixir", {"mix.exs": '{:b, "~> 1.0"}'}, {"deps/b/.hex": ""}),
        ("erlang", {"rebar.lock": '[{<<"b">>,{pkg,<<"b">>,<<"1">>},0}].'}, {"_build/default/lib/b/a": ""}),
        ("terraform", {"main.tf": 'resource "aws_vpc" "a" {}'}, {".terraform/modules/modules.json": ""}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tool_that_would_fetch_is_held_back_until_the_dependencies_are_there(
    repo, name, declaring, installed
):
    repo.write(declaring)
    assert ecosystems.find(name).environment(repo.root, ".", {}).uninstalled
    repo.write(installed)
    assert not ecosystems.find(name).environment(repo.root, ".", {}).uninstalled


@pytest.mark.parametrize(
    ("manifest", "line", "lockfile"),
    [
        ("mix.exs", '{:NAME, "~> 1.2"}', "mix.lock"),
        ("rebar.config", '{deps, [{NAME, "1.2"}]}.', "rebar.lock"),
        ("gleam.toml", '[dependencies]\nNAME = "1.2"', "manifest.toml"),
        ("pubspec.yaml", "dependencies:\n  NAME: ^1.2", "pubspec.lock"),
        ("a.cabal", "library\n  build-depends:\n    , NAME >= 1.2", "cabal.project.freeze"),
        ("stack.yaml", "extra-deps: [NAME-1.2]", "stack.yaml.lock"),
        ("main.tf", 'required_providers {\n  a = { source = "a/NAME" }\n}', ".terraform.lock.hcl"),
        ("cpanfile", "requires 'ANAME';", "cpanfile.snapshot"),
    ],
)
def test_a_new_dependency_needs_its_lockfile(repo, manifest, line, lockfile):
    def stale(name):
        repo.write({manifest: line.replace("NAME", name)})
        return [
            each["path"]
            for each in repo.run("--tier", "syntax").findings()
            if each["rule"] == "stale-lockfile"
        ]

    repo.commit({manifest: line.replace("NAME", "older"), lockfile: "# aolder alocked-1.2\n"})
    assert (stale("newer"), stale("locked")) == ([manifest], [])


def test_a_base_gets_the_dependencies_but_not_the_work_trees_own_build(repo):
    files = {".gitignore": "_build/\n", "rebar.config": "", "src/app.app.src": "", "src/a.erl": "a.\n"}
    repo.commit(files)
    repo.write({"src/a.erl": "b.\n", **blank("_build/default/lib/app/a.beam _build/default/lib/dep/d.beam")})
    repo.shim("rebar3", f'echo _build/*/lib/* >{repo.scratch}/$1; echo "src/a.erl:1: bad"; exit 1')
    repo.run("--only", "rebar3-compile", "--allow", "build")
    assert (repo.scratch / "compile").read_text() == "_build/default/lib/dep\n"


def test_what_a_tool_writes_among_the_bases_dependencies_never_reaches_the_users(repo):
    repo.commit(
        {".gitignore": "build/\n", "gleam.toml": 'name = "a"\n', "manifest.toml": "", "src/a.gleam": ""}
    )
    repo.write({"src/a.gleam": "bad\n", "build/packages/packages.toml": "[packages]\n"})
    repo.shim("gleam", f'[ "$PWD" = {repo.root} ] && exit 1; echo "# base" >build/packages/packages.toml')
    assert repo.run("--only", "gleam-check").code == 1
    assert repo.read("build/packages/packages.toml") == "[packages]\n"


def test_a_tool_that_may_rewrite_a_tracked_lockfile_runs_in_a_copy(profile):
    files = blank("a/rebar.config a/rebar.lock a/src/a.erl b/src/b.gleam c/README")
    files["b/gleam.toml"] = 'name = "b"\n[dependencies]\nc = { path = "../c" }\n'
    assert [check.id for check in profile(files).checks if check.writes] == [
        "a:rebar3-compile",
        "b:gleam-check",
    ]


@pytest.mark.parametrize(("home", "status"), [("..", "known"), ("file://{root}", "incomplete")])
def test_a_dart_base_whose_packages_lead_to_the_work_tree_excuses_nothing(repo, home, status):
    """The analyser is a stand-in, which finds the same error in any tree."""
    repo.commit({".gitignore": ".dart_tool/\n", "pubspec.yaml": "name: a\n", "lib/a.dart": "old\n"})
    resolved = f'{{"packages": [{{"name": "a", "rootUri": "{home.format(root=repo.root)}/"}}]}}'
    repo.write({"lib/a.dart": "old\n// A remark.\n", ".dart_tool/package_config.json": resolved})
    repo.shim("dart", 'echo "ERROR|SYNTACTIC_ERROR|BAD|lib/a.dart|1|1|3|Bad."; exit 3')
    assert repo.run("--only", "dart-analyze").check("dart-analyze")["status"] == status
