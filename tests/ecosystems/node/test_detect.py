import json

import pytest

from greengate.detect import ecosystems


def using(*packages, **scripts):
    return {"devDependencies": dict.fromkeys(packages, "*"), "scripts": scripts}


@pytest.mark.parametrize(
    ("manifest", "files", "expected"),
    [
        (using("typescript"), ["tsconfig.json", "a.ts"], {"tsc": "tsc --noEmit"}),
        (using("typescript", "vue-tsc"), ["tsconfig.json", "a.vue"], {"vue-tsc": "vue-tsc --noEmit"}),
        (using("svelte-check"), ["tsconfig.json", "a.ts", "a.svelte"], {"svelte-check": "svelte-check"}),
        (using("@biomejs/biome"), ["biome.json", ".eslintrc.json"], {"biome": "biome check ."}),
        (using("stylelint"), [".stylelintrc", "a.scss"], {"stylelint": "stylelint '**/*.scss'"}),
        (using("xo"), [], {"xo": "xo"}),
        (using("xo", lint="xo --fix"), [], {"xo": "xo"}),
        (using("ava", test="ava -u --serial"), [], {"ava": "ava --serial"}),
        (using("prettier"), [], {}),
        (using("prettier"), [".prettierrc"], {"prettier": "prettier --check ."}),
        (using("jest"), ["a.test.js"], {"jest": "jest"}),
        (using("jest"), [], {}),
        (using("jest", test="react-scripts test"), ["a.test.js"], {"npm-test": "npm run test"}),
        (using(test="node --import tsx --test"), [], {"node-test": "node --test --import tsx"}),
        (using(test='echo "Error: no test specified" && exit 1'), [], {}),
        (using(build="ncc build"), ["dist/index.js"], {}),
        (using(), ["bun.lock", "a.test.ts"], {"bun-test": "bun test"}),
    ],
)
def test_tools_are_found_by_scripts_settings_and_dependencies(commands, manifest, files, expected):
    assert commands({"package.json": manifest, **dict.fromkeys(files, "{}")}) == expected


@pytest.mark.parametrize(
    ("files", "manager"),
    [
        ({}, "npm"),
        ({"pnpm-lock.yaml": ""}, "pnpm"),
        ({"bun.lockb": ""}, "bun"),
        ({"package.json": {"packageManager": "yarn@4.1.0"}, "package-lock.json": ""}, "yarn"),
    ],
)
def test_the_manager_is_the_one_named_or_the_lockfiles(profile, files, manager):
    assert profile({"package.json": {}, **files}).projects[0].package_manager == manager


@pytest.mark.parametrize(
    ("config", "alone"),
    [('import js from "@eslint/js"', True), ('import ts from "typescript-eslint"', False)],
)
def test_eslint_checks_files_alone_only_with_plain_rules(profile, config, alone):
    assert profile({"package.json": using("eslint"), "eslint.config.js": config}).checks[0].per_file is alone


SOLUTION = {
    "package.json": using("typescript", build="tsc -b && vite build"),
    "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./lib"}]},
    "tsconfig.app.json": {"include": ["src"]},
    "lib/tsconfig.json": {},
}


def test_a_tsconfig_of_references_alone_is_checked_through_them(commands):
    assert commands(SOLUTION) == {
        "tsc-app": "tsc --noEmit -p tsconfig.app.json",
        "tsc-lib": "tsc --noEmit -p lib/tsconfig.json",
        "npm-build": "npm run build",
    }


def test_projects_that_read_each_others_output_need_a_build(profile):
    checks = profile({**SOLUTION, "tsconfig.app.json": {"references": [{"path": "./lib"}]}}).checks
    assert {check.id: check.grants for check in checks if check.argv[0] == "tsc"} == {
        "tsc-lib": set(),
        "tsc-build": {"build"},
    }


def workspace(root, **scripts):
    def package(name, *needs):
        return {"name": name, "dependencies": dict.fromkeys(needs, "workspace:*"), "scripts": scripts}

    return {
        "package.json": {"scripts": root},
        "pnpm-workspace.yaml": "packages: ['packages/*']",
        "packages/a/package.json": {**package("a"), "exports": {".": {"import": "./dist/a.js"}}},
        "packages/b/package.json": {**package("b", "a"), "main": "src/b.js"},
        "packages/b/src/b.js": "",
        "packages/c/package.json": package("c", "b"),
    }


