#!/usr/bin/env bash
# Times `git commit` with revgraph's hooks and without, turn by turn, in a scratch clone.
# Exits 1 if the hooks add 20 ms or more to the median.
#
# Example: benches/hooks.sh target/release/revgraph ../flask src/flask/app.py
set -euo pipefail

if (($# < 3)); then
    echo "usage: $0 BINARY CLONE SOURCE_FILE [COMMITS]" >&2
    exit 2
fi
revgraph=$(realpath "$1") clone=$2 file=$3 commits=${4:-30}
limit_microseconds=20000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unset REVGRAPH_STORE
export GIT_CONFIG_GLOBAL=/dev/null
export GIT_{AUTHOR,COMMITTER}_NAME=Benchmark GIT_{AUTHOR,COMMITTER}_EMAIL=benchmark@example.com
for side in plain hooked; do
    git clone --quiet --shared "$clone" "$scratch/$side"
done
"$revgraph" -C "$scratch/hooked" hooks install >/dev/null
"$revgraph" -C "$scratch/hooked" index >/dev/null

for ((round = 0; round < commits; round++)); do
    for side in plain hooked; do
        echo >>"$scratch/$side/$file"
        start=${EPOCHREALTIME/[.,]/}
        git -C "$scratch/$side" commit --quiet --all --message "Edit $round"
        echo $((${EPOCHREALTIME/[.,]/} - start)) >>"$scratch/$side.times"
        # The indexing in the background must not slow the other side's commit.
        sleep 0.3
    done
done

median() {
    sort -n "$scratch/$1.times" | sed -n "$((commits / 2 + 1))p"
}
plain=$(median plain) hooked=$(median hooked)
echo "median of $commits commits: $plain µs without hooks, $hooked µs with, $((hooked - plain)) µs added"
((hooked - plain < limit_microseconds))
