# Pull requests on three machines. Keep github.yml for pushes: it leaves the results that the shards restore.
name: greengate (sharded)

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      # Set up the project here: its runtimes, then its dependencies.
      - uses: actions/cache/restore@v6
        with:
          path: ${{ runner.temp }}/greengate/cache/results
          key: greengate-${{ runner.os }}-${{ github.event.pull_request.base.sha || github.sha }}
          restore-keys: greengate-${{ runner.os }}-
      - uses: actions/cache@v6 # the packages that the Action needs
        with:
          path: ${{ runner.temp }}/greengate-packages
          key: packages-for-greengate-${{ runner.os }}-${{ hashFiles('.github/workflows/*', '.pre-commit-config.yaml') }}
      - id: gate
        uses: YOUR_ORG/greengate@VERSION
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - if: ${{ !cancelled() && steps.gate.outputs.json }}
        uses: actions/upload-artifact@v7
        with:
          name: greengate-${{ matrix.shard }}
          path: ${{ steps.gate.outputs.json }}
          overwrite: true

  # The one job to require. It always runs, because GitHub counts a skipped job as passed.
  greengate:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: greengate-*
          path: shards
      - uses: YOUR_ORG/greengate@VERSION
        with:
          combine: shards
