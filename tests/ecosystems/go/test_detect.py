from greengate.detect import ecosystems

MODULE = {"go.mod": "module example.com/a\n\ngo 1.22\n", "a.go": "", "a_test.go": ""}


def test_a_module_is_built_vetted_formatted_and_tested(commands):
    assert commands({**MODULE, ".golangci.yml": ""}) == {
        "go-build": "go build ./...",
        "go-vet": "go vet ./...",
        "golangci-lint": "golangci-lint run",
        "gofmt": "gofmt -l .",
        "go-test": "go test ./...",
    }


def test_gofmt_stays_out_of_test_data_and_vendored_code(commands):
    files = {"go.mod": MODULE["go.mod"], **dict.fromkeys(["cmd/a.go", "testdata/b.go", "vendor/c/c.go"], "")}
    found = commands({**files, "Makefile": "fmt:\n\tgofmt -s -w .\n"})
    assert found["gofmt"] == "gofmt -l -s cmd"
    assert "go-test" not in found


def test_the_projects_own_test_command_counts_only_if_it_covers_the_module(commands):
    def tested(line):
        return commands({**MODULE, "Makefile": f"test:\n\t{line}\n"})["go-test"]

    assert tested("go test -race -tags x -coverprofile=c.out ./...") == "go test -tags x ./..."
    assert tested("go test ./one") == "go test ./..."


def test_a_module_reads_its_replacements_and_its_workspace(profile):
    files = {f"{top}/{path}": text for top in "abcd" for path, text in MODULE.items()}
    files |= {"go.work": "use (\n\t./a\n\t./b\n)\n", "c/go.mod": "module c\nreplace x => ../d\n"}
    assert [project.depends_on for project in profile(files).projects] == [("b",), ("a",), ("d",), ()]


def test_only_requirements_are_declared():
    declared = ecosystems.find("go").declared
    one = declared("go.mod", "module a\ngo 1.21\nrequire b v1 // indirect\n")
    assert one == declared("go.mod", "module a\ngo 1.22\nrequire (\n\tb v1\n)\n")
    assert one != declared("go.mod", "module a\nrequire b v2\n")


def test_staticcheck_counts_where_it_is_run_or_configured(commands):
    module = {"go.mod": "module m\n", "a.go": ""}
    action = {".github/workflows/ci.yml": "jobs: {a: {steps: [{uses: dominikh/staticcheck-action@v1}]}}"}
    assert "staticcheck" not in commands(module)
    for evidence in (action, {"staticcheck.conf": ""}):
        assert commands(module | evidence)["staticcheck"] == "staticcheck ./..."


def test_a_change_that_breaks_the_module_line_fails(repo):
    repo.commit({"go.mod": "module a\n\ngo 1.21\n", "a.go": "package a\n"})
    repo.write({"go.mod": "go 1.21\n"})
    run = repo.run("--only", "go-vet")
    assert (run.code, "missing module declaration" in run.findings()[0]["message"]) == (1, True)
