from harness import Case

PROJECT = {
    "dune-project": "(lang dune 2.9)\n",
    "lib/dune": "(library\n (name app))\n",
    "lib/app.ml": "let double n = n * 2\n",
}
TRIPLES = {"lib/app.ml": "let double n = n * 3\n"}
PRINTS = {
    "test/dune": "(test (name t) (libraries app))\n",
    "test/t.ml": 'let () = Printf.printf "%d\\n-\\n%d\\n" (App.double 0) (App.double 2)\n',
    "test/t.expected": "1\n-\n4\n",
}
ALCOTEST = """\
let case name want n = Alcotest.test_case name `Quick (fun () -> Alcotest.(check int) "same" want (App.double n))
let () = Alcotest.run "app" [ ("double", [ case "old" 1 0; case "doubles" 4 2 ]) ]
"""
OUNIT = """\
open OUnit2
let case name want n = name >:: fun _ -> assert_equal want (App.double n)
let () = run_test_tt_main ("double" >::: [ case "old" 1 0; case "doubles" 4 2 ])
"""


def framework(library, text):
    files = {**PROJECT, "test/dune": f"(test (name t) (libraries app {library}))\n", "test/t.ml": text}
    return Case("dune-test", files, (None, None), TRIPLES, (None, None), variant=library)


CASES = [
    Case(
        "dune-build",
        {**PROJECT, "lib/old.ml": "let n : int = 'a'\n"},
        ("lib/old.ml", 1),
        {"lib/young.ml": "let a = 1\nlet b = lost\n"},
        ("lib/young.ml", 2),
        stops=True,
    ),
    Case(
        "dune-fmt",
        {
            "dune-project": "(lang dune 2.9)\n(formatting (enabled_for dune))\n",
            "Makefile": "fmt:\n\tdune build @fmt\n",
            "a/dune": "(library\n (name  a))\n",
        },
        ("a/dune", 2),
        {"b/dune": "(library\n (name b)\n (libraries  a))\n"},
        ("b/dune", 3),
    ),
    Case(
        "dune-test",
        {**PROJECT, **PRINTS},
        ("test/t.expected", 1),
        TRIPLES,
        ("test/t.expected", 3),
        variant="expected",
        counts=False,
        leak={"test/dune": '(test (name t) (libraries app) (action (run cat "{root}/lib/app.ml")))\n'},
    ),
    framework("alcotest", ALCOTEST),
    framework("ounit2", OUNIT),
]
