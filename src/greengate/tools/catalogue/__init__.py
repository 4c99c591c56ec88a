"""One module for each family of tools, with its entries in `TOOLS`. A family is named for its ecosystem."""

FAMILIES: tuple[str, ...] = (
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
    "shell",
)
