from harness import Case

COMPOSER = '{"name": "a/sums", "autoload": {"psr-4": {"App\\\\": "src/"}}}\n'
LIBRARY = "<?php\nnamespace App;\nclass Sums { static function double($n) { return $n * 2; } }\n"
SETTINGS = """\
<phpunit bootstrap="vendor/autoload.php">
  <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>
</phpunit>
"""
SUITE = """\
<?php
class SumsTest extends PHPUnit\\Framework\\TestCase {
    function testOld() {
        throw new Exception("old");
    }
    function testDoubles() {
        $this->assertSame(4, App\\Sums::double(2));
    }
}
"""
RULES = '<ruleset name="a"><file>src</file><rule ref="Generic.PHP.LowerCaseConstant"/></ruleset>\n'

CASES = [
    Case(
        "phpcs",
        {"composer.json": COMPOSER, "phpcs.xml": RULES, "src/a.php": "<?php\n$a = TRUE;\n"},
        ("src/a.php", 2),
        {"src/a.php": "<?php\n$a = TRUE;\n$b = TRUE;\n"},
        ("src/a.php", 3),
    ),
    Case(
        "phpunit",
        {
            ".gitignore": "vendor/\n",
            "composer.json": COMPOSER,
            "phpunit.xml.dist": SETTINGS,
            "src/Sums.php": LIBRARY,
            "tests/SumsTest.php": SUITE,
        },
        ("tests/SumsTest.php", 4),
        {"src/Sums.php": LIBRARY.replace("2", "3")},
        ("tests/SumsTest.php", 7),
        leak={"phpunit.xml.dist": SETTINGS.replace("vendor/", "{root}/vendor/")},
        setup=("COMPOSER_ALLOW_SUPERUSER=1 composer dump-autoload",),
    ),
]
