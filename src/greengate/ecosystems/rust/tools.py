"""Cargo's commands."""

from __future__ import annotations

import re

from greengate.model import Kind
from greengate.tools.entries import argv, narrowing, words
from greengate.tools.tool import Argv, Tool
from greengate.values import replace

_DROPPED = "--message-format --offline --keep-going --timings --locked --frozen"


def denies_warnings(words: Argv) -> bool:
    return re.search(r"(?:-D ?|--deny[ =])warnings\b", " ".join(words)) is not None


def _past_denied_lints(words: Argv) -> Argv:
    """A denied lint would stop at the first crate. The parser makes the warnings errors again."""
    return (*words, "--cap-lints=warn") if denies_warnings(words) else words


def _captured(words: Argv) -> Argv:
    """Only captured output, in the default format, can be put down to its test."""
    return tuple(word for word in words if word not in ("--nocapture", "--no-capture", "-q", "--quiet"))


CARGO_CHECK = Tool(
    name="cargo-check",
    kind=Kind.TYPECHECK,
    command=("cargo", "check"),
    parser="cargo",
    defaults=("--workspace", "--all-targets"),
    flags=argv("--message-format=json --offline --keep-going"),
    flags_with={"Cargo.lock": ("--locked",)},
    env={"RUSTUP_AUTO_INSTALL": "0"},
    red=frozenset({101}),
    valued=words(
        "-p --package --exclude -F --features --target --target-dir --manifest-path --profile -j --jobs \
        --bin --test --example --bench --message-format --color --config -Z"
    ),
    switches=words(
        "--workspace --all --all-targets --all-features --no-default-features --lib --bins --tests --benches \
        --examples --doc -r --release --locked --frozen -q --quiet -v --verbose --no-deps"
    ),
    dropped=words(_DROPPED),
    sources=("*.rs",),
    configs=argv("Cargo.toml Cargo.lock config.toml rust-toolchain rust-toolchain.toml"),
    closed=False,
    shimmed=True,
    needs_dependencies=True,
    outputs={"target/": {"CARGO_TARGET_DIR": "{cache}/target"}, "Cargo.lock": {}},
    related=narrowing("rust", "check_related"),
    install="see https://rustup.rs",
    minimum="1.74",
    verified="1.95.0",
)

CLIPPY = replace(
    CARGO_CHECK,
    name="clippy",
    kind=Kind.LINT,
    command=("cargo", "clippy"),
    arrange=_past_denied_lints,
    related=None,
    dropped=words(f"{_DROPPED} --fix --allow-dirty --allow-staged --allow-no-vcs --broken-code"),
    configs=(*CARGO_CHECK.configs, "clippy.toml", ".clippy.toml"),
    measured_rules=words("clippy::too_many_arguments clippy::too_many_lines clippy::cognitive_complexity"),
    fix=argv("cargo clippy --fix --allow-dirty --allow-staged --workspace --all-targets"),
    install="rustup component add clippy",
)

CARGO_FMT = Tool(
    name="cargo-fmt",
    kind=Kind.FORMAT,
    command=("cargo", "fmt"),
    parser="rustfmt",
    defaults=("--all", "--check"),
    env={**CARGO_CHECK.env, "CARGO_NET_OFFLINE": "true"},
    valued=words("-p --package --manifest-path --message-format --emit"),
    switches=words("--all --check"),
    dropped=words("--message-format --emit -q --quiet -v --verbose -l --files-with-diff"),
    required=("--check",),
    sources=("*.rs",),
    configs=argv("Cargo.toml rustfmt.toml .rustfmt.toml rust-toolchain rust-toolchain.toml"),
    shimmed=True,
    fix=("cargo", "fmt", "--all"),
    install="rustup component add rustfmt",
    verified="1.95.0",
)

CARGO_TEST = replace(
    CARGO_CHECK,
    name="cargo-test",
    kind=Kind.TEST,
    command=("cargo", "test"),
    parser="cargo_test",
    defaults=("--workspace",),
    flags=argv("--message-format=json --offline --no-fail-fast"),
    dropped=words(f"{_DROPPED} --no-fail-fast -q --quiet"),
    arrange=_captured,
    sources=(),
    related=narrowing("rust", "test_related"),
    select=narrowing("rust", "select"),
)

TOOLS = (CARGO_CHECK, CLIPPY, CARGO_FMT, CARGO_TEST)
