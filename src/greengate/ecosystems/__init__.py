"""One folder for each ecosystem. Nothing imports one: `tools/registry.py` finds its files by their names.

| file | holds |
| --- | --- |
| `detect.py` | `ECOSYSTEM`: how to find its projects, their checks and their environment |
| `tools.py` | `TOOLS`: how to run each tool |
| `parsers/NAME.py` | `parse`, for output that no shared parser reads |
| `scripts.py` | `scripts` and `follow`, where its manifests define commands |
| `syntax.py` | `LANGUAGES`: how the syntax tier parses its files |

Only `detect.py` is required, and `data/` does without even that.
Keep `__init__.py` empty: it loads with any of the others.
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
