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
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: revgraph-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable install --locked --path . --root "$NAME" --no-track
      - name: Run the main job
        run: |
          "$NAME/bin/revgraph" diff HEAD~1..HEAD
          "$NAME/bin/revgraph" verify --rev HEAD
      - name: Pack
        run: |
          mkdir "$NAME/completions"
          for shell in bash zsh fish powershell; do
            "$NAME/bin/revgraph" completions "$shell" > "$NAME/completions/revgraph.$shell"
          done
          "$NAME/bin/revgraph" man "$NAME/man/man1"
          cp README.md LICENSE-* "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: "*.tar.gz"

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes -- *.tar.gz SHA256SUMS
