# Save as .github/workflows/gui.yml, and set the repository's variable LEET_GIT to LEET's git URL.
name: GUI tests

on: [pull_request]

jobs:
  shard:
    runs-on: ubuntu-latest # It has Chrome and Rust.
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "${{ vars.LEET_GIT }}" leet
      - run: leet run tests --shard "$SHARD/3" --retries 1 --out "runs/$SHARD"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: run-${{ matrix.shard }}
          path: runs
          include-hidden-files: true # The repro scripts.

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: runs
          merge-multiple: true
      - run: cargo install --locked --git "${{ vars.LEET_GIT }}" leet
      - run: leet report runs/* --html report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
