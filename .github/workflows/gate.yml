name: Gate
on: [pull_request, merge_group]
permissions:
  contents: read
concurrency:
  group: gate-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true
jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        # A fork never gets the repository's own runners.
        target: >-
          ${{ fromJSON((github.event_name == 'merge_group' || github.event.pull_request.head.repo.full_name == github.repository)
          && vars.CLGATE_TARGETS || '[{"runner": "ubuntu-24.04", "device": "cpu"}]') }}
        shard: [1/2, 2/2]
    runs-on: ${{ matrix.target.runner }}
    timeout-minutes: 30
    outputs:
      jobs: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        with:
          device: ${{ matrix.target.device }}
          shard: ${{ matrix.shard }}
          build: scripts/build clgate-bench
          suite: build/bin/clgate-bench
          verdict: ${{ runner.temp }}/verdict.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: verdict-${{ strategy.job-index }}
          path: ${{ runner.temp }}/verdict.json
          overwrite: true

  # The check to require. It runs whatever became of the shards: a skipped job counts as passed.
  verdict:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: verdict-*
          path: verdicts
      - run: scripts/build clgate
      - run: scripts/ci/merge verdicts "$JOBS"
        env:
          JOBS: ${{ needs.shard.outputs.jobs }}
          MATRIX_RESULT: ${{ needs.shard.result }}
