#!/usr/bin/env python3
"""Score `revgraph affected` on seeded changes that are not edits of a function's body.

    score_changes.py CLONE --count 100 -- pytest --continue-on-collection-errors --junitxml={junit}
    score_changes.py CLONE --count 100 -- python manage.py test
    score_changes.py CLONE --count 100 -- go test -json ./...

It records once at HEAD. Each change is committed on top of HEAD, and the whole suite is run on it. A file
is broken if one of its cases fails that did not fail at HEAD. A miss is a broken file that is not
selected, or is selected without any of its failing cases, and that fails again in a second run.

Changes after which the project does not compile or start, or the suite hangs, are counted apart. They
are misses if no test that they stop is selected.

Mocks and addresses are left alone, but broken code can do anything: run it without a network.
The last line holds the figures. Exits 1 on a miss.
"""

import argparse
import json
import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from checkout import Checkout
from mutations.choose import choose
from mutations.model import KINDS, Project
from selector import Selection, Selector
from suite import WHOLE_FILE, Results, Suite

RAN, UNSTARTABLE, HUNG = "ran", "cannot start", "hung"
DIFF_LINES = 60


class Trial(NamedTuple):
    """What a change did to the tests. It holds whatever revgraph selects."""

    base: str
    commit: str
    kind: str
    summary: str
    status: str
    # The failing cases by file. Unless the suite ran, every file that it may have stopped.
    failing: dict[str, list[str]]
    flaky: list[str]


class Outcome(NamedTuple):
    trial: Trial
    selection: Selection
    static: Selection


def main() -> int:
    args, command = parse_arguments()
    with Checkout(args.clone) as checkout:
        if args.list:
            for mutation in choose(read_project(checkout), args.kinds, args.count, args.seed):
                print(f"{mutation.kind}: {mutation.summary}")
            return 0
        selector = Selector(args, checkout.root)
        outcomes: list[Outcome] = []
        for outcome in (
            rescore(args, checkout, selector) if args.rescore else try_all(args, command, checkout, selector)
        ):
            outcomes.append(outcome)
            print_outcome(checkout, len(outcomes), outcome)
            if args.save:
                args.save.write_text(json.dumps([o.trial._asdict() for o in outcomes], indent=1))
    if not outcomes:
        sys.exit("There is no change of these kinds.")
    print_figures(outcomes)
    return int(any(missed(o.trial, o.selection) for o in outcomes))


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", metavar="CLONE")
    parser.add_argument("--count", type=int, default=50, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, metavar="KIND", help=" ".join(KINDS))
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="by default 30 and 4 times the first run")
    parser.add_argument("--list", action="store_true", help="only name the changes")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the changes and their failures as JSON")
    parser.add_argument("--rescore", type=Path, metavar="FILE", help="select again for saved changes; runs no test")
    Selector.add_arguments(parser)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    if not (command or args.list or args.rescore):
        parser.error("give the test command after --")
    return args, command


def read_project(checkout: Checkout) -> Project:
    return Project(checkout.root, checkout.paths("ls-files"))


def rescore(args: argparse.Namespace, checkout: Checkout, selector: Selector) -> Iterator[Outcome]:
    for trial in [Trial(**row) for row in json.loads(args.rescore.read_text())]:
        if trial.kind in args.kinds:
            checkout.switch(trial.commit)
            yield Outcome(trial, *selector.select(trial.base, trial.commit))


def try_all(args: argparse.Namespace, command: list[str], checkout: Checkout, selector: Selector) -> Iterator[Outcome]:
    base = checkout.start
    mutations = choose(read_project(checkout), args.kinds, args.count, args.seed)
    suite = Suite(checkout.root, command, checkout.paths("ls-files"))
    started = time.monotonic()
    before = suite.run()
    seconds = time.monotonic() - started
    if before.unstartable or not before.files:
        sys.exit(f"The tests do not run at HEAD:\n{before.output[-3000:]}")
    print(f"{len(before.files)} test files in {seconds:.0f} s; {len(before.failures)} cases fail at HEAD", flush=True)
    suite.timeout = args.timeout or 30 + 4 * seconds
    checkout.switch(base)
    selector.record()

    for mutation in mutations:
        checkout.switch(base)
        mutation.apply(checkout.root)
        commit = checkout.commit(mutation.summary)
        selection, static = selector.select(base, commit)
        trial = Trial(base, commit, mutation.kind, mutation.summary, *compare(before, suite.run()), flaky=[])
        if missed(trial, selection) or missed(trial, static):
            checkout.switch(commit)
            status, again = compare(before, suite.run())
            steady = {path: cases for path, cases in again.items() if path in trial.failing}
            trial = trial._replace(status=status, failing=steady, flaky=sorted(trial.failing.keys() ^ again.keys()))
        yield Outcome(trial, selection, static)


