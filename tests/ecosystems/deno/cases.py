from harness import Case

MANIFEST = '{ "exports": "./mod.ts", "imports": { "lib": "./mod.ts" } }\n'
MODULE = 'export const a: any = 1;\nexport const b: number = "b";\nexport const  c = 3;\n'
STATIC = {"deno.json": MANIFEST, "mod.ts": MODULE}
LIBRARY = "export const double = (n: number) => n * 2;\n"
SUITE = """\
import { double } from "lib";
Deno.test("old", () => {
  throw new Error("old");
});
Deno.test("doubles", async (t) => {
  await t.step("two", () => {
    if (double(2) !== 4) throw new RangeError("not four");
  });
});
"""


def added(line):
    return {"mod.ts": f"{MODULE}{line}\n"}


CASES = [
    Case("deno-lint", STATIC, ("mod.ts", 1), added("export const d: any = 1;"), ("mod.ts", 4)),
    Case("deno-check", STATIC, ("mod.ts", 2), added('export const d: number = "d";'), ("mod.ts", 4)),
    Case("deno-fmt", STATIC, ("mod.ts", 3), added("export const d=4"), ("mod.ts", 4)),
    Case(
        "deno-test",
        {"deno.json": MANIFEST, "mod.ts": LIBRARY, "mod_test.ts": SUITE},
        ("mod_test.ts", 3),
        {"mod.ts": LIBRARY.replace("2", "3")},
        ("mod_test.ts", 7),
        leak={"deno.json": '{ "imports": { "lib": "{root}/mod.ts" } }\n'},
    ),
]
