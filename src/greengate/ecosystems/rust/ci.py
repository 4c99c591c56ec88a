"""What `greengate init --ci` writes."""

from greengate.detect.ci_setup import CiSetUp

SET_UP = CiSetUp("1", image="rust:{}", prepare=lambda _project: ["rustup component add clippy rustfmt"])
