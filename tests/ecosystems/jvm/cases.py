"""Two modules, of which the one that the other depends on has the old failure."""

from harness import Case

LIBRARY = "package sums;\npublic class Sums { public static int twice(int n) { return n * 2; } }\n"
SUMS, OLD, NEW = (
    "core/src/main/java/sums/Sums.java",
    *(f"{m}/src/test/java/sums/SumsTest.java" for m in ("core", "app")),
)
BROKEN = {SUMS: LIBRARY.replace("2", "3")}


def suite(expected, given):
    return f"""\
package sums;
public class SumsTest {{
    @org.junit.Test public void doubles() {{
        org.junit.Assert.assertEquals({expected}, Sums.twice({given}));
    }}
}}
"""


SOURCES = {SUMS: LIBRARY, OLD: suite(1, 0), NEW: suite(4, 2)}
UNCOMPILED = {SUMS: f'{LIBRARY}class A {{ int a = "a"; }}\n'}
WORSE = {SUMS: f"{UNCOMPILED[SUMS]}class B {{ int b = c; }}\n"}

BUILD = """\
subprojects {
    apply plugin: 'java'
    dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
    test { failFast = true }
}
project(':app') { dependencies { implementation project(':core') } }
"""
GRADLE = {
    ".gitignore": "build/\n.gradle/\n",
    "settings.gradle": "include 'core', 'app'\n",
    "build.gradle": BUILD,
    "gradlew": "#!/bin/sh\necho 'This would download Gradle.' >downloaded\nexit 1\n",
    **SOURCES,
}


def pom(name, rest):
    return f"""\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sums</groupId><artifactId>{name}</artifactId><version>1</version>
  {rest}
</project>
"""


def coordinates(group, artifact, version):
    return f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"


PLUGINS = "".join(
    f"<plugin>{coordinates('org.apache.maven.plugins', f'maven-{name}-plugin', version)}</plugin>"
    for name, version in (("resources", "3.3.1"), ("compiler", "3.13.0"), ("surefire", "3.2.5"))
)
PARENT = f"<parent>{coordinates('sums', 'all', 1)}</parent>"
MAVEN = {
    ".gitignore": "target/\n",
    "pom.xml": pom(
        "all",
        f"""<packaging>pom</packaging>
  <modules><module>core</module><module>app</module></modules>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies><dependency>
    {coordinates("org.junit.jupiter", "junit-jupiter", "5.10.2")}<scope>test</scope>
  </dependency></dependencies>
  <build><plugins>{PLUGINS}</plugins></build>""",
    ),
    "core/pom.xml": pom("core", PARENT),
    "app/pom.xml": pom(
        "app",
        f"{PARENT}<dependencies><dependency>{coordinates('sums', 'core', 1)}</dependency></dependencies>",
    ),
    **{
        path: text.replace("junit.Test", "junit.jupiter.api.Test").replace(
            "Assert.", "jupiter.api.Assertions."
        )
        for path, text in SOURCES.items()
    },
}
ARTIFACTS = (
    ".m2/repository/org/junit/jupiter/junit-jupiter/5.10.2",
    ".m2/repository/org/apache/maven/surefire/surefire-junit-platform/3.2.5",
)
STALE_REPORT = '<testsuite><testcase classname="sums.GoneTest" name="gone"><failure/></testcase></testsuite>'

STYLED = "src/main/java/Sums.java"
LONG = "class Sums {\n    int aNameThatMakesThisLineLongerThanItMayBe;\n}\n"
CHECKSTYLE = {
    ".gitignore": GRADLE[".gitignore"],
    "settings.gradle": "",
    "build.gradle": """\
plugins { id 'java'; id 'checkstyle' }
def jars = ['checkstyle', 'antlr*', 'commons-*', 'guava', 'picocli', 'reflections', 'javassist', 'Saxon-HE']
dependencies { checkstyle fileTree(dir: '/usr/share/java', include: jars.collect { it + '.jar' }) }
""",
    "config/checkstyle/checkstyle.xml": """\
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "configuration_1_3.dtd">
<module name="Checker"><module name="LineLength"><property name="max" value="40"/></module></module>
""",
    STYLED: LONG,
}

CASES = [
    Case(
        "checkstyle",
        CHECKSTYLE,
        (STYLED, 2),
        {STYLED: LONG.replace("Be;\n", "BeByFar;\n    int anotherNameThatIsTooLongForTheLimit;\n")},
        (STYLED, 3),
    ),
    Case(
        "gradle-test",
        GRADLE,
        (OLD, 4),
        BROKEN,
        (NEW, 4),
        leak={"core/build.gradle": "sourceSets.main.java.srcDirs = ['{root}/core/src/main/java']\n"},
    ),
    Case("gradle-build", GRADLE | UNCOMPILED, (SUMS, 3), WORSE, (SUMS, 4), stops=True),
    Case(
        "maven-test",
        MAVEN | {"app/target/surefire-reports/TEST-sums.GoneTest.xml": STALE_REPORT},
        (OLD, 4),
        BROKEN,
        (NEW, 4),
        leak={
            "core/pom.xml": pom(
                "core",
                f"{PARENT}<build><sourceDirectory>{{root}}/core/src/main/java</sourceDirectory></build>",
            )
        },
        needs=ARTIFACTS,
    ),
    Case("maven-build", MAVEN | UNCOMPILED, (SUMS, 3), WORSE, (SUMS, 4), stops=True, needs=ARTIFACTS),
]
