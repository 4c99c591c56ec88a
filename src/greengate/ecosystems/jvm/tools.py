"""Gradle and Maven, with the plugins that check code."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

_CODE = argv("*.java *.kt *.kts *.groovy *.scala")

_GRADLE = Tool(
    name="gradle",
    kind=Kind.BUILD,
    command=("gradle",),
    parser="build",
    flags=argv(
        "--offline --no-daemon --no-scan --no-build-cache --continue --console=plain \
        -Dorg.gradle.configuration-cache=false -Dorg.gradle.unsafe.isolated-projects=false \
        -Porg.gradle.java.installations.auto-download=false -Pandroid.builder.sdkDownload=false \
        -Pkotlin.compiler.execution.strategy=in-process"
    ),
    builds=True,
    valued=words("-x --exclude-task -p --project-dir --tests --console --warning-mode"),
    dropped=words(
        "--scan --daemon --build-cache --console --refresh-dependencies --write-locks -t --continuous"
    ),
    configs=argv("*.gradle *.gradle.kts gradle.properties *.versions.toml gradle-wrapper.properties"),
    closed=False,
    outputs={".gradle/": {}},
    install="./gradlew --version",
)


def _gradle(name: str, kind: Kind, task: str, parser: str) -> Tool:
    return replace(
        _GRADLE, name=name, kind=kind, command=("gradle", task), aliases=(("./gradlew", task),), parser=parser
    )


GRADLE_BUILD = replace(_gradle("gradle-build", Kind.BUILD, "assemble", "build"), verified="9.3.1")
GRADLE_TEST = replace(
    _gradle("gradle-test", Kind.TEST, "test", "jvm_test"),
    flags=(*_GRADLE.flags, "--init-script={assets}/jvm/tests.gradle", "-Pgreengate.reports={report}/"),
    verified="9.3.1",
)
GRADLE_SPOTLESS = replace(
    _gradle("spotless", Kind.FORMAT, "spotlessCheck", "unformatted"),
    fix=argv("gradle --offline --no-daemon spotlessApply"),
)
GRADLE_KTLINT = replace(
    _gradle("ktlint", Kind.LINT, "ktlintCheck", "jvm_lint"),
    sources=_CODE,
    fix=argv("gradle --offline --no-daemon ktlintFormat"),
)
GRADLE_DETEKT = replace(
    _gradle("detekt", Kind.LINT, "detekt", "jvm_lint"),
    sources=_CODE,
    measured_rules=words(
        "LongMethod LongParameterList CyclomaticComplexMethod CognitiveComplexMethod ComplexCondition \
        TooManyFunctions ReturnCount ThrowsCount NestedBlockDepth NamedArguments"
    ),
)
GRADLE_CHECKSTYLE = replace(
    _gradle("checkstyle", Kind.LINT, "checkstyleMain", "jvm_lint"),
    sources=_CODE,
    whole_file_rules=words("FileLength NewlineAtEndOfFile JavadocPackage"),
    measured_rules=words(
        "LineLength FileLength MethodLength MethodCount ParameterNumber CyclomaticComplexity NPathComplexity \
        JavaNCSS ExecutableStatementCount ClassFanOutComplexity ClassDataAbstractionCoupling ReturnCount \
        AnonInnerLength LambdaBodyLength BooleanExpressionComplexity"
    ),
    verified="8.36.1",
)
ANDROID_LINT = _gradle("android-lint", Kind.LINT, "lint", "jvm_lint")

_MAVEN = Tool(
    name="maven",
    kind=Kind.BUILD,
    command=("mvn",),
    parser="build",
    # javac can write a file's first class before it fails on the second, and Maven then calls the file up to
    # date. A negative granularity has it compiled again.
    flags=argv(
        "--offline --batch-mode --fail-at-end -Dstyle.color=never -Dscan=false -Dmaven.build.cache.enabled=false \
        -DlastModGranularityMs=-2000000000"
    ),
    builds=True,
    valued=words("-f --file -pl --projects -P --activate-profiles -s --settings -T --threads -D"),
    dropped=words("-U --update-snapshots -ff --fail-fast -fn --fail-never -q --quiet"),
    configs=argv("pom.xml maven.config jvm.config extensions.xml maven-wrapper.properties"),
    closed=False,
    install="./mvnw --version",
)


def _maven(name: str, kind: Kind, goal: str, parser: str) -> Tool:
    return replace(
        _MAVEN, name=name, kind=kind, command=("mvn", goal), aliases=(("./mvnw", goal),), parser=parser
    )


MAVEN_BUILD = replace(_maven("maven-build", Kind.BUILD, "compile", "build"), verified="3.8.7")
MAVEN_TEST = replace(
    _maven("maven-test", Kind.TEST, "test", "jvm_test"),
    # Otherwise the modules that depend on one with a failing test are skipped.
    flags=(*_MAVEN.flags, "-Dmaven.test.failure.ignore=true", "-Dsurefire.skipAfterFailureCount=0"),
    collects=("target/surefire-reports/TEST-*.xml",),
    verified="3.8.7",
)
MAVEN_SPOTLESS = replace(
    _maven("maven-spotless", Kind.FORMAT, "spotless:check", "unformatted"),
    fix=argv("mvn --offline spotless:apply"),
)
MAVEN_CHECKSTYLE = replace(
    _maven("maven-checkstyle", Kind.LINT, "checkstyle:check", "jvm_lint"),
    sources=_CODE,
    whole_file_rules=GRADLE_CHECKSTYLE.whole_file_rules,
    measured_rules=GRADLE_CHECKSTYLE.measured_rules,
)

TOOLS = (
    *(
        GRADLE_BUILD,
        GRADLE_TEST,
        GRADLE_SPOTLESS,
        GRADLE_KTLINT,
        GRADLE_DETEKT,
        GRADLE_CHECKSTYLE,
        ANDROID_LINT,
    ),
    *(MAVEN_BUILD, MAVEN_TEST, MAVEN_SPOTLESS, MAVEN_CHECKSTYLE),
)
