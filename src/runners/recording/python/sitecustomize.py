"""Starts the tracer in every interpreter that has this folder on its path."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def run_hidden_namesake() -> None:
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != here])
    if spec and spec.loader:
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if hasattr(sys, "addaudithook") and "REVGRAPH_TRACE" in os.environ:
    import revgraph_trace  # noqa: F401

run_hidden_namesake()
