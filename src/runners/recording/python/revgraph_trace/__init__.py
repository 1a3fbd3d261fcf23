"""Logs what each test file runs, opens and starts. `../../trace.rs` has the format."""

from .tracer import Tracer

tracer = Tracer()
