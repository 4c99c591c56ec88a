name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.11" }
      - uses: actions/setup-node@v7
        with: { node-version: "22" }
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  # Neither of these has been run yet. They install the wheel and gate small changes from end to end.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.11" }
      - run: python -m pip install . hypothesis mypy pytest pytest-timeout ruff uv
      - run: python -m pytest tests/test_system.py tests/baseline/test_match.py tests/test_text_and_globs.py
