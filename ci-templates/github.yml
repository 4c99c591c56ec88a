name: greengate

on:
  pull_request:
  merge_group:
  workflow_dispatch:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  greengate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      # Set up the project here: its runtimes, then its dependencies.
      # The default branch's results decide a dependency update while old failures remain.
      - uses: actions/cache/restore@v6
        with:
          path: ${{ runner.temp }}/greengate/cache/results
          key: greengate-${{ runner.os }}-${{ github.event.pull_request.base.sha || github.sha }}
          restore-keys: greengate-${{ runner.os }}-
      - uses: actions/cache@v6 # the packages that the Action needs
        with:
          path: ${{ runner.temp }}/greengate-packages
          key: packages-for-greengate-${{ runner.os }}-${{ hashFiles('.github/workflows/*', '.pre-commit-config.yaml') }}
      - uses: YOUR_ORG/greengate@VERSION
      - if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: actions/cache/save@v6
        with:
          path: ${{ runner.temp }}/greengate/cache/results
          key: greengate-${{ runner.os }}-${{ github.sha }}