def compare(before: Results, after: Results) -> tuple[str, dict[str, list[str]]]:
    failing: dict[str, list[str]] = {}
    for path, case in sorted(after.failures - before.failures):
        failing.setdefault(path, []).append(case)
    if after.unstartable or (after.timed_out and not failing):
        return UNSTARTABLE if after.unstartable else HUNG, {p: [WHOLE_FILE] for p in failing or sorted(before.files)}
    return RAN, failing


def missed(trial: Trial, selection: Selection) -> list[str]:
    left_out = selection.left_out(trial.failing)
    if trial.status != RAN:
        return left_out if len(left_out) == len(trial.failing) else []
    if selection.everything:
        return []
    return [path for path, cases in trial.failing.items() if not runs_any(selection.files.get(path, []), cases)]


def runs_any(selected: list[str] | None, failing: list[str]) -> bool:
    if selected is None or (selected and WHOLE_FILE in failing):
        return True
    return any(names_in(chosen) <= names_in(case) for chosen in selected for case in failing)


def names_in(case: str) -> set[str]:
    return set(re.findall(r"\w+", case.partition("[")[0]))


def print_outcome(checkout: Checkout, number: int, outcome: Outcome) -> None:
    trial, selection, static = outcome
    effect = f"broke {len(trial.failing)}"
    if trial.status != RAN:
        effect = f"{trial.status}, {len(selection.left_out(trial.failing))} of {len(trial.failing)} left out"
    print(
        f"{number:3} {trial.commit[:10]} {trial.kind:10} selected {len(selection.files):3} "
        f"static {len(static.files):3} {effect}: {trial.summary}"
    )
    for path in trial.flaky:
        print(f"    flaky {path}")
    misses, static_misses = missed(trial, selection), missed(trial, static)
    for path in misses:
        cases = f", its cases {', '.join(trial.failing[path][:3])}" if path in selection.files else ""
        print(f"    MISSED {path}{cases} ({'static too' if path in static_misses else 'only with recordings'})")
    for path in sorted(set(static_misses) - set(misses)):
        print(f"    missed only without recordings: {path}")
    if misses or static_misses:
        diff = checkout.git("diff", "--no-color", "--find-renames", trial.base, trial.commit).splitlines()
        for line in diff[:DIFF_LINES] + ["..."] * (len(diff) > DIFF_LINES):
            print(f"    | {line[:200]}")
    sys.stdout.flush()


def print_figures(outcomes: list[Outcome]) -> None:
    print(f"\n{'kind':10} changes  broke  apart misses static | selected static")
    for kind in KINDS:
        if group := [o for o in outcomes if o.trial.kind == kind]:
            counts, share, static_share = figures(group)
            print(f"{kind:10} {' '.join(f'{count:6}' for count in counts)}  | {share:8.0%} {static_share:6.0%}")
    for status in (UNSTARTABLE, HUNG):
        if group := [o for o in outcomes if o.trial.status == status]:
            empty = sum(not (o.selection.files or o.selection.everything) for o in group)
            left_out = [len(o.selection.left_out(o.trial.failing)) for o in group]
            print(
                f"{status}: {len(group)} changes, {empty} with an empty selection, "
                f"{sum(map(bool, left_out))} that left files out ({sum(left_out)} in all)"
            )
    (changes, broke, apart, misses, static_misses), share, static_share = figures(outcomes)
    print(
        f"{changes} changes, {broke} broke a test, {apart} more counted apart, {misses} misses "
        f"({static_misses} without recordings), selected {share:.1%} with recordings and {static_share:.1%} without"
    )


def figures(outcomes: list[Outcome]) -> tuple[list[int], float, float]:
    counts = [
        len(outcomes),
        sum(o.trial.status == RAN and bool(o.trial.failing) for o in outcomes),
        sum(o.trial.status != RAN for o in outcomes),
        sum(bool(missed(o.trial, o.selection)) for o in outcomes),
        sum(bool(missed(o.trial, o.static)) for o in outcomes),
    ]
    return (
        counts,
        statistics.mean(o.selection.share for o in outcomes),
        statistics.mean(o.static.share for o in outcomes),
    )


if __name__ == "__main__":
    sys.exit(main())
