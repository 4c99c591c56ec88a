import json

import pytest

from projects import GREP

OPTIONS = {"strict": True, "module": "esnext", "moduleResolution": "bundler", "types": []}


def package(name, source, **manifest):
    scripts = {"typecheck": "tsc --noEmit", **manifest.pop("scripts", {})}
    return {
        f"packages/{name}/package.json": json.dumps({"name": name, "scripts": scripts, **manifest}),
        f"packages/{name}/tsconfig.json": json.dumps({"compilerOptions": OPTIONS, "include": ["index.ts"]}),
        f"packages/{name}/index.ts": source,
    }


@pytest.fixture
def workspace(repo):
    def make(**library):
        repo.install_node_tools()
        app = 'import { n } from "lib";\nexport const m: number = n;\nexport const old: string = 1;\n'
        repo.commit(
            {
                ".gitignore": "node_modules\ndist\n",
                "package.json": json.dumps({"private": True, "workspaces": ["packages/*"]}),
                **package("lib", "export const n = 1;\n", **library),
                **package("app", app, dependencies={"lib": "*"}),
                **package("other", "export const o = 1;\n"),
            }
        )
        (repo.root / "node_modules/lib").symlink_to("../packages/lib")

    return make


def test_a_change_checks_its_package_and_those_that_depend_on_it(repo, workspace):
    workspace(main="index.ts")
    repo.write({"packages/lib/index.ts": 'export const n = "1";\n'})
    run = repo.run()
    assert [check["id"] for check in run.data["checks"]] == ["packages/app:tsc", "packages/lib:tsc"]
    assert run.places() == [("packages/app/index.ts", 2)]
    repo.write({"packages/other/index.ts": "export const o = 2;\n"})
    assert [check["cached"] for check in repo.run().data["checks"]] == [True, True, False]


def test_a_moved_package_keeps_its_old_errors(repo, workspace):
    workspace(main="index.ts")
    repo.git("mv", "packages/app", "packages/site")
    run = repo.run()
    assert (run.code, run.places("known")) == (0, [("packages/site/index.ts", 3)])


def test_a_file_that_moves_to_another_package_keeps_its_old_errors(repo, workspace):
    workspace(main="index.ts")
    old = "".join(f"export const fine{n} = {n};\n" for n in range(9)) + "export const bad: string = 1;\n"
    repo.commit({"packages/other/moved.ts": old, "packages/other/index.ts": 'export * from "./moved";\n'})
    repo.git("mv", "packages/other/moved.ts", "packages/lib")
    repo.write({"packages/other/index.ts": "", "packages/lib/index.ts": 'export * from "./moved";\n'})
    repo.write({"packages/lib/moved.ts": old + "export const worse: string = 2;\n"})
    run = repo.run("--only", "packages/lib:tsc")
    assert (run.places(), run.places("known")) == (
        [("packages/lib/moved.ts", 11)],
        [("packages/lib/moved.ts", 10)],
    )


def test_an_outdated_build_is_remade_or_the_run_is_incomplete(repo, workspace):
    workspace(types="dist/index.d.ts", scripts={"build": "tsc --declaration --outDir dist"})
    repo.write({"packages/lib/dist/index.d.ts": "export declare const n = 1;\n"})
    repo.sh("touch", "-t", "200001010000", "packages/lib/dist/index.d.ts")
    repo.write({"packages/lib/index.ts": 'export const n = "1";\n'})
    run = repo.run()
    assert run.code == 3
    assert "packages/lib/dist, which was built before your change" in run.check("packages/app:tsc")["reason"]
    run = repo.run("--allow", "build")
    assert (run.places(), run.places("known")) == (
        [("packages/app/index.ts", 2)],
        [("packages/app/index.ts", 3)],
    )


def test_a_build_that_was_never_made_excuses_nothing(repo, workspace):
    workspace(types="dist/index.d.ts", scripts={"build": "tsc --declaration --outDir dist"})
    repo.write(
        {"packages/app/index.ts": repo.read("packages/app/index.ts").replace("m: number", "m: string")}
    )
    run = repo.run()
    assert (run.code, "packages/lib/dist is not built" in run.check("packages/app:tsc")["reason"]) == (
        3,
        True,
    )
    assert repo.run("--allow", "build").places() == [("packages/app/index.ts", 2)]


def test_an_umbrella_folder_judges_each_repository_against_its_own_head(repo):
    umbrella = repo.at(repo.scratch / "umbrella")
    for name in ("one", "two"):
        member = repo.at(umbrella.root / name)
        member.write(GREP)
        member.git("init", "-q")
        member.commit()
    umbrella.write({"two/new.txt": "BAD\n"})
    run = umbrella.run()
    assert (run.places(), run.places("known")) == ([("two/new.txt", 1)], [("two/old.txt", 1)])
    assert [check["id"] for check in run.data["checks"]] == ["two:own"]
    detected = json.loads(umbrella.gate("detect", "--format", "json").stdout)
    assert [check["id"] for check in detected["checks"]] == ["one:own", "two:own"]
