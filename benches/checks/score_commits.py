#!/usr/bin/env python3
"""Score `revgraph affected` on a project's real commits.

With --truth, the commits are those of the truth file, each with the test files that had to run.
With --last N, they are the last N on the first-parent line of --rev; nothing is then known of safety.

    safe        share of commits for which no needed test file was missed
    selected    mean share of the test files chosen
    floor       mean share that had to run
    everything  share of commits for which at least nine tenths were chosen

The last line holds the figures. Exits 1 when short of a threshold.
"""

import argparse
import gzip
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Change(NamedTuple):
    base: str
    head: str
    must: frozenset[str] = frozenset()
    floor: float = 0


class Outcome(NamedTuple):
    change: Change
    share: float
    missed: list[str]
    why: str


def output_of(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"`{' '.join(command)}` exited {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def read_changes(args: argparse.Namespace) -> list[Change]:
    if args.truth:
        rows = json.loads(gzip.decompress(args.truth.read_bytes()))["commits"]
        return [Change(r["base"], r["head"], frozenset(r["must"]), len(r["must"]) / r["total"]) for r in rows]
    heads = output_of("git", "-C", args.clone, "rev-list", "--first-parent", "-n", str(args.last), args.rev)
    return [Change(f"{head}~1", head) for head in reversed(heads.split())]


def judge(binary: str, clone: str, change: Change) -> Outcome:
    answer = json.loads(output_of(binary, "-C", clone, "affected", f"{change.base}..{change.head}", "--json"))
    chosen = {test["path"] for test in answer["tests"]}
    # Finding no tests at all saves nothing that can be trusted.
    share = len(chosen) / answer["total"] if answer["total"] and not answer["all"] else 1
    missed = [] if answer["all"] else sorted(change.must - chosen)
    return Outcome(change, share, missed, answer["reason"] or "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", metavar="CLONE")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--truth", type=Path, metavar="TRUTH.json.gz")
    source.add_argument("--last", type=int, metavar="N")
    parser.add_argument("--rev", default="HEAD")
    parser.add_argument("--bin", default="revgraph")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list N misses and the N widest excesses")
    parser.add_argument("--min-safe", type=float, default=0, metavar="S", help="from 0 to 1")
    parser.add_argument("--max-selected", type=float, default=1, metavar="F", help="from 0 to 1")
    args = parser.parse_args()

    outcomes = [judge(args.bin, args.clone, change) for change in read_changes(args)]
    for outcome in [o for o in outcomes if o.missed][: args.show]:
        print(f"missed {outcome.change.base[:10]}..{outcome.change.head[:10]}: {', '.join(outcome.missed[:5])}")
    for outcome in sorted(outcomes, key=lambda o: o.change.floor - o.share)[: args.show]:
        print(f"chose {outcome.share:4.0%} {outcome.change.head[:10]} {outcome.why}")

    safe = statistics.mean(not outcome.missed for outcome in outcomes)
    selected = statistics.mean(outcome.share for outcome in outcomes)
    everything = statistics.mean(outcome.share >= 0.9 for outcome in outcomes)
    floor = statistics.mean(outcome.change.floor for outcome in outcomes)
    known = f"safe {safe:.0%}, floor {floor:.0%}, " if args.truth else ""
    print(f"{known}selected {selected:.0%}, everything {everything:.0%} ({len(outcomes)} commits)")
    return int(safe < args.min_safe or selected > args.max_selected)


if __name__ == "__main__":
    sys.exit(main())
