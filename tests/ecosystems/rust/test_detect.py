from greengate.detect import ecosystems

CRATE = {"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": "#[test]\nfn a() {}\n"}


def with_ci(*lines):
    return {**CRATE, ".travis.yml": f"script: {list(lines)}"}


def test_a_crate_is_checked_linted_formatted_and_tested(commands):
    assert list(commands(CRATE)) == ["cargo-check", "clippy", "cargo-fmt", "cargo-test"]


def test_a_crate_without_tests_has_no_test_check(commands):
    assert "cargo-test" not in commands({**CRATE, "src/lib.rs": "pub fn a() {}\n"})


def test_tools_that_the_projects_ci_leaves_out_are_not_its_tools(commands):
    assert list(commands(with_ci("cargo test"))) == ["cargo-check", "cargo-test"]


def test_the_projects_lint_levels_apply_to_the_whole_workspace(commands):
    found = commands(
        with_ci("cargo clippy --all-features -- -D warnings", "cargo test -p a", "cargo fmt -- --check")
    )
    assert found["clippy"] == "cargo clippy --workspace --all-features -- -D warnings"
    assert found["cargo-test"] == "cargo test --workspace"
    assert found["cargo-fmt"] == "cargo fmt --all --check"


def test_only_the_formatter_keeps_a_named_toolchain(profile):
    checks = profile(with_ci("cargo +nightly fmt --check", "cargo +beta test")).checks
    assert {check.id: check.env for check in checks if check.env} == {
        "cargo-fmt": {"RUSTUP_TOOLCHAIN": "nightly"}
    }


def test_a_workspace_is_checked_once_and_what_it_excludes_apart(profile):
    files = {f"crates/{name}/Cargo.toml": f'[package]\nname = "{name}"\n' for name in "abc"}
    files["crates/b/Cargo.toml"] += "[dependencies]\na.workspace = true\n"
    root = '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/c"]\ndependencies.a.path = "crates/a"\n'
    found = profile({**files, "Cargo.toml": root})
    assert {check.dir for check in found.checks} == {".", "crates/c"}
    assert found.projects[2].depends_on == ("crates/a",)


def test_only_dependencies_are_declared():
    declared = ecosystems.find("rust").declared
    one = declared("Cargo.toml", '[package]\nversion = "1"\n[dependencies]\na = "1"\n')
    assert one == declared("Cargo.toml", '[package]\nversion = "2"\n[dependencies.a]\nversion = "1"\n')
    assert one != declared("Cargo.toml", '[dependencies]\na = "2"\n')
