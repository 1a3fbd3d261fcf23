"""Tells the tracer which file pytest is running, and which fixtures that shares with others."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pytest

from . import tracer

SHARED_SCOPES = ("session", "package")
CUT_SHORT = (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR)


def file_of(item: Any) -> str | None:
    return tracer.code.relative(str(getattr(item, "path", None) or item.fspath))


def note_skip(item: Any) -> None:
    name = getattr(item, "originalname", None) or item.name
    tracer.log.write("skipped", file_of(item) or "", name)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> Iterator[None]:
    test = file_of(item) or ""
    if not tracer.window:
        tracer.begin(test)
    outcome: Any = yield
    if outcome.excinfo:
        tracer.fail()
    if not nextitem or file_of(nextitem) != test:
        tracer.end()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Iterator[None]:
    outcome: Any = yield
    report = outcome.get_result()
    # An expected failure stops early in the same way every time.
    if report.skipped and not hasattr(report, "wasxfail"):
        note_skip(item)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.failed:
        tracer.fail()


def pytest_deselected(items: list[pytest.Item]) -> None:
    for item in items:
        note_skip(item)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_teardown(item: Any, nextitem: pytest.Item | None) -> Iterator[None]:
    # Only the request has the fixtures that were asked for while the test ran.
    for name in getattr(getattr(item, "_request", item), "fixturenames", ()):
        if tracer.window:
            tracer.fixtures.give(name, tracer.fills.use)
    if not nextitem:
        tracer.caches.note_survivors()
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> Iterator[None]:
    if fixturedef.scope not in SHARED_SCOPES:
        yield
        return
    name = fixturedef.argname
    # Finalizers run last to first, so these two stand around the fixture's own.
    fixturedef.addfinalizer(lambda: tracer.fixtures.leave(name))
    tracer.fixtures.enter(name)
    yield
    tracer.fixtures.leave(name)
    fixturedef.addfinalizer(lambda: tracer.fixtures.enter(name))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection() -> Iterator[None]:
    tracer.is_collecting = True
    yield
    tracer.is_collecting = False


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    if session.shouldstop or session.shouldfail or exitstatus in CUT_SHORT:
        tracer.log.write("failed")
    tracer.settle()
