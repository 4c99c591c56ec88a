"""What `greengate init --ci` writes."""

from greengate.detect.ci_setup import CiSetUp, pinned_in

SET_UP = CiSetUp(
    version="3.4",
    version_pattern=r"\d+\.\d+",
    pinned=pinned_in(".ruby-version", tools=("ruby",)),
    image="ruby:{}",
    github="ruby/setup-ruby@v1",
    inputs=lambda version: {"ruby-version": version},
    brings=lambda subject, _program: subject.has("Gemfile", "gems.rb"),
)
