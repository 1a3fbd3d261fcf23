#!/usr/bin/env bash
# Builds revgraph from the action's own sources, so that the two are of one version.
set -euo pipefail

# The workspace may pin an older Rust.
cd "$GITHUB_ACTION_PATH"
toolchain=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
cargo=(cargo)
if command -v rustup >/dev/null; then
    rustup toolchain install "$toolchain" --profile minimal --no-self-update
    cargo=(rustup run "$toolchain" cargo)
fi
"${cargo[@]}" install --locked --path . --root "$RUNNER_TEMP/revgraph"
