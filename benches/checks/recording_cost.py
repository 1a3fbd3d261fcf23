#!/usr/bin/env python3
"""Time `revgraph record --all` beside a project's own test command, in turns.

    recording_cost.py CLONE --runs 3 -- pytest

The command should run the same tests, without coverage. The last line holds the least time of each.
"""

import argparse
import subprocess
import time


def seconds(command: list[str], folder: str) -> float:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    subprocess.run(command, cwd=folder, stdout=quiet, stderr=quiet, check=False)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", metavar="CLONE")
    parser.add_argument("command", nargs="+", metavar="COMMAND")
    parser.add_argument("--bin", default="revgraph")
    parser.add_argument("--runs", type=int, default=3, metavar="N")
    args = parser.parse_args()

    commands = [args.command, [args.bin, "record", "--all"]]
    runs = [[seconds(command, args.clone) for command in commands] for _ in range(args.runs)]
    plain, recorded = map(min, zip(*runs, strict=True))
    print(f"{plain:.1f} s plain, {recorded:.1f} s recorded: {recorded / plain - 1:+.0%}")


if __name__ == "__main__":
    main()
