name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install the oldest Rust that we support
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal --component clippy,rustfmt --target wasm32-wasip2
          rustup default "$rust"
      - name: Install the fonts that the browser tests need
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends fonts-noto-cjk
      # A release is built from nothing.
      - if: github.ref_type != 'tag'
        uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: cargo-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - run: ./run test
      - name: Check that the lock files were up to date
        run: git diff --exit-code
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: dist/dsh-pages.tgz
          if-no-files-found: error

  installed:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: npm install --global ./dsh-pages.tgz
      - name: Use preview, the shelf and the git tools
        run: node host-test/installed.mjs