@pytest.mark.parametrize(
    "script",
    [
        "turbo run lint",
        "pnpm -r lint",
        "pnpm --filter './packages/*' run lint",
        "nx run-many -t lint",
        "npm run lint --workspaces",
        "yarn workspaces foreach -A run lint",
        "lerna run lint",
    ],
)
def test_a_workspace_script_is_read_through_to_the_packages(commands, script):
    found = commands(workspace({"lint": script}, lint="eslint src --fix"))
    assert found == {f"packages/{name}:eslint": "eslint src" for name in "abc"}


def test_a_workspace_wide_run_replaces_the_packages_own(commands):
    files = {**workspace({"lint": "eslint ."}, lint="eslint src"), "packages/b/eslint.config.js": ""}
    files["eslint.config.js"] = 'export default [{ ignores: ["packages/c/**"] }]'
    assert list(commands(files)) == ["eslint", "packages/b:eslint", "packages/c:eslint"]


@pytest.mark.parametrize(("config", "count"), [("projects: ['packages/*']", 1), ("include: ['test/**']", 4)])
def test_a_roots_tests_replace_only_the_packages_that_it_lists(commands, config, count):
    assert (
        len(commands({**workspace({"test": "vitest"}, test="vitest"), "vitest.config.ts": config})) == count
    )


def test_a_package_reads_its_dependencies_and_is_built_after_them(profile):
    found = profile(workspace({"build": "turbo build"}, build="tsdown"))
    assert [(project.depends_on, project.outputs) for project in found.projects[1:]] == [
        ((), ("packages/a/dist",)),
        (("packages/a",), ()),
        (("packages/a", "packages/b"), ()),
    ]
    last = found.checks[-1]
    assert (len(found.checks), last.id) == (3, "packages/c:pnpm-build")
    assert (last.reads, last.needs) == (("packages/a", "packages/b"), ("packages/a:pnpm-build",))


def test_an_nx_project_needs_no_package_json(profile):
    files = {
        "package.json": using("typescript", typecheck="nx run-many -t typecheck"),
        "nx.json": {},
        "tsconfig.base.json": {"compilerOptions": {"paths": {"ui": ["libs/ui/index.ts"]}}},
        **dict.fromkeys(["libs/ui/project.json", "apps/web/project.json"], "{}"),
        "apps/web/tsconfig.json": {"extends": "../../tsconfig.base.json"},
        "apps/web/main.ts": "",
    }
    assert [(check.id, check.reads) for check in profile(files).checks] == [("apps/web:tsc", ("libs/ui",))]


def test_only_dependencies_are_declared():
    def declared(**fields):
        return ecosystems.find("node").declared("package.json", json.dumps(fields))

    assert declared(dependencies={"a": "1"}) == declared(
        dependencies={"a": "1"}, version="2", scripts={"a": "b"}
    )
    assert declared(dependencies={"a": "1"}) != declared(dependencies={"a": "2"})


@pytest.mark.parametrize(
    ("base", "stays"),
    [
        ({}, False),
        ({"include": ["../libs"]}, False),
        ({"exclude": ["../libs"]}, True),
        ({"exclude": ["..\\libs\\b"]}, True),
        ({"include": ["../src"]}, True),
    ],
)
def test_the_roots_tsc_replaces_a_packages_only_if_what_it_extends_takes_that_in(commands, base, stays):
    files = {
        "package.json": {**using("typescript", typecheck="tsc"), "workspaces": ["libs/*"]},
        "tsconfig.json": {"extends": "./config/base"},
        "config/base.json": base,
        "libs/b/package.json": {"name": "b"},
        "libs/b/tsconfig.json": {},
        "libs/b/b.ts": "",
    }
    assert ("libs/b:tsc" in commands(files)) == stays


def test_tests_that_need_a_build_do_not_wait_for_a_linter(profile):
    manifest = using("xo", "ava", test="xo && npm run build && ava", build="rollup -c")
    checks = {check.id: (check.command, check.before) for check in profile({"package.json": manifest}).checks}
    assert checks == {
        "xo": ("xo", ()),
        "ava": ("ava", (("npm", "run", "build"),)),
        "npm-build": ("npm run build", ()),
    }


@pytest.mark.parametrize(("pin", "is_set"), [("npm@11.0.0", False), ("pnpm@10.1.0", True)])
def test_a_setting_that_npm_warns_of_is_only_for_a_pinned_pnpm(profile, pin, is_set):
    files = {"package.json": using(lint="node own.js"), "web/package.json": {"packageManager": pin}}
    (check,) = profile(files).checks
    assert any(name.startswith("npm_config_") for name in check.env) == is_set
