"""`dotnet test` needs packages from NuGet, so it has no case here."""

from harness import Case

PROJECT = """\
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
</Project>
"""
COMMON = {
    ".gitignore": "bin/\nobj/\n",
    ".editorconfig": "root = true\n[*.cs]\ncsharp_space_after_cast = false\n",
    "All.slnx": '<Solution><Project Path="Sums/Sums.csproj" /></Solution>\n',
    "Sums/Sums.csproj": PROJECT,
}
A, B = "Sums/A.cs", "Sums/B.cs"
SHARED = '<ItemGroup><Compile Include="{root}/Shared/C.cs" /></ItemGroup></Project>'


def source(name, member):
    return f"class {name}\n{{\n    public {member};\n}}\n"


CASES = [
    Case(
        "dotnet-build",
        {
            **COMMON,
            "Sums/Sums.csproj": PROJECT.replace("</Project>", SHARED.replace("{root}", "..")),
            A: source("A", 'int a = "a"'),
            "Shared/C.cs": source("C", "int c = 1"),
        },
        (A, 3),
        {"Shared/C.cs": source("C", 'int c = "c"')},
        ("Shared/C.cs", 3),
        stops=True,
        leak={"Sums/Sums.csproj": PROJECT.replace("</Project>", SHARED)},
    ),
    Case(
        "dotnet-format",
        {**COMMON, A: source("A", "int  a = 1")},
        (A, 3),
        {B: source("B", "int b  = 1")},
        (B, 3),
    ),
]
