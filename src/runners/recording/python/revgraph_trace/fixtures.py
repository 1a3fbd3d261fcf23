"""What a fixture that several files share has done counts for each that gets it."""

from __future__ import annotations

from .caches import Deed, Use
from .calls import Calls
from .log import Log


class Fixture:
    def __init__(self) -> None:
        self.deeds: set[Deed] = set()
        self.mentions: set[str] = set()
        self.users: set[str] = set()


class Fixtures:
    def __init__(self, log: Log, calls: Calls) -> None:
        self.log, self.calls = log, calls
        self.by_name: dict[str, Fixture] = {}
        # Those that are being set up or torn down.
        self.running: list[Fixture] = []

    def enter(self, name: str) -> None:
        self.running.append(self.by_name.setdefault(name, Fixture()))
        self.calls.rearm()

    def leave(self, name: str) -> None:
        self.running = [it for it in self.running if it is not self.by_name.get(name)]

    def give(self, name: str, use: Use) -> None:
        fixture = self.by_name.get(name)
        if fixture and use.test not in fixture.users:
            fixture.users.add(use.test)
            use.mentions.update(fixture.mentions)
            for deed in fixture.deeds:
                self.log.write(deed.kind, use.test, deed.path, deed.line)

    def add(self, fixture: Fixture, deeds: set[Deed]) -> None:
        for deed in deeds - fixture.deeds:
            fixture.deeds.add(deed)
            for test in fixture.users:
                self.log.write(deed.kind, test, deed.path, deed.line)
