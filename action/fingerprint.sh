#!/usr/bin/env bash
# Gives a hash of the action's sources as the output `hash`, for the keys of the caches.
# `hashFiles` cannot do that: it sees only the workspace.
set -euo pipefail

cd "$GITHUB_ACTION_PATH"
hash=$(
    find Cargo.toml Cargo.lock build.rs hooks queries src -type f | LC_ALL=C sort |
        git hash-object --no-filters --stdin-paths | git hash-object --stdin
)
echo "hash=${hash:0:16}" >>"$GITHUB_OUTPUT"
