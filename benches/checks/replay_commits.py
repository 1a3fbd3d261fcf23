#!/usr/bin/env python3
"""Replay a project's real commits in order, as CI on its main branch would.

It records at the first base. Each commit's selection is scored before it is run, and the run renews the
recordings. Begin with an empty store, or recordings of later commits are there from the start.

    safe        share of commits for which no needed test file was missed
    floor       mean share of the test files that had to run
    selected    mean share chosen, with recordings and without

The last line holds the figures. Exits 1 on a miss.
"""

import argparse
import json
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from checkout import Checkout
from score_commits import Change, read_changes
from selector import Selector


class Row(NamedTuple):
    number: int
    head: str
    needed: int
    floor: float
    selected: int
    by_recording: int
    share: float
    missed: list[str]
    reason: str
    static_selected: int
    static_share: float
    static_missed: list[str]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", metavar="CLONE")
    parser.add_argument("--truth", type=Path, required=True, metavar="TRUTH.json.gz")
    parser.add_argument("--start", type=int, default=0, metavar="I", help="resume; earlier rows come from --save")
    parser.add_argument("--limit", type=int, metavar="N", help="stop after N commits")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list the N widest excesses")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the rows as JSON after each commit")
    Selector.add_arguments(parser)
    args = parser.parse_args()

    changes = list(enumerate(read_changes(args)))[args.start :][: args.limit]
    if not changes:
        parser.error("no commits are left to replay")
    rows = []
    if args.start and args.save and args.save.exists():
        rows = [Row(**row) for row in json.loads(args.save.read_text()) if row["number"] < args.start]

    with Checkout(args.clone) as checkout:
        selector = Selector(args, checkout.root)
        last = changes[0][1].base
        checkout.switch(last)
        selector.record()
        for number, change in changes:
            if change.base != last:
                checkout.switch(change.base)
                run(selector, last, change.base)
            checkout.switch(change.head)
            rows.append(score(selector, number, change))
            print(describe(rows[-1]), flush=True)
            if args.save:
                args.save.write_text(json.dumps([row._asdict() for row in rows], indent=1))
            run(selector, change.base, change.head)
            last = change.head

    for row in sorted(rows, key=lambda row: row.floor - row.share)[: args.show]:
        print(f"chose {row.share:4.0%} {row.head[:10]} {row.reason}")
    print(
        f"safe {statistics.mean(not row.missed for row in rows):.0%} "
        f"({statistics.mean(not row.static_missed for row in rows):.0%} without recordings), "
        f"floor {statistics.mean(row.floor for row in rows):.1%}, "
        f"selected {statistics.mean(row.share for row in rows):.1%} with recordings "
        f"and {statistics.mean(row.static_share for row in rows):.1%} without ({len(rows)} commits)"
    )
    return int(any(row.missed for row in rows))


def run(selector: Selector, base: str, head: str) -> None:
    # Failing tests exit 1. Anything else may mean that nothing was recorded.
    if (status := selector.run(base, head)) not in (0, 1):
        print(f"    running {base[:10]}..{head[:10]} exited {status}", flush=True)


def score(selector: Selector, number: int, change: Change) -> Row:
    selection, static = selector.select(change.base, change.head)
    return Row(
        number=number,
        head=change.head,
        needed=len(change.must),
        floor=change.floor,
        selected=len(selection.files),
        by_recording=selection.by_recording,
        share=selection.share,
        missed=selection.left_out(change.must),
        reason=selection.reason,
        static_selected=len(static.files),
        static_share=static.share,
        static_missed=static.left_out(change.must),
    )


def describe(row: Row) -> str:
    missed = [path + (" (static too)" if path in row.static_missed else "") for path in row.missed]
    return (
        f"{row.number:3} {row.head[:10]} needed {row.needed:3} selected {row.selected:3} "
        f"(graph {row.selected - row.by_recording:3}, recording {row.by_recording:3}) "
        f"static {row.static_selected:3} missed {', '.join(missed) or 'none'}  {row.reason}"
    ).rstrip()


if __name__ == "__main__":
    sys.exit(main())
