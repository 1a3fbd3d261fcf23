"""What is known of each piece of code that has been loaded, or met on the stack."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator
from os.path import abspath, realpath
from types import CodeType, FrameType
from typing import TYPE_CHECKING

from . import places
from .caches import Caches
from .calls import Calls, identity

# They read files in order to find, load or show code, which the graph accounts for.
MACHINERY = re.compile(
    r"^<frozen (importlib\._bootstrap|zipimport)>"
    r"|[/\\](importlib.metadata|pkg_resources|linecache\.py|unittest.loader\.py"
    r"|_pytest.(assertion|_code|cacheprovider))"
)


class Function:
    def __init__(self, code: CodeType, path: str | None) -> None:
        # It is held so that no other code gets its address.
        self.code = code
        # `None` outside the repository.
        self.path = path
        self.is_module = code.co_name == "<module>"
        self.is_machinery = bool(not path and MACHINERY.search(code.co_filename))
        self.places: list[places.Place] | None = None
        self.mentions: set[str] | None = None
        self.calls = 0
        self.last_window: object = None


if TYPE_CHECKING:
    Frames = list[tuple[FrameType, Function]]
else:
    Frames = list


def stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def entry_name(place: places.Place, frame: FrameType) -> str:
    key = frame.f_locals.get(place.key) if place.key else None
    return f"{place.name}:{key}" if isinstance(key, str) else place.name


class Code:
    def __init__(self, calls: Calls, caches: Caches, tests: Container[str]) -> None:
        self.calls, self.caches, self.tests = calls, caches, tests
        self.root = os.path.join(os.environ["REVGRAPH_TRACE_ROOT"], "")
        self.paths: dict[str, str | None] = {}
        self.functions: dict[int, Function] = {}
        self.sources = places.Sources()

    def relative(self, path: str) -> str | None:
        """From the root, unless it lies elsewhere or was installed."""
        path = abspath(path)
        if path not in self.paths:
            real = os.path.join(realpath(path), "")
            is_own = real.startswith(self.root) and not re.search("site-packages|__pycache__", real)
            self.paths[path] = real[len(self.root) : -1].replace(os.sep, "/") if is_own else None
        return self.paths[path]

    def watch(self, code: CodeType, path: str) -> None:
        """For a module that is about to run."""
        self.functions[identity(code)] = Function(code, path)
        pending = [code]
        while pending:
            for inner in pending.pop().co_consts:
                if isinstance(inner, CodeType):
                    self.functions[identity(inner)] = Function(inner, path)
                    self.calls.watch(inner)
                    pending.append(inner)
        self.calls.rearm_after(code)
        self.calls.rearm()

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
        found = []
        while top and top not in floor:
            found.append((top, self.function(top.f_code)))
            top = top.f_back
        return found
