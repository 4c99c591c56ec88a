"""One folder for each ecosystem. Nothing imports one: `tools/registry.py` finds its files by their names.

CONTRIBUTING.md lists the files. Keep each `__init__.py` empty: it loads with any of the others.
"""

#: Searched first and in this order, so that the common ones load little else. Any other folder follows by name.
FIRST = (
    *(
        "python",
        "node",
        "go",
        "rust",
        "ruby",
        "jvm",
        "dotnet",
        "php",
        "cpp",
        "swift",
        "scala",
        "deno",
        "bazel",
    ),
    *("dart", "elixir", "erlang", "gleam", "haskell", "ocaml", "zig", "terraform", "lua", "perl", "shell"),
)
#: It only adds what the others have not found.
LAST = ("make",)
