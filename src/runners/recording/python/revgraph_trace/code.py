"""What is known of each piece of code that has been loaded, or met on the stack."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator
from os import fspath
from types import CodeType, FrameType, FunctionType, ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from . import places
from .caches import Caches, Deed
from .calls import Calls, identity

# They read files in order to find, load or show code, which the graph accounts for.
MACHINERY = re.compile(
    r"^<frozen (importlib\._bootstrap|zipimport)>"
    r"|[/\\](importlib.metadata|pkg_resources|linecache\.py|unittest.loader\.py"
    r"|_pytest.(assertion|_code|cacheprovider))"
)
INSTALLED = re.compile("(site|dist)-packages|__pycache__")
# Below these the stack is all the runner's.
CALLERS_OF_TESTS = ("pytest_pyfunc_call", "call_fixture_func", "_callTestMethod", "_callSetUp")
# The function of `inspect` through which source text is asked for.
SOURCE_READER = "findsource"


class Function:
    def __init__(self, code: CodeType, path: str | None) -> None:
        # It is held so that no other code gets its address.
        self.code = code
        # `None` outside the repository.
        self.path = path
        self.is_module = code.co_name == "<module>"
        self.is_machinery = bool(not path and MACHINERY.search(code.co_filename))
        self.calls_tests = not path and code.co_name in CALLERS_OF_TESTS
        self.deed = Deed("ran", path or "", code.co_firstlineno)
        self.places: list[places.Place] | None = None
        self.mentions: set[str] | None = None
        self.calls = 0
        # Of its first call: what it got, and whether it called any code of the repository.
        self.first_arguments: object = None
        self.may_fill = False
        self.last_use: object = None


if TYPE_CHECKING:
    Frames = list[tuple[FrameType, Function]]
else:
    Frames = list


def stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def nested(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner
            yield from nested(inner)


def is_main(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "__main__"


def as_text(path: Any) -> str:
    given = fspath(path)
    return given if isinstance(given, str) else given.decode(errors="surrogateescape")


def own_copy(module: ModuleType, **replaced: object) -> Any:
    """Its functions with globals of their own, which the mocks of a test do not reach."""
    space = {**vars(module), **replaced}
    for name, value in vars(module).items():
        if isinstance(value, FunctionType) and value.__globals__ is vars(module):
            space[name] = FunctionType(value.__code__, space, name, value.__defaults__)
            space[name].__kwdefaults__ = value.__kwdefaults__
    return SimpleNamespace(**space)


paths = own_copy(os.path, os=SimpleNamespace(**vars(os)))


class Code:
    def __init__(self, calls: Calls, caches: Caches, tests: Container[str]) -> None:
        self.calls, self.caches, self.tests = calls, caches, tests
        self.root = os.path.join(os.environ["REVGRAPH_TRACE_ROOT"], "")
        # An interpreter may have been installed inside the repository.
        self.standard = os.path.join(os.path.dirname(paths.realpath(os.__file__)), "")
        self.paths: dict[str, str | None] = {}
        self.functions: dict[int, Function] = {}
        self.sources = places.Sources()

    def relative(self, path: str) -> str | None:
        """From the root, unless it lies elsewhere or was installed."""
        try:
            path = paths.abspath(path)
        except FileNotFoundError:
            # The current folder is gone.
            return None
        if path not in self.paths:
            real = paths.join(paths.realpath(path), "")
            is_installed = real.startswith(self.standard) or INSTALLED.search(real)
            is_own = real.startswith(self.root) and not is_installed
            self.paths[path] = real[len(self.root) : -1].replace(os.sep, "/") if is_own else None
        return self.paths[path]

    def watch(self, code: CodeType, path: str) -> None:
        """For a module that is about to run."""
        self.functions[identity(code)] = Function(code, path)
        for inner in nested(code):
            self.functions[identity(inner)] = Function(inner, path)
            self.calls.watch(inner)
        self.calls.rearm_after(code)
        self.calls.rearm()

    def watch_library(self, code: CodeType) -> None:
        file = getattr(code, "co_filename", "")
        is_inspect = file.endswith(f"{paths.sep}inspect.py")
        for inner in nested(code) if is_inspect or places.STORES_BY_KEY.search(file) else ():
            own = [] if is_inspect else places.of_store(inner)
            if own or inner.co_name == SOURCE_READER:
                self.function(inner).places = own
                self.calls.watch(inner)

    def function(self, code: CodeType) -> Function:
        key = identity(code)
        known = self.functions.get(key)
        if not known:
            known = self.functions[key] = Function(code, None)
        return known

    def places_of(self, function: Function) -> list[places.Place]:
        if function.places is None:
            code, function.places = function.code, []
            if identity(code) in self.caches.counted:
                function.places = [places.Place(places.private_name(code))]
            elif not function.path:
                function.places = places.of_dependency(code)
                if function.places:
                    self.calls.watch(code)
            elif function.path not in self.tests:
                function.places = self.sources.places(code)
        return function.places

    def frames(self, top: FrameType | None, floor: Container[FrameType]) -> Frames:
        found, known = [], self.functions.get
        while top and top not in floor:
            code = top.f_code
            function = known(identity(code)) or self.function(code)
            if function.calls_tests:
                break
            found.append((top, function))
            top = top.f_back
        return found
