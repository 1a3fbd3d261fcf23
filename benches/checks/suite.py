"""Run a project's whole test suite, and tell which cases of which files failed. Knows nothing of revgraph."""

import contextlib
import json
import os
import posixpath
import re
import signal
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

UNITTEST_FAILURE = re.compile(r"^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)", re.MULTILINE)
UNLOADED = "unittest.loader._FailedTest"
GO_TEST = re.compile(r"^func ((?:Test|Example|Fuzz)\w*)\(", re.MULTILINE)
# The name of the case when a file fails as a whole.
WHOLE_FILE = ""


@dataclass
class Results:
    files: set[str] = field(default_factory=set)
    # Pairs of a file and a case. A failure that belongs to no known file has `?` and its name for a file.
    failures: set[tuple[str, str]] = field(default_factory=set)
    # The code did not compile, or the runner stopped before it could report.
    unstartable: bool = False
    timed_out: bool = False
    output: str = ""


class Suite:
    def __init__(self, root: Path, command: list[str], tracked: list[str]) -> None:
        self.root = root
        self.command = command
        self.tracked = set(tracked)
        self.timeout: float | None = None
        # Each dotted name that a Python file or package may have, whatever folder is on the path.
        self.modules: dict[str, str] = {}
        for path in sorted(tracked, key=lambda path: -path.count("/")):
            if path.endswith(".py"):
                parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
                self.modules |= {".".join(parts[start:]): path for start in range(len(parts))}

    def run(self) -> Results:
        if any("{junit}" in argument for argument in self.command):
            return self.run_junit()
        return self.run_go() if "-json" in self.command else self.run_unittest()

    def execute(self, command: list[str]) -> Results:
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                command, cwd=self.root, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
            timed_out = False
            try:
                process.wait(self.timeout)
            except subprocess.TimeoutExpired:
                timed_out = True
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            log.seek(0)
            return Results(timed_out=timed_out, output=log.read().decode(errors="replace"))

    def module_file(self, dotted: str) -> str | None:
        while dotted and dotted not in self.modules:
            dotted = dotted.rpartition(".")[0]
        return self.modules.get(dotted)

    def tests_in(self, path: str) -> list[str]:
        """The Python test files that cannot run when this module or package cannot be imported."""
        folder = path.removesuffix("__init__.py")
        inside = [p for p in self.tracked if p.startswith(folder) and re.search(r"(^|/)test[^/]*\.py$", p)]
        return [p for p in inside if (self.root / p).exists() and b"def test" in (self.root / p).read_bytes()]

    def run_junit(self) -> Results:
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "junit.xml")
            results = self.execute([argument.replace("{junit}", str(report)) for argument in self.command])
            try:
                groups = list(ElementTree.parse(report).iter("testsuite"))
            except (OSError, ElementTree.ParseError):
                groups = []
        passed = False
        for group in groups:
            for case in group.findall("testcase"):
                owner, name = case.get("classname", ""), case.get("name", "")
                # pytest's `file` is where an inherited test is defined, so the class comes first.
                stated = [owner, case.get("file", ""), group.get("file", ""), group.get("name", "")]
                paths = [path.removeprefix(f"{self.root}/") for path in stated]
                found = [self.module_file(owner or name)] if not any(self.is_script(p) for p in paths) else []
                path = next((p for p in [*found, *paths] if p and p in self.tracked), f"?{owner or name}")
                results.files.add(path)
                if case.find("failure") is not None or case.find("error") is not None:
                    results.failures.add((path, f"{owner}.{name}" if owner else WHOLE_FILE))
                elif case.find("skipped") is None:
                    passed = True
        results.unstartable = not passed and not results.timed_out
        return results

    def is_script(self, path: str) -> bool:
        return path in self.tracked and not path.endswith(".py")

    def run_unittest(self) -> Results:
        results = self.execute(self.command)
        results.output = re.sub(r"\x1b\[[\d;]*m", "", results.output)
        results.files = set(self.tests_in(""))
        for name, owner in UNITTEST_FAILURE.findall(results.output):
            if not owner.startswith(UNLOADED):
                results.failures.add((self.module_file(owner) or f"?{owner}", f"{owner}.{name}"))
            elif path := self.module_file(name):
                results.failures |= {(test, WHOLE_FILE) for test in self.tests_in(path)}
            else:
                results.failures.add((f"?{name}", WHOLE_FILE))
        ran = re.search(r"^Ran [1-9]\d* tests? in ", results.output, re.MULTILINE)
        results.unstartable = not ran and not results.timed_out
        return results

    def run_go(self) -> Results:
        """A panic or an exit stops a package, so its other tests are run on until each has had its turn."""
        files = self.go_tests()
        waiting = {package: set(tests) for package, tests in files.items()}
        results = Results()
        only: list[str] = []
        while waiting:
            run = self.execute([*self.command, "-count=1", *only])
            results.output += run.output
            results.timed_out |= run.timed_out
            actions = go_actions(run.output)
            results.unstartable |= not actions and not run.timed_out
            stopped = {}
            for package in waiting.keys() & actions.keys():
                tests = actions[package]
                if tests.pop(WHOLE_FILE, "") in ("pass", "skip"):
                    results.files |= {files[package][test] for test in waiting[package] & tests.keys()}
                    continue
                had_turn = {test for test in waiting[package] & tests.keys() if tests[test] != "pause"}
                failed = {test for test in had_turn if tests[test] not in ("pass", "skip")}
                results.files |= {files[package][test] for test in had_turn}
                results.failures |= {(files[package][test], test) for test in failed}
                if not failed and not only:
                    results.unstartable |= not had_turn
                    results.failures |= {(path, WHOLE_FILE) for path in files[package].values()}
                elif had_turn and waiting[package] - had_turn:
                    stopped[package] = waiting[package] - had_turn
            waiting = stopped
            only = [f"-run=^({'|'.join(sorted(test for tests in waiting.values() for test in tests))})$"]
        return results

    def go_tests(self) -> dict[str, dict[str, str]]:
        """The file of each test, by its package's import path."""
        module = re.findall(r"^module\s+(\S+)", (self.root / "go.mod").read_text(), re.MULTILINE)[0]
        tests: dict[str, dict[str, str]] = defaultdict(dict)
        for path in sorted(self.tracked):
            if path.endswith("_test.go") and (self.root / path).exists():
                package = posixpath.dirname(f"{module}/{path}")
                tests[package] |= dict.fromkeys(GO_TEST.findall((self.root / path).read_text()), path)
        return {package: found for package, found in tests.items() if found}


def go_actions(output: str) -> dict[str, dict[str, str]]:
    """The last thing that happened to each top-level test of each package, and to the package itself."""
    actions: dict[str, dict[str, str]] = defaultdict(dict)
    for line in output.splitlines():
        if unbuilt := re.match(r"FAIL\s+(\S+) \[(build|setup) failed\]", line):
            actions[unbuilt[1]][WHOLE_FILE] = "fail"
        elif line.startswith('{"'):
            with contextlib.suppress(json.JSONDecodeError):
                event = json.loads(line)
                test = event.get("Test", WHOLE_FILE)
                if "Package" in event and event["Action"] != "output" and "/" not in test:
                    actions[event["Package"]][test] = event["Action"]
    return actions
