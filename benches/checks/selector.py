"""Ask the revgraph under test for selections, and have it record."""

import argparse
import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from score_commits import output_of

# The other runners run a selected file whole.
RUN_BY_CASE = {"pytest", "go"}


class Selection(NamedTuple):
    everything: bool
    share: float
    reason: str
    # The cases that run, or None for the whole file.
    files: dict[str, list[str] | None]
    by_recording: int

    def left_out(self, paths: Iterable[str]) -> list[str]:
        return [] if self.everything else sorted(set(paths) - set(self.files))


class Selector:
    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--bin", default="revgraph")
        parser.add_argument("--no-record", action="store_true", help="for a revgraph that has no recordings")
        parser.add_argument("--runner-arg", action="append", default=[], metavar="ARG", help="as --runner-arg=-x")
        parser.add_argument("--log", type=Path, default=Path(os.devnull), help="takes what revgraph's test runs print")

    def __init__(self, args: argparse.Namespace, clone: Path) -> None:
        self.command: list[str] = [args.bin, "-C", str(clone)]
        self.records: bool = not args.no_record
        self.runner_args = [f"--runner-arg={argument}" for argument in args.runner_arg]
        self.log: Path = args.log

    def select(self, base: str, head: str) -> tuple[Selection, Selection]:
        """The selection with recordings, and the one without."""
        selection = self.ask(f"{base}..{head}")
        return selection, self.ask(f"{base}..{head}", "--static") if self.records else selection

    def ask(self, *arguments: str) -> Selection:
        answer = json.loads(output_of(*self.command, "affected", *arguments, "--json"))
        tests = answer["tests"]
        files = {test["path"]: test["cases"] if test.get("runner") in RUN_BY_CASE else None for test in tests}
        share = len(files) / answer["total"] if answer["total"] and not answer["all"] else 1
        by_recording = sum(test.get("evidence") == "recording" for test in tests)
        return Selection(answer["all"], share, answer["reason"] or "", files, by_recording)

    def record(self) -> None:
        if self.records and (status := self.run_logged("record")):
            print(f"`record` exited {status}; --log keeps its output", flush=True)

    def run(self, base: str, head: str) -> int:
        """Runs the selection in the checkout, and returns the exit status."""
        return self.run_logged("affected", f"{base}..{head}", "--run", *(["--record"] if self.records else []))

    def run_logged(self, *arguments: str) -> int:
        command = [*self.command, *arguments, *self.runner_args]
        with self.log.open("a") as log:
            print("$", *command, file=log, flush=True)
            return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
