from harness import Case

LIBRARY = "def double_of(n)\n  n * 2\nend\n"
BROKEN = {"lib/sums.rb": LIBRARY.replace("2", "3")}
RULES = "AllCops:\n  DisabledByDefault: true\nStyle/StringLiterals:\n  Enabled: true\n"
GEMFILE = 'gem "rspec"\ngem "sums", path: "sums"\n'
GEMSPEC = 'Gem::Specification.new("sums", "1.0") { |s| s.summary = "Sums"; s.authors = ["Tests"] }\n'
SPEC = """\
require "sums"
RSpec.describe "sums" do
  it "is old" do
    expect(1).to eq(2)
  end
  it "doubles" do
    expect(double_of(2)).to eq(4)
  end
end
"""
RAKEFILE = 'require "bundler/setup"\nrequire "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }\n'
MINITEST = """\
require "minitest/autorun"
require "sums"
class SumsTest < Minitest::Test
  def test_old
    raise "old"
  end
  def test_doubles
    assert_equal 4, double_of(2)
  end
end
"""
TEST_UNIT = MINITEST.replace("minitest/autorun", "test/unit").replace(
    "Minitest::Test", "Test::Unit::TestCase"
)

RAILS = {
    ".gitignore": "log/\ntmp/\n",
    "Gemfile": 'gem "railties"\ngem "minitest"\n',
    "bin/rails": """\
#!/usr/bin/env ruby
APP_PATH = File.expand_path("../config/application", __dir__)
require "bundler/setup"
require "rails/commands"
""",
    "config/application.rb": """\
require "rails"
require "rails/test_unit/railtie"
class Shop < Rails::Application
  config.eager_load = false
end
""",
    "lib/sums.rb": LIBRARY,
    "test/a_test.rb": MINITEST.replace('require "sums"', 'require_relative "../lib/sums"'),
}

CASES = [
    Case(
        "rails-test",
        RAILS,
        ("test/a_test.rb", 5),
        BROKEN,
        ("test/a_test.rb", 8),
        setup=("bundle install --local",),
    ),
    Case(
        "rubocop",
        {".rubocop.yml": RULES, "a.rb": 'puts "a"\n'},
        ("a.rb", 1),
        {"a.rb": 'puts "a"\nputs "b"\n'},
        ("a.rb", 2),
    ),
    Case(
        "rspec",
        {
            "Gemfile": GEMFILE,
            "sums/sums.gemspec": GEMSPEC,
            "sums/lib/sums.rb": LIBRARY,
            "spec/a_spec.rb": SPEC,
        },
        ("spec/a_spec.rb", 4),
        {"sums/lib/sums.rb": BROKEN["lib/sums.rb"]},
        ("spec/a_spec.rb", 7),
        leak={".rspec": "-I {root}/sums/lib\n"},
        setup=("bundle install --local",),
    ),
    *(
        Case(
            "rake-test",
            # With no lockfile, and none ignored, Bundler would leave one behind.
            {
                "Gemfile": f'gem "rake"\ngem "{gem}"\n',
                "Rakefile": RAKEFILE,
                "lib/sums.rb": LIBRARY,
                "test/a_test.rb": suite,
            },
            ("test/a_test.rb", 5),
            BROKEN,
            ("test/a_test.rb", 8),
            variant=gem,
        )
        for gem, suite in (("minitest", MINITEST), ("test-unit", TEST_UNIT))
    ),
]
