name: History
on:
  push:
    branches: [main]
permissions: {}
jobs:
  measure:
    strategy:
      fail-fast: false
      matrix:
        target: >-
          ${{ fromJSON(vars.CLGATE_TARGETS || '[{"runner": "ubuntu-24.04", "device": "cpu"}]') }}
    runs-on: ${{ matrix.target.runner }}
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: scripts/build clgate clgate-bench
      - run: scripts/record-history --history runs -- --device "$DEVICE"
        env:
          DEVICE: ${{ matrix.target.device }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: runs-${{ strategy.job-index }}
          path: runs
          overwrite: true

  record:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: runs-*
          merge-multiple: true
          path: runs
      - run: scripts/ci/store-history runs
      - run: scripts/plot-history --history runs
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/report

  publish:
    needs: record
    if: ${{ !cancelled() && needs.record.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
