"""Reports the first call of each watched function, and again after every `rearm`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import CodeType, FrameType

# Equal code in two files compares equal, and `id` calls the audit hooks.
identity = object.__hash__
# The others are set aside for debuggers, coverage, profilers and optimizers.
FREE_TOOLS = (3, 4)


class Profiler:
    """Pays for every call. `on_call` says whether it wants to hear of the next one too."""

    def __init__(self, on_call: Callable[[FrameType], bool]) -> None:
        import threading

        watched: set[int] = set()
        armed: set[int] = set()
        loading: list[CodeType] = []

        def profile(frame: FrameType, event: str, _: object) -> None:
            if event == "call":
                key = identity(frame.f_code)
                if key in armed and not on_call(frame):
                    armed.discard(key)
            elif loading and event == "return" and frame.f_code is loading[-1]:
                loading.pop()
                armed.update(watched)

        self.watched, self.armed, self.loading, self.profile = watched, armed, loading, profile
        threading.setprofile(profile)
        sys.setprofile(profile)

    def watch(self, code: CodeType) -> None:
        self.watched.add(identity(code))
        self.armed.add(identity(code))

    def rearm_after(self, module: CodeType) -> None:
        self.loading.append(module)

    def rearm(self) -> None:
        self.armed.update(self.watched)

    def resume(self) -> bool:
        """Returns whether another profiler has taken its place since the last call."""
        was_replaced = sys.getprofile() is not self.profile
        sys.setprofile(self.profile)
        return was_replaced


if sys.version_info >= (3, 12):
    from sys import monitoring

    class Calls:
        """Costs nothing for a function that has been reported, or that is not watched."""

        def __init__(self, on_call: Callable[[FrameType], bool]) -> None:
            def on_start(_code: CodeType, _offset: int) -> object:
                return None if on_call(sys._getframe(1)) else monitoring.DISABLE

            self.tool = next(tool for tool in FREE_TOOLS if not monitoring.get_tool(tool))
            monitoring.use_tool_id(self.tool, "revgraph")
            events = monitoring.events
            self.starts = events.PY_START | events.PY_RESUME
            for event in (events.PY_START, events.PY_RESUME):
                monitoring.register_callback(self.tool, event, on_start)
            monitoring.register_callback(self.tool, events.PY_RETURN, lambda *_: self.rearm())

        def watch(self, code: CodeType) -> None:
            monitoring.set_local_events(self.tool, code, self.starts)

        def rearm_after(self, module: CodeType) -> None:
            monitoring.set_local_events(self.tool, module, monitoring.events.PY_RETURN)

        def rearm(self) -> None:
            monitoring.restart_events()

        def resume(self) -> bool:
            return monitoring.get_tool(self.tool) != "revgraph"

else:
    Calls = Profiler
