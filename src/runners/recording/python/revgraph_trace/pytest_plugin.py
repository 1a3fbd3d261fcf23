"""What pytest loads, through an entry point beside this package."""

import pytest

from . import pytest_hooks, tracer

tracer.may_run_tests = True


def pytest_configure(config: pytest.Config) -> None:
    # A run that a test starts in this process is a part of that test.
    if not tracer.window:
        config.pluginmanager.register(pytest_hooks)
