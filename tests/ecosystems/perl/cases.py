from harness import Case

CODE = 'package App;\nuse strict;\nsub double { return $_[0] * 2 }\nsub one    { return  eval "1" }\n1;\n'
SUITE = """\
use strict;
use Test::More;
use App;
is App::double(0), 1, 'old';
is App::double(2), 4, 'doubles';
done_testing;
"""
PROJECT = {
    "cpanfile": "",
    "lib/App.pm": CODE,
    ".perlcriticrc": "",
    "Makefile": "fmt:\n\tperltidy -b lib/*.pm\n",
}
CHANGE = {"lib/App.pm": CODE.replace("$_[0] * 2", 'eval  "2"')}

CASES = [
    *(
        Case(tool, PROJECT, ("lib/App.pm", 4), CHANGE, ("lib/App.pm", 3))
        for tool in ("perlcritic", "perltidy")
    ),
    Case(
        "prove",
        {**PROJECT, "t/app.t": SUITE},
        ("t/app.t", 4),
        {"lib/App.pm": CODE.replace("2", "3")},
        ("t/app.t", 5),
        leak={"t/app.t": SUITE.replace("use App;", "use lib '{root}/lib'; use App;")},
    ),
]
