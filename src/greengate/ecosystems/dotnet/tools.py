"""The .NET SDK's commands."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

DOTNET_BUILD = Tool(
    name="dotnet-build",
    kind=Kind.BUILD,
    command=("dotnet", "build"),
    parser="build",
    # A tree's `obj` names its own projects by their absolute paths, so a mirror must restore for itself. With
    # an empty folder as the only source, a restore takes what is already installed and downloads nothing.
    flags=argv(
        "-p:RestoreSources={report}/ -p:RestoreAdditionalProjectSources= -p:NuGetAudit=false \
        -p:RestoreLockedMode=true"
    ),
    env={
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "TESTINGPLATFORM_TELEMETRY_OPTOUT": "1",
        "DOTNET_NOLOGO": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
        "DOTNET_CLI_UI_LANGUAGE": "en",
        "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
        "MSBUILDDISABLENODEREUSE": "1",
        "MSBUILDTERMINALLOGGER": "off",
        "UseSharedCompilation": "false",
    },
    builds=True,
    valued=words("-c --configuration -f --framework -r --runtime -v --verbosity -o --output"),
    dropped=words("--no-restore -o --output"),
    configs=argv("global.json [Nn]u[Gg]et.[Cc]onfig *.props *.targets *.globalconfig *.ruleset"),
    closed=False,
    # `global.json` picks the SDK.
    shimmed=True,
    install="see https://dotnet.microsoft.com/download",
    verified="10.0.401",
)

DOTNET_TEST = replace(
    DOTNET_BUILD,
    name="dotnet-test",
    kind=Kind.TEST,
    command=("dotnet", "test"),
    parser="trx",
    flags=(*DOTNET_BUILD.flags, "--logger", "trx", "--results-directory", "{report}/"),
    valued=DOTNET_BUILD.valued | words("-l --logger --results-directory --collect --filter -s --settings"),
    dropped=words("--no-restore --no-build -o --output -l --logger --results-directory --collect"),
    verified=None,
)

DOTNET_FORMAT = replace(
    DOTNET_BUILD,
    name="dotnet-format",
    kind=Kind.FORMAT,
    command=("dotnet", "format"),
    parser="dotnet_format",
    defaults=("--verify-no-changes",),
    flags=(),
    # It takes no properties, but MSBuild reads them from the environment.
    env={
        **DOTNET_BUILD.env,
        "RestoreSources": "{report}/",
        "NuGetAudit": "false",
        "RestoreLockedMode": "true",
    },
    red=frozenset({2}),
    valued=words("--severity -v --verbosity --report --binarylog --exclude --include --diagnostics"),
    dropped=words("--no-restore --report --binarylog -v --verbosity --check"),
    required=("--verify-no-changes",),
    sources=("*.cs", "*.vb"),
    fix=("dotnet", "format"),
)

TOOLS = (DOTNET_BUILD, DOTNET_TEST, DOTNET_FORMAT)
