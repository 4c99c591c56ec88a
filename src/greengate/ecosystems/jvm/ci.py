"""What `greengate init --ci` writes."""

from greengate.detect.ci_setup import CiSetUp, Subject, pinned_in


def _pinned(subject: Subject) -> str | None:
    """Gradle looks for exactly the toolchain that a build names."""
    named = subject.project.runtimes.get("java", "").removeprefix(">=")
    is_toolchain = subject.project.package_manager == "gradle" and named and int(named) >= 17
    pinned = pinned_in(".java-version", tools=("java",))(subject)
    return pinned.removeprefix("1.").partition(".")[0] if pinned else named if is_toolchain else None


SET_UP = CiSetUp(
    version="21",
    version_pattern=r"\d+",
    pinned=_pinned,
    github="actions/setup-java@v5",
    inputs=lambda version: {"distribution": "temurin", "java-version": version},
)
