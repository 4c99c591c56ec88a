from harness import Case

HEAD = 'terraform {\n  required_version = ">= 1.0"\n}\n'
MAIN = HEAD + 'output "old" {\n  value =  var.old\n}\noutput "young" {\n  value = 1\n}\n'
CALLER = MAIN.replace("value = 1", "value = module.part.n")
CALL = 'module "part" {\n  source = "./part"\n}\n'
PART = 'output "n" {\n  value = 1\n}\n'
UNUSED = HEAD + "locals {\n  old = 1\n}\n"


def cases(program, files):
    old, new = ("main.tf", 5), ("main.tf", 8)
    return [
        Case(
            f"{program}-fmt",
            {**files, "main.tf": MAIN},
            old,
            {"main.tf": MAIN.replace("= 1\n}", "=1\n}")},
            new,
        ),
        Case(
            f"{program}-validate",
            {
                **files,
                ".gitignore": ".terraform/\n",
                "main.tf": CALLER,
                "call.tf": CALL,
                "part/main.tf": PART,
            },
            old,
            {"main.tf": CALLER.replace("part.n", "part.lost")},
            new,
            stops=True,
            setup=(f"CHECKPOINT_DISABLE=1 {program} init -backend=false",),
            leak={"call.tf": CALL.replace("./part", "{root}/part")},
        ),
    ]


CASES = [
    *cases("terraform", {}),
    *cases("tofu", {".opentofu-version": "1.11.5\n"}),
    Case(
        "tflint",
        {".tflint.hcl": "", "main.tf": UNUSED},
        ("main.tf", 5),
        {"main.tf": UNUSED + "locals {\n  young = 1\n}\n"},
        ("main.tf", 8),
    ),
]
