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
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Set up the project here: its runtimes, then its dependencies.
      # The default branch's results decide a dependency update while old failures remain.
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/greengate/cache/results
          key: greengate-${{ runner.os }}-${{ github.event.pull_request.base.sha || github.sha }}
          restore-keys: greengate-${{ runner.os }}-
      - uses: YOUR_ORG/greengate@VERSION
      - if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/greengate/cache/results
          key: greengate-${{ runner.os }}-${{ github.sha }}
