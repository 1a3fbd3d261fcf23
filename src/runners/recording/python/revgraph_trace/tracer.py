"""Works out whom each call, file and child process counts for."""

from __future__ import annotations

import atexit
import json
import os
import sys
import weakref
from os.path import basename
from time import perf_counter
from types import CodeType, FrameType
from typing import Any

from . import places
from .caches import PLAIN_VALUES, Caches, Deed, Fill, Use
from .calls import Calls, identity
from .code import Code, Frames, Function, entry_name, stack
from .fixtures import Fixture, Fixtures
from .log import VARIABLE, Log
from .suites import Suites

DISCOVERY = os.path.join("unittest", "loader.py")
# How many calls of a function that fills a cache are followed, besides the first for each file.
CALLS_FOLLOWED = 16


class Window:
    """A stretch of time in which one file's tests run."""

    def __init__(self, test: str) -> None:
        self.test = test
        self.use = Use(test, set(), {})
        self.done: set[Deed] = set()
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
        # What fills a cache as a module is loaded counts also for those who never load that.
        self.outside = Use("", set(), {})
        self.written: set[tuple[Deed, str]] = set()
        # The objects that an earlier file has written to, and the modules that one has loaded.
        self.old_holders: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self.late_modules: set[str] = set()
        self.entries: set[str] = set()
        self.is_collecting = self.is_forking = self.is_fork = self.has_begun = False
        self.calls, self.caches = Calls(self.on_call), Caches()
        self.code = Code(self.calls, self.caches, self.tests)
        self.fixtures = Fixtures(self.log, self.calls)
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
        self.outside.mentions.update(self.caches.take_hits())
        self.caches.uses.append(self.outside)
        self.outside = Use("", set(), {})
        self.window = Window(test if test in self.tests else "")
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
        if not self.calls.is_listening():
            self.log.write("untraced", window.test, "another profiler")
        window.use.mentions.update(self.caches.take_hits())
        self.caches.uses.append(window.use)
        for (_, key), fill in window.use.fills.items():
            if isinstance(fill.is_kept, weakref.ref) and fill.is_kept() is not None:
                self.old_holders[key] = fill.is_kept()
        self.log.write("passed", window.test, line=round((perf_counter() - window.start) * 1000))
        self.log.release()
        self.window, window.floor = None, set()
        # A worker that was forked ends without notice.
        if self.is_fork:
            self.settle()
        self.calls.rearm()

    def settle(self) -> None:
        """Completes the trace of the files that have ended."""
        if not self.caches.uses:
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
            self.log.write("untraced", test, f"code on which the tracer failed ({error!r})")
        except OSError:
            # The process has closed the log, which then never says that a file is complete.
            pass

    def frames(self, top: FrameType) -> Frames:
        return self.code.frames(top, self.window.floor if self.window else ())

    def note(self, deed: Deed, frames: Frames, names: set[str]) -> None:
        window, module = self.window, ""
        fills: list[tuple[places.Place, FrameType]] = []
        for frame, function in frames:
            if function.is_module:
                if function.path and frame.f_globals.get("__name__") != "__main__":
                    module = function.path
                    break
            elif function.places != []:
                own = self.code.places_of(function)
                fills.extend((it, frame) for it in own if (frame.f_lineno or 0) in it.lines)
        # The rest counts for every test anyway.
        for place, frame in fills if window or module else ():
            self.fill(window.use if window else self.outside, place, frame, deed, names)
        if (module or not window) and (deed, module) not in self.written:
            self.written.add((deed, module))
            self.log.write(deed.kind, "", deed.path, deed.line, module)
        if not window and not module:
            self.outside.mentions.update(names)
        if window:
            if deed not in window.done:
                window.done.add(deed)
                window.use.mentions.update(names)
                self.log.write(deed.kind, window.test, deed.path, deed.line)
            for fixture in self.fixtures.running:
                self.fixtures.add(fixture, {deed})
                fixture.mentions |= names

    def fill(
        self, use: Use, place: places.Place, frame: FrameType, deed: Deed, names: set[str]
    ) -> None:
        holder = frame.f_locals.get(place.holder) if place.holder else None
        # Whoever has passed it keeps it, and is on the stack too.
        if place.holder and type(holder) in PLAIN_VALUES:
            return
        name = entry_name(place, frame)
        key = (name, identity(holder))
        fill = use.fills.get(key)
        if not fill or fill.is_kept() is None:
            fill = use.fills[key] = Fill(name, holder)
        if deed not in fill.deeds:
            fill.deeds.add(deed)
            fill.mentions |= names

    def on_call(self, frame: FrameType) -> bool:
        try:
            function, window = self.code.function(frame.f_code), self.window
            if not function.path:
                return self.look_up(entry_name(self.code.places_of(function)[0], frame))
            if function.mentions is None:
                function.mentions = places.mentioned(function.code)
            deed = Deed("ran", function.path, function.code.co_firstlineno)
            self.note(deed, self.frames(frame), function.mentions)
            return bool(window and self.follow(function, frame, window))
        except RecursionError:
            return True
        except Exception as error:  # noqa: BLE001
            self.give_up(error)
            return False

    def look_up(self, entry: str) -> bool:
        """Notes a call of a dependency's cache. Returns whether other calls may be for other entries."""
        (self.window.use if self.window else self.outside).mentions.add(entry)
        if entry not in self.entries:
            self.entries.add(entry)
            self.calls.rearm()
        return not entry.rpartition(":")[2].isdigit()

    def follow(self, function: Function, frame: FrameType, window: Window) -> bool:
        """Has what a function that may fill a cache calls reported again, as it now counts for that."""
        holders = [place.holder for place in self.code.places_of(function)]
        is_first, function.last_window = function.last_window is not window, window
        if not holders or not (is_first or function.calls < CALLS_FOLLOWED):
            return False
        given = [frame.f_locals.get(name) for name in holders if name]
        is_lasting = len(given) < len(holders) or any(
            isinstance(it, type) or identity(it) in self.old_holders for it in given
        )
        function.calls += 1
        if is_lasting or function.calls == 1:
            self.calls.rearm()
        return is_lasting and function.calls < CALLS_FOLLOWED

    def on_exec(self, code: CodeType) -> None:
        file = getattr(code, "co_filename", "")
        # unittest has loaded its suites and results by then.
        if file.endswith(DISCOVERY) and "unittest.suite" in sys.modules:
            Suites(self)
        path = self.code.relative(file) if file.endswith(".py") else None
        if not path:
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
        path = None if isinstance(given, int) else self.code.relative(os.fsdecode(given))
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
        line = os.fsdecode(command[0] if isinstance(command, (list, tuple)) else command)
        program = basename(line)
        # A dependency that looks at the machine as it is loaded runs none of the project's code.
        nearest = next(((at, it) for at, it in frames if it.path or it.is_module), None)
        is_probe = (
            nearest and not nearest[1].path and nearest[0].f_globals["__name__"] != "__main__"
        )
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
        uses = [*self.caches.uses, self.window.use if self.window else self.outside]
        fills = [fill for use in uses for fill in use.fills.values() if fill.is_kept() is not None]
        for deed in {deed for fill in fills for deed in fill.deeds}:
            self.log.write(deed.kind, "", deed.path, deed.line)
        self.window, self.caches.uses, self.written = None, [], set()
        self.calls.rearm()
