"""What `greengate init --ci` writes."""

from greengate.detect.ci_setup import CiSetUp

# rustup fetches the toolchain that the project pins.
SET_UP = CiSetUp(
    version="1",
    image="rust:{}",
    prepare=lambda _subject, _version: ["rustup component add clippy rustfmt"],
    brings=lambda _subject, _program: True,
)
