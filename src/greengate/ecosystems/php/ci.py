"""What `greengate init --ci` writes."""

from greengate.detect.ci_setup import CiSetUp, pinned_in

SET_UP = CiSetUp(
    version="8.4",
    version_pattern=r"\d+\.\d+",
    pinned=pinned_in(".php-version", tools=("php",)),
    github="shivammathur/setup-php@v2",
    inputs=lambda version: {"php-version": ".".join(version.split(".")[:2])},
    brings=lambda subject, program: (
        program.replace("phpcs", "php_codesniffer") in subject.text("composer.json")
    ),
)
