# Pushing a tag such as v1.0.0 drafts a release: the page, and a program for each system with the page inside it.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: .ci/page
      - uses: actions/upload-artifact@v5
        with:
          name: page
          path: target/wainwright.html
          if-no-files-found: error

  program:
    needs: page
    strategy:
      matrix:
        include:
          # An older system's build runs on newer ones too.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, name: linux }
          - { os: macos-15, target: aarch64-apple-darwin, name: macos }
          - { os: macos-15-intel, target: x86_64-apple-darwin, name: macos-intel }
          # Without this flag the program would need Visual C++'s libraries.
          - { os: windows-2025, target: x86_64-pc-windows-msvc, name: windows, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      NAME: wainwright-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      # The packs are embedded as they are checked out, and must be the same on every system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          name: page
          path: target
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo install --locked --path . --target "$TARGET" --root target/installed
        env:
          WAINWRIGHT_PAGE: target/wainwright.html
      - name: Try it in an empty folder
        run: |
          mkdir target/empty && cd target/empty
          ../installed/bin/wainwright build kage/extraction-car
          ../installed/bin/wainwright share . --rules kage --output players.html
      - name: Pack it
        run: |
          mkdir "target/$NAME"
          cp -R target/installed/bin/* README.md LICENSE-* docs "target/$NAME"
          cp rulesets/cepheus-ships/LICENSE.md "target/$NAME/LICENSE-cepheus-ships.md"
          cp rulesets/cepheus-vehicles/LICENSE.md "target/$NAME/LICENSE-cepheus-vehicles.md"
          cd target && mkdir packed
          if [ "$RUNNER_OS" = Windows ]; then 7z a "packed/$NAME.zip" "$NAME"; else tar czf "packed/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: target/packed/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: program
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
