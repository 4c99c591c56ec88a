"""What `greengate init --ci` writes."""

from greengate.detect.ci_setup import CiSetUp

SET_UP = CiSetUp("1", image="golang:{}", github=("actions/setup-go@v5", "stable"))
