from harness import Case

CODE = 'pub fn old() -> Int {\n  "a"\n}\n\npub fn new() ->  Int {\n  1\n}\n'
MANIFEST = 'name = "app"\nversion = "1.0.0"\n'
PROJECT = {".gitignore": "build/\n", "gleam.toml": MANIFEST, "src/app.gleam": CODE}
OTHER = {
    "vendor/other/gleam.toml": MANIFEST.replace("app", "other"),
    "vendor/other/src/other.gleam": "pub const n = 1\n",
}
USES = "import other\n\n" + CODE.replace("1", "other.n")

CASES = [
    Case(
        "gleam-check",
        PROJECT,
        ("src/app.gleam", 2),
        {"src/app.gleam": CODE.replace("1", "1.5")},
        ("src/app.gleam", 6),
        stops=True,
    ),
    Case(
        "gleam-check",
        {
            **PROJECT,
            **OTHER,
            "src/app.gleam": USES,
            "gleam.toml": MANIFEST + '[dependencies]\nother = { path = "vendor/other" }\n',
        },
        ("src/app.gleam", 4),
        {"src/app.gleam": USES.replace("other.n", "other.lost")},
        ("src/app.gleam", 8),
        stops=True,
        setup=("gleam deps download",),
        leak={"gleam.toml": MANIFEST + '[dependencies]\nother = { path = "{root}/vendor/other" }\n'},
        variant="dependant",
    ),
    Case(
        "gleam-format",
        PROJECT,
        ("src/app.gleam", 5),
        {"src/app.gleam": CODE.replace('  "a"', '"a"')},
        ("src/app.gleam", 2),
    ),
]
