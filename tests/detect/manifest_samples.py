"""One sample of each kind of file that detection reads, written for the tests, with a check that it alone gives."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Sample:
    path: str
    text: str
    #: The command of a check that is found only if the text is read.
    gives: str
    beside: dict[str, str] = field(default_factory=dict)


def _of_python(path, text):
    """A file that says `mypy app`."""
    return Sample(path, text, "mypy app", {"app/__init__.py": "", "b.py": "", "requirements.txt": ""})


SAMPLES = [
    _of_python(
        "Makefile",
        "-include local.mk\nRUN ?= uv run\nDIRS := app\nifdef CI\n  FLAGS += -v\nendif\n\n.PHONY: lint types\n"
        "lint: types ## Lint, café\n\t@echo $(shell date)\n\ntypes:\n\t$(RUN) mypy \\\n\t\t$(DIRS)\n",
    ),
    _of_python(
        "justfile",
        'set dotenv-load\ndir := "app"\n\n# Lint, café\n[no-cd]\nlint *args: (types "x")\n    @echo done\n\n'
        "types mode='a':\n    uv run mypy \\\n        {{ dir }}\n",
    ),
    _of_python(
        "Taskfile.yml",
        "version: '3'\nvars:\n  DIR: app\ntasks:\n  lint:\n    deps: [own]\n  own:\n    cmds:\n"
        "      - cmd: mypy {{.DIR}}\n",
    ),
    _of_python(
        "scripts/lint.sh",
        '#!/bin/sh\nset -eu\nDIR="app"\ncat <<END\ncafé\nEND\nif [ -n "$CI" ]; then\n  mypy \\\n'
        '    "$DIR"\nfi\n',
    ),
    _of_python(
        ".github/workflows/ci.yml",
        "on: [push]\nenv:\n  DIR: app\njobs:\n  types:\n    steps:\n      - uses: actions/checkout@v4\n"
        "      - run: |\n          pip install mypy\n          mypy ${{ env.DIR }}\n",
    ),
    _of_python(
        ".gitlab-ci.yml",
        ".shared: &shared\n  before_script: [cd .]\ntypes:\n  <<: *shared\n  script:\n"
        "    - !reference [.shared, before_script]\n    - mypy app\n",
    ),
    _of_python(
        ".circleci/config.yml",
        "version: 2.1\njobs:\n  types:\n    working_directory: ~/repo\n    steps:\n      - checkout\n"
        "      - run:\n          name: Types\n          command: mypy app\n",
    ),
    _of_python("azure-pipelines.yml", "variables:\n  dir: app\nsteps:\n  - script: mypy $(dir)\n"),
    _of_python(".travis.yml", "language: python\nscript:\n  - mypy app\n"),
    _of_python(".buildkite/pipeline.yml", "steps:\n  - label: Types\n    commands:\n      - mypy app\n"),
    _of_python(
        "bitbucket-pipelines.yml",
        "pipelines:\n  default:\n    - step:\n        script:\n          - mypy app\n",
    ),
    _of_python(
        "Jenkinsfile",
        "pipeline {\n    stages {\n        stage('Types') {\n            steps {\n"
        "                sh '''\n                    mypy app\n                '''\n            }\n"
        "        }\n    }\n}\n",
    ),
    _of_python(
        ".pre-commit-config.yaml",
        "repos:\n  - repo: local\n    hooks:\n      - id: types\n        entry: mypy\n"
        "        files: ^(app|lib)/\n",
    ),
    _of_python(
        "tox.ini", "[tox]\nenvlist = typing\n\n[testenv:typing]\ncommands =\n    mypy {posargs:app}\n"
    ),
    _of_python("tox.toml", '[env.typing]\ncommands = [["mypy", {replace = "posargs", default = ["app"]}]]\n'),
    _of_python("hatch.toml", '[envs.lint.scripts]\nown = "mypy {args:app}"\ncheck = ["own"]\n'),
    _of_python("noxfile.py", 'def lint(session):\n    session.run("mypy", "app", *session.posargs)\n'),
    _of_python("Pipfile", '[dev-packages]\nmypy = {version = "*"}\n\n[scripts]\nlint = "mypy app"\n'),
    Sample(
        "setup.cfg",
        "[metadata]\nname = a\n\n[options]\ntests_require =\n    black\n",
        "black --check .",
        {"a.py": ""},
    ),
    Sample("setup.py", 'setup(\n    extras_require={"dev": ["black[d]>=24"]},\n)\n', "black --check ."),
    Sample(
        "requirements-dev.txt",
        "black==24.1 \\\n    --hash=sha256:0  # café\n",
        "black --check .",
        {"a.py": ""},
    ),
    Sample(
        "pyproject.toml",
        '[project]\nname = "a"\n\n[tool.ruff]\nextend-include = ["bin/*"]\nexclude = ["old/"]\n\n'
        '[tool.mypy]\nexclude = ["^old/"]\n\n[tool.uv.workspace]\nmembers = ["libs/*"]\n',
        "ruff check --no-fix .",
        {"a.py": "", "libs/b/pyproject.toml": "[tool.ruff]\n", "libs/b/b.py": ""},
    ),
    Sample(
        "package.json",
        '{\n  "workspaces": ["libs/*"],\n  "scripts": {\n    "lint": "run-s lint:*",\n'
        '    "lint:js": "cd libs && eslint \\"b/**/*.js\\""\n  }\n}\n',
        "eslint 'b/**/*.js'",
        {"libs/package.json": '{"name": "libs"}', "libs/b/package.json": '{"name": "b"}', "libs/b/b.js": ""},
    ),
    Sample(
        "tsconfig.json",
        '{\n  // café\n  "include": ["src", "libs/**/*"],\n  "exclude": ["dist"],\n'
        '  "references": [{"path": "./libs/b"}],\n}\n',
        "tsc --noEmit",
        {
            "package.json": '{"workspaces": ["libs/*"], "scripts": {"typecheck": "tsc"}}',
            "libs/b/package.json": '{"name": "b"}',
            "libs/b/tsconfig.json": "{}",
            "libs/b/b.ts": "",
        },
    ),
    Sample(
        "pnpm-workspace.yaml",
        "packages:\n  - 'libs/*'\n  - '!libs/old'\n",
        "eslint lib",
        {"package.json": "{}", "libs/b/package.json": '{"scripts": {"lint": "eslint lib"}}'},
    ),
    Sample(
        "deno.json",
        '{\n  "exports": "./a.ts",\n  "tasks": {"lint": "deno lint src"}\n}\n',
        "deno lint src",
        {"a.ts": ""},
    ),
    Sample(
        "composer.json",
        '{\n  "require": {"php": "^8.2"},\n  "scripts": {\n    "lint": ["@own"],\n'
        '    "own": "@php vendor/bin/phpcs src"\n  }\n}\n',
        "phpcs src",
    ),
    Sample(
        "go.mod",
        "module example.com/a\n\ngo 1.22\n\nrequire (\n\texample.com/b v1.0.0 // indirect\n)\n\n"
        "replace example.com/b => ./b\n",
        "go vet ./...",
        {"a.go": ""},
    ),
    Sample(
        "Cargo.toml",
        '[package]\nname = "a"\n\n[dependencies]\nb = { path = "b" }\n\n[workspace]\nmembers = ["b"]\n',
        "cargo check --workspace --all-targets",
    ),
    Sample(
        "Gemfile",
        "source 'https://example.com'\nruby '3.3.0'\n\ngroup :test do\n  gem 'rspec', '~> 3.0'\n"
        "  gem 'b', path: 'b'\nend\n",
        "rspec",
        {"spec/a_spec.rb": ""},
    ),
    Sample(
        "Rakefile", "Rake::TestTask.new(:units) do |t|\n  t.libs << 'test'\nend\n", "rake units", {"a.rb": ""}
    ),
    Sample(
        "pom.xml",
        '<?xml version="1.0" encoding="UTF-8"?>\n<project xmlns="http://maven.apache.org/POM/4.0.0">\n'
        "  <artifactId>café</artifactId>\n  <modules><module>b</module></modules>\n  <build><plugins><plugin>\n"
        "    <artifactId>spotless-maven-plugin</artifactId>\n  </plugin></plugins></build>\n</project>\n",
        "mvn spotless:check",
    ),
    Sample(
        "build.gradle.kts",
        'plugins {\n    java\n    checkstyle\n}\n\ndependencies {\n    implementation("a:b:1.0")\n}\n',
        "gradle checkstyleMain",
    ),
    Sample(
        "project/plugins.sbt",
        'addSbtPlugin("org.scalameta" % "sbt-scalafmt" % "2.5.2")\n',
        "sbt scalafmtCheckAll",
        {"build.sbt": "", ".scalafmt.conf": ""},
    ),
    Sample(
        "a.csproj",
        '<Project Sdk="Microsoft.NET.Sdk">\n  <ItemGroup>\n    <PackageReference Include="xunit" Version="2.9" />\n'
        '    <ProjectReference Include="b\\b.csproj" />\n  </ItemGroup>\n</Project>\n',
        "dotnet test a.csproj",
    ),
    Sample(
        "a.sln",
        "Microsoft Visual Studio Solution File, Format Version 12.00\n"
        'Project("{0}") = "b", "b\\b.csproj", "{1}"\nEndProject\n',
        "dotnet build a.sln",
        {"b/b.csproj": "<Project/>"},
    ),
    Sample(
        "CMakeLists.txt",
        'cmake_minimum_required(VERSION 3.20)\nproject(a C)\noption(A_TESTS "Tests" OFF)\n'
        "if(A_TESTS)\n    enable_testing()\nendif()\n",
        "ctest --test-dir '{build}'",
    ),
    Sample(
        "meson.build",
        "project('a', 'c')\nif true\n    test('a', executable('a', 'a.c'))\nendif\n",
        "meson test -C '{build}'",
    ),
    Sample("BUILD.bazel", 'cc_test(\n    name = "a",\n)\n', "bazel test //...", {"MODULE.bazel": ""}),
    Sample(
        "Package.swift",
        '// swift-tools-version: 5.9\nlet package = Package(\n    dependencies: [.package(path: "b")],\n'
        '    targets: [.testTarget(name: "T")]\n)\n',
        "swift test",
    ),
    Sample(
        "pubspec.yaml",
        "name: a\nenvironment:\n  sdk: ^3.4.0\ndependencies:\n  b:\n    path: b\n  flutter:\n"
        "    sdk: flutter\n",
        "flutter analyze",
        {"lib/a.dart": ""},
    ),
    Sample(
        "mix.exs",
        'defmodule A.MixProject do\n  use Mix.Project\n  defp aliases, do: [test: ["ecto.create", "test"]]\n'
        '  defp deps do\n    [\n      {:credo, "~> 1.7", only: :dev}\n    ]\n  end\nend\n',
        "mix credo",
    ),
    Sample(
        "rebar.config",
        '% café\n{deps, [\n    {b, "1.0"}\n]}.\n{xref_checks, [undefined_function_calls]}.\n',
        "rebar3 xref",
        {"src/a.erl": ""},
    ),
    Sample(
        "gleam.toml", 'name = "a"\n\n[dependencies]\nb = { path = "b" }\n', "gleam check", {"src/a.gleam": ""}
    ),
    Sample(
        "a.cabal",
        "cabal-version: 2.4\nname: a\n\nlibrary\n    build-depends: base,\n        text\n\n"
        "test-suite spec\n    main-is: A.hs\n",
        "cabal test all --enable-tests",
        {"A.hs": ""},
    ),
    Sample("dune-project", "(lang dune 3.0)\n(package\n (depends (ocaml (>= 4.14))))\n", "dune build"),
    Sample(
        "dune",
        "(test\n (name a)\n (libraries alcotest))\n",
        "dune runtest",
        {"dune-project": "(lang dune 3.0)\n"},
    ),
    Sample(
        "build.zig",
        'pub fn build(b: *std.Build) void {\n    _ = b.step("test", "Test");\n}\n',
        "zig build test",
    ),
    Sample(
        "main.tf",
        'terraform {\n  required_version = ">= 1.5"\n  required_providers {\n    a = { source = "a/b" }\n  }\n}\n'
        'module "b" {\n  source = "./b"\n}\n',
        "terraform validate",
        {"b/main.tf": ""},
    ),
    Sample("cpanfile", "requires 'perl', '5.010001';\nrequires 'Moo';\n", "prove -l t", {"t/a.t": ""}),
    Sample("a-1.0-1.rockspec", 'dependencies = {\n    "lua >= 5.1",\n}\n', "busted", {"spec/a_spec.lua": ""}),
]
