name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu there is, so that the package runs on Debian 12 too.
        system: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked -p leet
      - name: The tag is the version
        run: test "$(target/release/leet --version)" = "leet ${GITHUB_REF_NAME#v}"
      - run: target/release/leet demo
      - name: Pack
        run: |
          mkdir packed
          program=leet
          if [[ $RUNNER_OS == Windows ]]; then program=leet.exe; fi
          tar -czf "packed/leet-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" LICENSE-* -C target/release "$program"
          if [[ $RUNNER_OS == Linux ]]; then cp "$(scripts/package)" packed; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: packed

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum leet* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" leet* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
