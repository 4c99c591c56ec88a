"""What the review looks for in a change."""

from greengate.review.cases import IT, METHOD, Found, TestSyntax
from greengate.review.hiding import WARNINGS
from greengate.review.markers import Marker
from greengate.review.skips import is_on_a_test, stops_a_test
from greengate.review.stubs import is_unfinished
from greengate.review.suppressions import TO_THE_END, code, comment

SUPPRESSIONS = (
    code("csharp", rf"#\s?(?:pragma warning disable|nullable disable){TO_THE_END}"),
    code("csharp fsharp", r"\[<?(?:assembly: ?)?[\w.]{0,60}SuppressMessage\b|#nowarn\b"),
    code("vbnet", rf"#Disable Warning{TO_THE_END}"),
    code("vbnet", r"<(?:Assembly: ?)?[\w.]{0,60}SuppressMessage\b"),
    comment("csharp", r"ReSharper disable\b"),
)
SKIPS = (
    Marker("csharp fsharp", r"\[<?(?:Fact|Theory)\([^\n]{0,120}?\bSkip(?= ?=)"),
    Marker("csharp fsharp", r"(?:\[<?|, ?)Ignore(?=[(\]>])", counts=is_on_a_test),
    Marker("vbnet", r"<(?:Fact|Theory)\([^\n]{0,120}?\bSkip(?= ?:=)"),
    Marker("vbnet", r"(?:<|, ?)Ignore(?=[(>])", counts=is_on_a_test),
    Marker("csharp vbnet", r"\bAssert\.(?:Ignore|Skip|Inconclusive)\(", counts=stops_a_test),
)
STUBS = (Marker("vbnet", r"\bThrow New (?:System\.)?NotImplementedException\b", counts=is_unfinished),)
LOOSENED = (
    Marker("xml", r"<TreatWarningsAsErrors>false\b|<Nullable>disable\b", hides=WARNINGS),
    Marker("xml", r"<NoWarn>(?=(?P<codes>[^<\n]*+))", hides=WARNINGS),
)
TEST_SYNTAX = (
    TestSyntax("csharp", (rf"\[(?:Fact|Theory|Test|TestMethod){METHOD}",), found=Found.ANYWHERE),
    TestSyntax(
        "vbnet",
        (
            r"<(?:Fact|Theory|Test|TestMethod)\b(?:[^\n]{0,300}+\n[ \t]*+(?=<)){0,30}+[^\n]{0,300}>\s{1,80}+"
            r"(?:\w++ ){0,3}(?:Sub|Function) (\w++)",
        ),
        found=Found.ANYWHERE,
    ),
    TestSyntax("fsharp", (r"\[<(?:Fact|Theory|Test)\b[^\n]{0,200}\s{1,80}let (?:``([^`\n]++)``|(\w++))", IT)),
)
DEBUG_STATEMENTS = (Marker("csharp vbnet fsharp", r"\bDebugger\.(?:Break|Launch)\("),)
