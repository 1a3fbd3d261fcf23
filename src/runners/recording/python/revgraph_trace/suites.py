"""Tells the tracer which file unittest is running. Django's runner is built on it."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .tracer import Tracer


def after(owner: type, name: str, hook: Callable[..., None]) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def both(*arguments: Any, **named: Any) -> Any:
        value = original(*arguments, **named)
        hook(*arguments, **named)
        return value

    setattr(owner, name, both)


class Suites:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        # A test may run a suite of its own, which has another.
        self.result: object = None
        self.next_class: type | None = None
        suite = sys.modules["unittest.suite"].TestSuite
        result = sys.modules["unittest.result"].TestResult
        # These two come before the set-up of a module, and after the tear-down of the last.
        after(suite, "_tearDownPreviousClass", self.look_ahead)
        after(suite, "_handleModuleTearDown", self.change_file)
        for name in ("addError", "addFailure", "addUnexpectedSuccess"):
            after(result, name, self.fail)
        after(
            result,
            "addSubTest",
            lambda own, case, _, error: self.fail(own, case) if error else None,
        )
        after(result, "addSkip", self.skip)
        after(
            result, "stop", lambda own: tracer.log.write("failed") if own is self.result else None
        )

    def look_ahead(self, _suite: object, case: object, result: object) -> None:
        if not self.tracer.window:
            self.result = result
        if result is self.result:
            self.next_class = None if case is None else type(case)

    def change_file(self, _suite: object, result: object) -> None:
        if result is not self.result:
            return
        if self.tracer.window:
            self.tracer.end()
        if self.next_class:
            file = getattr(sys.modules.get(self.next_class.__module__), "__file__", None)
            self.tracer.begin(self.tracer.code.relative(file or "") or "")

    def fail(self, result: object, case: object, *_: object) -> None:
        # A module that cannot be imported has a stand-in, and no run to spoil.
        if result is self.result and type(case).__module__ != "unittest.loader":
            self.tracer.fail()

    def skip(self, result: object, case: object, *_: object) -> None:
        name = getattr(getattr(case, "test_case", case), "_testMethodName", None)
        if result is self.result and self.tracer.window and name:
            self.tracer.log.write("skipped", self.tracer.window.test, name)
