from harness import Case

CODE = "local app = {}\nfunction app.double(n)\n\treturn n * 2\nend\nprint( old)\nreturn app\n"
SUITE = """\
local app = require("app")
describe("double", function()
\tit("old", function()
\t\tassert.equal(1, app.double(0))
\tend)
\tit("doubles", function()
\t\tassert.equal(4, app.double(2))
\tend)
end)
"""
PROJECT = {"app.lua": CODE, ".luacheckrc": "", "selene.toml": "", "stylua.toml": ""}
CHANGE = {"app.lua": CODE.replace("n * 2", "n  * young")}

CASES = [
    *(
        Case(tool, PROJECT, ("app.lua", 5), CHANGE, ("app.lua", 3))
        for tool in ("luacheck", "selene", "stylua")
    ),
    Case(
        "busted",
        {
            "lua/app.lua": CODE,
            ".busted": "return { _all = { verbose = true } }\n",
            "spec/app_spec.lua": SUITE,
        },
        ("spec/app_spec.lua", 4),
        {"lua/app.lua": CODE.replace("2", "3")},
        ("spec/app_spec.lua", 7),
        leak={"spec/app_spec.lua": SUITE.replace('require("app")', 'dofile("{root}/lua/app.lua")')},
    ),
]
