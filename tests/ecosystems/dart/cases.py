from harness import Case

CODE = "int  old() => 1;\nint young() => 2;\n"
PROJECT = {
    ".gitignore": ".dart_tool/\n",
    "pubspec.yaml": "name: app\nenvironment:\n  sdk: ^3.0.0\n",
    "lib/app.dart": CODE,
}

CASES = [
    Case(
        "dart-format",
        PROJECT,
        ("lib/app.dart", 1),
        {"lib/app.dart": CODE.replace("=> 2", "=>2")},
        ("lib/app.dart", 2),
        setup=("dart --suppress-analytics pub get --offline",),
    ),
]
