"""What ran to fill a cache for one test file counts for the later ones that may read it."""

from __future__ import annotations

import functools
import gc
import weakref
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from .calls import identity
from .places import private_name


class Deed(NamedTuple):
    kind: str
    path: str
    line: int = 0


class Fill:
    """What ran while a place was being written."""

    def __init__(self, name: str, holder: object) -> None:
        self.name = name
        self.deeds: set[Deed] = set()
        # Those of the places that it may have been read from in turn.
        self.mentions: set[str] = set()
        self.is_kept: Callable[[], object] = lambda: True
        try:
            self.is_kept = weakref.ref(holder)
        except TypeError:
            pass


class Use(NamedTuple):
    """One stretch of a test file's run."""

    test: str
    deeds: set[Deed]
    mentions: set[str]
    fills: dict[tuple[str, int], Fill]


class Caches:
    def __init__(self) -> None:
        self.uses: list[Use] = []
        self.kept: dict[str, Fill] = {}
        # The functions under `lru_cache`, which runs no Python for a hit but counts it.
        self.counted: dict[int, str] = {}
        self.hits: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self.names: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()
        self.has_survivors = False
        update_wrapper = functools.update_wrapper

        @functools.wraps(update_wrapper)
        def noting(wrapper: Any, wrapped: Any, *rest: Any, **named: Any) -> Any:
            code = getattr(wrapped, "__code__", None) if type(wrapper) is counter else None
            if isinstance(code, CodeType):
                self.counted[identity(code)] = self.names[wrapper] = private_name(code)
            return update_wrapper(wrapper, wrapped, *rest, **named)

        counter = type(functools.lru_cache()(len))
        functools.update_wrapper = noting

    def take_hits(self) -> set[str]:
        found = set()
        for wrapper, name in list(self.names.items()):
            hits = wrapper.cache_info().hits
            if hits != self.hits.get(wrapper, 0):
                self.hits[wrapper] = hits
                found.add(name)
        return found

    def note_survivors(self) -> None:
        """An object that is gone by the end was no cache. Call it while the fixtures still live."""
        gc.collect()
        for fill in (fill for use in self.uses for fill in use.fills.values()):
            fill.is_kept = (lambda: True) if fill.is_kept() is not None else (lambda: None)
        self.has_survivors = True

    def settle(self) -> list[tuple[str, Deed]]:
        """What each test file since the last call owes to those before it."""
        owed: list[tuple[str, Deed]] = []
        uses, self.uses = self.uses, []
        for test, _, mentions, fills in uses:
            read: set[str] = set()
            pending = mentions & self.kept.keys()
            while pending:
                read |= pending
                further = {name for it in pending for name in self.kept[it].mentions}
                pending = (further & self.kept.keys()) - read
            owed.extend((test, deed) for deed in {it for at in read for it in self.kept[at].deeds})
            for fill in fills.values():
                if fill.is_kept() is not None:
                    kept = self.kept.setdefault(fill.name, Fill(fill.name, None))
                    kept.deeds |= fill.deeds
                    kept.mentions |= fill.mentions
        return owed
