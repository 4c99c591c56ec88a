os: linux
dist: jammy
language: python
python: "3.12"

git:
  depth: false

branches:
  only: [main]

env:
  global:
    - GREENGATE_HOME=$HOME/.greengate

# The default branch's results decide a dependency update while old failures remain.
cache:
  directories:
    - $HOME/.greengate/cache/results

install:
  # Set up the project here: its runtimes, then its dependencies.
  - python3 -m venv /tmp/greengate-venv
  - /tmp/greengate-venv/bin/pip install --quiet "git+https://github.com/YOUR_ORG/greengate@VERSION"

script:
  - /tmp/greengate-venv/bin/greengate ci
