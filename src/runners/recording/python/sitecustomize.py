"""Starts the tracer in every interpreter that has this folder on its path."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

# A program may have a module of its own by such a name, or check that it has not loaded one.
KEPT_PRIVATE = ("ast", "dis", "enum", "json", "opcode", "re", "typing", "weakref")


def start_tracer() -> None:
    before = set(sys.modules)
    import revgraph_trace  # noqa: F401

    for name in set(sys.modules) - before:
        if name.partition(".")[0] in KEPT_PRIVATE:
            del sys.modules[name]


def run_hidden_namesake() -> None:
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != here])
    if spec and spec.loader:
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if hasattr(sys, "addaudithook") and "REVGRAPH_TRACE" in os.environ:
    start_tracer()

run_hidden_namesake()
