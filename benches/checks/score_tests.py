#!/usr/bin/env python3
"""Score a test selector against the tests that really execute each edited function.

A truth file pins a commit and lists edits. Each makes one function throw, and names the
test files that execute it and so must be selected. Every edit becomes a dangling commit in
CLONE (its work tree, index and refs are left alone) for `revgraph affected` to judge. With
--codegraph, CLONE must be checked out at the pinned commit and indexed by `codegraph init`.

Figures, counted within the test files in scope:

    safe      share of edits for which no must-test was missed
    recall    share of (edit, must-test) pairs selected
    selected  mean share of the test files chosen
    floor     mean share of the test files that must run

The last line holds the figures. Exits 1 when short of a threshold, 2 when scoring failed.
"""

import argparse
import functools
import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypedDict

IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "score"), ("EMAIL", "score@invalid"), ("DATE", "@0 +0000"))
}
CODEGRAPH_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


class Edit(TypedDict):
    path: str
    symbol: str
    offset: int
    insert: str
    must: list[int]


def run(*command: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> bytes:
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | (env or {}), check=False)
    if done.returncode:
        error = done.stderr.decode(errors="replace").strip()
        raise OSError(f"`{' '.join(command)}` exited {done.returncode}: {error}")
    return done.stdout


def commit_edit(clone: str, base: str, edit: Edit) -> str:
    path, offset = edit["path"], edit["offset"]
    old = run("git", "-C", clone, "cat-file", "blob", f"{base}:{path}")
    new = old[:offset] + edit["insert"].encode() + old[offset:]
    with tempfile.TemporaryDirectory() as scratch:
        env = IDENTITY | {"GIT_INDEX_FILE": os.path.join(scratch, "index")}

        def git(*args: str, stdin: bytes = b"") -> str:
            return run("git", "-C", clone, *args, stdin=stdin, env=env).decode().strip()

        mode = git("ls-tree", base, "--", path).split()[0]
        blob = git("hash-object", "-w", "--stdin", stdin=new)
        git("read-tree", base)
        git("update-index", "--add", "--cacheinfo", mode, blob, path)
        return git("commit-tree", "--no-gpg-sign", "-p", base, "-m", "edit", git("write-tree"))


def ask_revgraph(binary: str, clone: str, base: str, edit: Edit, tests: list[str]) -> set[str]:
    span = f"{base}..{commit_edit(clone, base, edit)}"
    answer = json.loads(run(binary, "-C", clone, "affected", span, "--json"))
    return set(tests) if answer["all"] else {test["path"] for test in answer["tests"]}


@functools.cache
def ask_codegraph(binary: str, clone: str, path: str) -> set[str]:
    answer = run(binary, "affected", path, "--quiet", "--path", clone, env=CODEGRAPH_OFFLINE)
    return set(answer.decode().splitlines())


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("truth", type=Path, metavar="TRUTH.json.gz")
    add("clone", metavar="CLONE", help="a git repository that holds the pinned commit")
    add("--bin", default="revgraph", help="the revgraph binary")
    add("--codegraph", metavar="BIN", help="score this CodeGraph binary instead")
    add("--limit", type=int, metavar="N", help="score only the first N edits")
    add("--show", type=int, default=0, metavar="N", help="list the N worst misses and excesses")
    add("--min-safe", type=float, default=0.0, metavar="S", help="a share, from 0 to 1")
    add("--max-selected", type=float, default=1.0, metavar="F", help="a share, from 0 to 1")
    args = parser.parse_args()
    if args.limit is not None and args.limit < 1:
        parser.error("--limit must be at least 1")
    if not (0 <= args.min_safe <= 1 and 0 <= args.max_selected <= 1):
        parser.error("thresholds are shares, from 0 to 1")
    return args


def main() -> int:
    args = parse_args()
    truth = json.loads(gzip.decompress(args.truth.read_bytes()))
    tests: list[str] = truth["tests"]
    edits: list[Edit] = truth["edits"][: args.limit]
    if args.codegraph:
        head = run("git", "-C", args.clone, "rev-parse", "HEAD").decode().strip()
        if head != truth["commit"]:
            raise ValueError(f"{args.clone} is not checked out at {truth['commit']}")

    missed: list[set[str]] = []
    extra: list[set[str]] = []
    for edit in edits:
        if args.codegraph:
            chosen = ask_codegraph(args.codegraph, args.clone, edit["path"])
        else:
            chosen = ask_revgraph(args.bin, args.clone, truth["commit"], edit, tests)
        must = {tests[index] for index in edit["must"]}
        missed.append(must - chosen)
        extra.append(chosen.intersection(tests) - must)

    for label, errors in (("missed", missed), ("extra", extra)):
        for edit, files in sorted(zip(edits, errors), key=lambda row: -len(row[1]))[: args.show]:
            if files:
                sample = ", ".join(sorted(files)[:3])
                print(f"{label} {len(files):3}  {edit['path']} {edit['symbol']}: {sample}")

    pairs = sum(len(edit["must"]) for edit in edits)
    found = pairs - sum(map(len, missed))
    slots = len(edits) * len(tests)
    safe = missed.count(set()) / len(edits)
    selected = (found + sum(map(len, extra))) / slots
    print(
        f"{truth['repo']}: safe {safe:.1%}, recall {found / pairs:.1%}, selected {selected:.1%}, "
        f"floor {pairs / slots:.1%} ({len(edits)} edits, {len(tests)} test files)"
    )
    return int(safe < args.min_safe or selected > args.max_selected)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, KeyError, TypeError) as error:
        print(f"scoring failed: {type(error).__name__}: {error}", file=sys.stderr)
        sys.exit(2)
