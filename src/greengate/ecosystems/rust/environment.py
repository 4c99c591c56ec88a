"""Cargo resolves crates from each tree's own lockfile, but trusts the file times in its build folder."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from greengate.detect import leaks
from greengate.detect.ecosystem import Environment

INSTALLED = ("vendor",)
CACHES = ("target",)
STAMPS = ("Cargo.lock",)
# With a shared folder the base would run the candidate's binary, and leave its own for the work tree.
MIRROR_ENV: Mapping[str, str] = {
    "CARGO_TARGET_DIR": "{cache}/target",
    "CARGO_BUILD_BUILD_DIR": "{cache}/target",
}
_SETTINGS = ("RUSTFLAGS", "RUSTDOCFLAGS", "RUSTUP_TOOLCHAIN", "CARGO_BUILD_", "CARGO_ENCODED_", "CLIPPY_")

audit = leaks.manifest_audit("Cargo.toml", "config.toml")


def environment(root: Path, _dir: str, variables: Mapping[str, str]) -> Environment:
    return Environment(marker=leaks.variables_marker(variables, _SETTINGS, root))
