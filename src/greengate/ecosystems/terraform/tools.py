"""Terraform, OpenTofu and TFLint. Nothing here initialises, plans or tests: those reach a network."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

_SOURCES = argv("*.tf *.tofu *.tfvars")

VALIDATE = Tool(
    name="terraform-validate",
    kind=Kind.TYPECHECK,
    command=("terraform", "validate"),
    parser="terraform_validate",
    flags=("-json",),
    env={"CHECKPOINT_DISABLE": "1"},
    dropped=words("-json"),
    sources=(*_SOURCES, "*.tf.json", "*.tftest.hcl"),
    # `file()` and `templatefile()` can name any file.
    closed=False,
    version=("version",),
    needs_dependencies=True,
    install="see https://developer.hashicorp.com/terraform/install",
    verified="1.11.4",
)

FORMAT = Tool(
    name="terraform-fmt",
    kind=Kind.FORMAT,
    command=("terraform", "fmt"),
    parser="terraform_fmt",
    defaults=("-check", "{files}"),
    flags=("-diff", "-no-color"),
    env=VALIDATE.env,
    red=frozenset({2, 3}),
    dropped=words("-diff -write -list -recursive -no-color --check --diff --recursive"),
    required=("-check",),
    sources=_SOURCES,
    version=VALIDATE.version,
    file_flags=(),
    fix=("terraform", "fmt"),
    install=VALIDATE.install,
    verified="1.11.4",
)

_TOFU = "see https://opentofu.org/docs/intro/install/"
TOFU_VALIDATE = replace(
    VALIDATE, name="tofu-validate", command=("tofu", "validate"), install=_TOFU, verified="1.11.5"
)
TOFU_FORMAT = replace(
    FORMAT, name="tofu-fmt", command=("tofu", "fmt"), fix=("tofu", "fmt"), install=_TOFU, verified="1.11.5"
)

TFLINT = Tool(
    name="tflint",
    kind=Kind.LINT,
    command=("tflint",),
    parser="tflint",
    flags=("--format=json",),
    env={"TFLINT_DISABLE_VERSION_CHECK": "1"},
    red=frozenset({1, 2}),
    valued=words("-f --format -c --config --only --enable-rule --disable-rule --var-file --chdir"),
    switches=words("--recursive --no-color"),
    dropped=words("-f --format --fix --force --langserver"),
    sources=VALIDATE.sources,
    configs=(".tflint*.hcl",),
    whole_file_rules=words("terraform_required_version terraform_standard_module_structure"),
    fix=("tflint", "--fix"),
    install="see https://github.com/terraform-linters/tflint#installation",
    verified="0.62.1",
)

TOOLS = (VALIDATE, TOFU_VALIDATE, TFLINT, FORMAT, TOFU_FORMAT)
