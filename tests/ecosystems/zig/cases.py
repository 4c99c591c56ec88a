from harness import Case

BUILD = """\
const std = @import("std");
pub fn build(b: *std.Build) void {
    const module = b.createModule(.{ .root_source_file = b.path("src/main.zig"), .target = b.graph.host });
    b.installArtifact(b.addLibrary(.{ .name = "app", .root_module = module }));
    b.step("test", "").dependOn(&b.addRunArtifact(b.addTest(.{ .root_module = module })).step);
}
"""
CODE = "pub fn double(n: u8) u8 {\n    return n * 2;\n}\n"
SUITE = """\
const std = @import("std");
const double =  @import("double.zig").double;
test "old" {
    try std.testing.expectEqual(1, double(0));
}
test "doubles" {
    try std.testing.expectEqual(4, double(2));
}
"""
PROJECT = {"build.zig": BUILD, "src/double.zig": CODE, "src/main.zig": SUITE}
IMPORT = 'module.addAnonymousImport("double", .{ .root_source_file = .{ .cwd_relative = "{root}/src/double.zig" } });'
EXPORTS = "export fn old() u8 {\n    return 300;\n}\nexport fn young() u8 {\n    return 1;\n}\n"

CASES = [
    Case(
        "zig-fmt",
        PROJECT,
        ("src/main.zig", 2),
        {"src/double.zig": CODE.replace("n * 2", "n*2")},
        ("src/double.zig", 2),
    ),
    Case(
        "zig-build",
        {"build.zig": BUILD, "src/main.zig": EXPORTS},
        ("src/main.zig", 2),
        {"src/main.zig": EXPORTS.replace("1;", "true;")},
        ("src/main.zig", 5),
        stops=True,
    ),
    Case(
        "zig-test",
        PROJECT,
        ("src/main.zig", 4),
        {"src/double.zig": CODE.replace("2", "3")},
        ("src/main.zig", 7),
        leak={
            "build.zig": BUILD.replace("    b.installArtifact", f"    {IMPORT}\n    b.installArtifact"),
            "src/main.zig": SUITE.replace("double.zig", "double"),
        },
    ),
]
