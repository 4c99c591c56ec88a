from harness import Case

CODE = "module App where\n\ndouble :: Int -> Int\ndouble n = n * 2\n\none :: Int\none =  (1)\n"
PACKAGE = """\
cabal-version: 2.4
name: app
version: 0.1
library
  exposed-modules: App
  hs-source-dirs: src
  build-depends: base
  default-language: Haskell2010
"""
SUITE = """\
test-suite spec
  type: exitcode-stdio-1.0
  main-is: Spec.hs
  hs-source-dirs: test
  build-depends: base, app, {}
  default-language: Haskell2010
"""
HSPEC = """\
import App
import Test.Hspec
main = hspec $ describe "double" $ do
  it "old" $ double 0 `shouldBe` 1
  it "doubles" $ double 2 `shouldBe` 4
"""
TASTY = """\
import App
import Test.Tasty
import Test.Tasty.HUnit
main = defaultMain $ testGroup "double" [testCase "old" $ double 0 @?= 1,
  testCase "doubles" $ double 2 @?= 4]
"""
PROJECT = {
    ".gitignore": "dist-newstyle/\n",
    "app.cabal": PACKAGE,
    "src/App.hs": CODE,
    ".hlint.yaml": "[]\n",
    ".ormolu": "",
}
OLD, NEW = ("src/App.hs", 7), ("src/App.hs", 4)
BROKEN = CODE.replace("(1)", "'a'")


def tested(variant, libraries, text, **rest):
    files = {**PROJECT, "app.cabal": PACKAGE + SUITE.format(libraries), "test/Spec.hs": text}
    change = {"src/App.hs": CODE.replace("2", "3")}
    return Case(
        "cabal-test", files, ("test/Spec.hs", 4), change, ("test/Spec.hs", 5), variant=variant, **rest
    )


CASES = [
    Case("hlint", PROJECT, OLD, {"src/App.hs": CODE.replace("n * 2", "n * (2)")}, NEW),
    Case("ormolu", PROJECT, OLD, {"src/App.hs": CODE.replace("n * 2", "n  * 2")}, NEW),
    Case(
        "cabal-build",
        {**PROJECT, "src/App.hs": BROKEN},
        OLD,
        {"src/App.hs": BROKEN.replace("2", "True")},
        NEW,
        stops=True,
    ),
    tested(
        "hspec",
        "hspec",
        HSPEC,
        leak={"app.cabal": PACKAGE.replace(": src", ": {root}/src") + SUITE.format("hspec")},
    ),
    tested("tasty", "tasty, tasty-hunit", TASTY),
]
