"""Works out whom each call, file and child process counts for."""

from __future__ import annotations

import atexit
import json
import os
import sys
from time import perf_counter
from types import CodeType, FrameType
from typing import Any

from . import places
from .caches import Caches, Deed
from .calls import Calls
from .code import SOURCE_READER, Code, Frames, Function, as_text, is_main, stack
from .fills import Fills
from .fixtures import Fixture, Fixtures
from .log import VARIABLE, Log
from .suites import Suites

DISCOVERY = os.path.join("unittest", "loader.py")


class Window:
    """A stretch of time in which one file's tests run."""

    def __init__(self, test: str) -> None:
        self.test = test
        self.start = perf_counter()
        # The programs that were started, and the shared fixtures that started any.
        self.programs: list[str] = []
        self.starters: set[Fixture] = set()
        # The runner's frames, which are there for all tests alike.
        self.floor = set(stack(sys._getframe()))


class Tracer:
    def __init__(self) -> None:
        with open(os.environ["REVGRAPH_TRACE_TESTS"], encoding="utf-8") as file:
            self.tests = frozenset(json.load(file))
        self.harmless = os.environ["REVGRAPH_TRACE_HARMLESS"].split()
        self.log = Log(os.environ[VARIABLE])
        self.window: Window | None = None
        self.written: set[tuple[Deed, str]] = set()
        # Those that were loaded while a test ran.
        self.late_modules: set[str] = set()
        # Until a runner is loaded, no cache can lie between two test files.
        self.may_run_tests = False
        self.is_collecting = self.is_forking = self.is_fork = self.has_begun = False
        self.calls, self.caches = Calls(self.on_call), Caches()
        self.code = Code(self.calls, self.caches, self.tests)
        self.fixtures = Fixtures(self.log, self.calls)
        self.fills = Fills(self.calls, self.caches, self.code)
        handlers = {
            "exec": self.on_exec,
            "open": lambda path, _, flags: self.on_file(
                "opened", 0 if flags & os.O_WRONLY else path
            ),
            "sqlite3.connect": lambda path: self.on_file("opened", path),
            "ctypes.dlopen": lambda path: self.on_file("opened", path or 0),
            "os.listdir": lambda path: self.on_file("listed", path or "."),
            "os.scandir": lambda path: self.on_file("listed", path or "."),
            "subprocess.Popen": lambda path, words, *_: self.on_spawn(path or words),
            "os.system": self.on_spawn,
            "os.posix_spawn": lambda path, *_: self.on_spawn(path),
            "os.exec": lambda path, *_: self.on_spawn(path),
            "os.fork": self.on_fork,
            "os.forkpty": self.on_fork,
        }

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                try:
                    handlers[event](*arguments)  # type: ignore[operator]
                except Exception as error:  # noqa: BLE001
                    self.give_up(error)

        sys.addaudithook(audit)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.in_fork, after_in_parent=self.after_fork)
        atexit.register(self.settle)

    def begin(self, test: str) -> None:
        if not self.has_begun:
            self.has_begun = True
            self.log.take_children()
            self.log.living.clear()
        self.window = Window(test if test in self.tests else "")
        self.fills.begin(self.window.test)
        self.log.write("began", self.window.test)
        self.log.hold()
        for module in self.late_modules:
            self.log.write("loaded", self.window.test, module)
        self.calls.rearm()

    def fail(self) -> None:
        if self.window:
            self.log.write("failed", self.window.test)

    def end(self) -> None:
        window = self.window
        if not window:
            return
        new, older = self.log.take_children()
        deeds = [Deed("child", child) for child in new]
        if len(new) < len(window.programs):
            deeds.append(Deed("untraced", window.programs[-1]))
        for deed in deeds + [Deed("child", child) for child in older]:
            self.log.write(deed.kind, window.test, deed.path)
        for fixture in window.starters:
            self.fixtures.add(fixture, set(deeds))
        if self.calls.resume():
            self.log.write("lost", window.test, "it has started a profiler")
        self.fills.begin("")
        self.log.write("passed", window.test, line=round((perf_counter() - window.start) * 1000))
        self.log.release()
        self.window, window.floor = None, set()
        # A worker that was forked ends without notice.
        if self.is_fork:
            self.settle()
        self.calls.rearm()

    def settle(self) -> None:
        """Completes the trace of the files that have ended."""
        if not any(use.test for use in self.caches.uses):
            return
        if not (self.is_fork or self.caches.has_survivors):
            self.caches.note_survivors()
        tests = [use.test for use in self.caches.uses if use.test]
        self.log.hold()
        for test, deed in self.caches.settle():
            self.log.write(deed.kind, test, deed.path, deed.line)
        for test in tests:
            self.log.write("traced", test)
        self.log.release()

    def give_up(self, error: Exception) -> None:
        test = self.window.test if self.window else ""
        try:
            self.log.write("lost", test, f"the tracer met {error!r}")
        except OSError:
            # The process has closed the log, which then never says that a file is complete.
            pass

    def frames(self, top: FrameType) -> Frames:
        return self.code.frames(top, self.window.floor if self.window else ())

    def note(self, deed: Deed, frames: Frames, names: set[str]) -> None:
        window, module, use = self.window, "", self.fills.use
        for depth, (frame, function) in enumerate(frames):
            if function.is_module and function.path and not is_main(frame):
                module, frames = function.path, frames[:depth]
                break
        # The rest counts for every test anyway.
        if window or (module and self.may_run_tests):
            self.fills.note(deed, frames, names)
        if (module or not window) and (deed, module) not in self.written:
            self.written.add((deed, module))
            self.log.write(deed.kind, "", deed.path, deed.line, module)
        if (window or not module) and deed not in use.deeds:
            use.deeds.add(deed)
            use.mentions.update(names)
            if window:
                self.log.write(deed.kind, window.test, deed.path, deed.line)
        for fixture in self.fixtures.running if window else ():
            self.fixtures.add(fixture, {deed})
            fixture.mentions |= names

    def on_call(self, frame: FrameType) -> bool:
        try:
            function = self.code.function(frame.f_code)
            if not function.path:
                return self.on_library_call(function, frame)
            if function.mentions is None:
                function.mentions = places.mentioned(function.code)
            function.calls += self.may_run_tests
            self.note(function.deed, self.frames(frame), function.mentions)
            return self.may_run_tests and self.fills.follow(function, frame)
        except RecursionError:
            return True
        except Exception as error:  # noqa: BLE001
            self.give_up(error)
            return False

    def on_library_call(self, function: Function, frame: FrameType) -> bool:
        if function.code.co_name != SOURCE_READER:
            return self.fills.look_up(function, frame)
        # It has the text from a cache, so there may be no `open` to see.
        asked = frame.f_locals.get("object")
        code = getattr(getattr(asked, "__func__", asked), "__code__", None)
        if isinstance(code, CodeType):
            self.on_file("opened", code.co_filename)
        return True

    def on_exec(self, code: CodeType) -> None:
        file = getattr(code, "co_filename", "")
        # unittest has loaded its suites and results by then.
        if file.endswith(DISCOVERY) and "unittest.suite" in sys.modules:
            Suites(self)
            self.may_run_tests = True
        path = self.code.relative(file) if file.endswith(".py") else None
        if not path:
            self.code.watch_library(code)
            return
        self.code.watch(code, path)
        self.log.write("seen", "", path)
        frames = self.frames(sys._getframe(1))
        is_imported = any(it.is_module and it.path for _, it in frames[:-1])
        is_found = self.is_collecting or any(
            it.code.co_filename.endswith(DISCOVERY) for _, it in frames
        )
        if self.window:
            self.late_modules.add(path)
        if self.window or is_imported or not is_found:
            self.note(Deed("loaded", path), frames, set())

    def on_file(self, kind: str, given: Any) -> None:
        path = None if isinstance(given, int) else self.code.relative(as_text(given))
        if path is None:
            return
        frames = self.frames(sys._getframe(1))
        if any(function.code.co_filename == places.__file__ for _, function in frames[:5]):
            return
        nearest = next((it for _, it in frames if it.path or it.is_machinery), None)
        if nearest.path if nearest else self.window:
            self.note(Deed(kind, path), frames, set())

    def on_spawn(self, command: Any) -> None:
        frames = self.frames(sys._getframe(1))
        # `subprocess` has raised an event of its own.
        if any(function.code.co_name == "_posix_spawn" for _, function in frames[:5]):
            return
        line = as_text(command[0] if isinstance(command, (list, tuple)) else command)
        program = line.replace("\\", "/").rpartition("/")[2]
        # A dependency that looks at the machine as it is loaded runs none of the project's code.
        nearest = next(((at, it) for at, it in frames if it.path or it.is_module), None)
        is_probe = nearest and not nearest[1].path and not is_main(nearest[0])
        if is_probe or program in self.harmless:
            return
        if self.window:
            self.window.programs.append(program)
            self.window.starters.update(self.fixtures.running)
        elif any(function.path for _, function in frames):
            self.log.write("spawned", "", program)

    def on_fork(self) -> None:
        self.is_forking = True
        if self.window:
            self.window.programs.append("a fork")
            self.window.starters.update(self.fixtures.running)

    def after_fork(self) -> None:
        self.is_forking = False

    def in_fork(self) -> None:
        # `subprocess` runs this hook too, on its way to another program.
        if not self.is_forking:
            return
        self.is_forking, self.is_fork = False, True
        self.log = Log(self.log.folder)
        self.fixtures = Fixtures(self.log, self.calls)
        # It has the caches of its parent, and cannot say at its end which it has read.
        uses = [*self.caches.uses, self.fills.use]
        fills = [fill for use in uses for fill in use.fills.values() if fill.is_kept() is not None]
        for deed in {deed for fill in fills for deed in fill.deeds}:
            self.log.write(deed.kind, "", deed.path, deed.line)
        self.fills.begin("")
        self.window, self.caches.uses, self.written = None, [], set()
        self.calls.rearm()
