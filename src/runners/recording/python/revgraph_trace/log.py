"""The log of one process, and the folders of those that it starts."""

from __future__ import annotations

import os
from json.encoder import encode_basestring_ascii as quoted

# Bound now, as tests put mocks in their place.
from os import kill, listdir, write

VARIABLE = "REVGRAPH_TRACE"


class Log:
    def __init__(self, parent: str) -> None:
        self.folder = os.path.join(parent, f"{os.getpid()}-{os.urandom(4).hex()}")
        os.mkdir(self.folder)
        os.environ[VARIABLE] = self.folder
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
        self.file = os.open(os.path.join(self.folder, "log"), flags)
        # A process that runs no tests may be killed at any time, so it holds nothing back.
        self.held: list[str] | None = None
        self.children: set[str] = set()
        self.living: set[str] = set()

    def write(
        self, kind: str, test: str = "", path: str = "", line: int = 0, module: str = ""
    ) -> None:
        number = "millis" if kind == "passed" else "line"
        text = (
            f'{{"kind":"{kind}","test":{quoted(test)},"path":{quoted(path)},'
            f'"{number}":{line},"module":{quoted(module)}}}\n'
        )
        if self.held is None:
            write(self.file, text.encode())
        else:
            self.held.append(text)

    def hold(self) -> None:
        self.held = []

    def release(self) -> None:
        held, self.held = self.held, None
        write(self.file, "".join(held or ()).encode())

    def take_children(self) -> tuple[set[str], set[str]]:
        """Those that have appeared since the last call, and those that were still alive then."""
        new, older = set(listdir(self.folder)) - self.children - {"log"}, self.living
        self.children |= new
        self.living = {child for child in new | older if is_alive(int(child.split("-")[0]))}
        return new, older


def is_alive(process: int) -> bool:
    # Windows would take the signal for Ctrl-C.
    if os.name == "nt":
        return True
    try:
        kill(process, 0)
    except OSError:
        return False
    return True
