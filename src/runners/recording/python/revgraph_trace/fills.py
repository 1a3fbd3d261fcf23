"""Notices which of the running code may be filling a cache, and so may not run for a later file.

There are three signs. A function writes to one of its `places`. A function calls, the first time
that it runs, another that it never calls again, although it gets the same arguments. Or a value is
put in a library's cache by its key.
"""

from __future__ import annotations

import re
import weakref
from opcode import opmap
from types import CodeType, FrameType
from typing import Any

from .caches import Caches, Deed, Fill, Use
from .calls import Calls, identity
from .code import Code, Frames, Function
from .places import ANYWHERE, Place, private_name

SCALARS = (str, bytes, int, float, bool, type(None))
# Whoever has passed such a value keeps it, and is on the stack too.
PLAIN_VALUES = (dict, list, set, tuple, *SCALARS)
BRANCHES = {op for name, op in opmap.items() if re.search("JUMP.*_IF_|EXC|SETUP_FIN", name)}
HAS_STAR, HAS_STARS = 4, 8
# How many calls of a function that writes to a place are followed, besides the first for each file.
CALLS_FOLLOWED = 4


def entry_name(place: Place, frame: FrameType) -> str:
    key = frame.f_locals.get(place.key) if place.key else None
    if not isinstance(key, str):
        return place.name
    return f"{place.name}:{key}" if place.name else key


def has_branch(code: CodeType) -> bool:
    return not BRANCHES.isdisjoint(code.co_code[::2])


def arguments(frame: FrameType) -> list[object]:
    """They hold no object alive. The line tells a call from the resumption of a generator."""
    code, values = frame.f_code, frame.f_locals
    stars = bool(code.co_flags & HAS_STAR) + bool(code.co_flags & HAS_STARS)
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + stars]
    return [frame.f_lineno, *(token(values.get(name)) for name in names)]


def token(value: Any) -> object:
    """What is equal for the same argument, without running any of its code."""
    kind = type(value)
    if kind in SCALARS:
        return kind, value
    if kind is tuple and len(value) < 8:
        return [token(it) for it in value]
    try:
        return Same(value)
    except TypeError:
        return kind if kind is dict and not value else object()


class Same:
    """A weak reference would compare its objects with their own `__eq__`."""

    def __init__(self, value: object) -> None:
        self.value = weakref.ref(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self.value() is other.value()


class Fills:
    def __init__(self, calls: Calls, caches: Caches, code: Code) -> None:
        self.calls, self.caches, self.code = calls, caches, code
        self.use = Use("", set(), set(), {})
        # The objects that an earlier file has written to.
        self.old_holders: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self.entries: set[str] = set()
        # By caller and callee, what ran in the caller's first call.
        self.firsts: dict[tuple[Function, Function], Fill] = {}

    def begin(self, test: str) -> None:
        """Ends one stretch and starts the next, which is of no file if `test` is empty."""
        self.use.mentions.update(self.caches.take_hits())
        for (_, key), fill in self.use.fills.items():
            if isinstance(fill.is_kept, weakref.ref) and fill.is_kept() is not None:
                self.old_holders[key] = fill.is_kept()
        self.caches.uses.append(self.use)
        self.use = Use(test, set(), {ANYWHERE}, {})

    def note(self, deed: Deed, frames: Frames, names: set[str]) -> None:
        fills: list[Fill | None] = []
        callee = None
        for frame, function in frames:
            if function.is_module:
                continue
            if function.places != []:
                for place in self.code.places_of(function):
                    if (frame.f_lineno or 0) in place.lines:
                        fills.append(self.of_place(place, frame))
            if function.path:
                if callee and (function.may_fill or function.calls == 1):
                    fills.append(self.of_call(function, callee))
                callee = function
        for fill in fills:
            if fill and deed not in fill.deeds:
                fill.deeds.add(deed)
                fill.mentions |= names

    def of_place(self, place: Place, frame: FrameType) -> Fill | None:
        holder = frame.f_locals.get(place.holder) if place.holder else None
        if place.holder and type(holder) in PLAIN_VALUES:
            return None
        name = entry_name(place, frame)
        fill = self.use.fills.get((name, identity(holder)))
        if not fill or fill.is_kept() is None:
            fill = self.use.fills[name, identity(holder)] = Fill(name, holder)
        return fill

    def of_call(self, caller: Function, callee: Function) -> Fill | None:
        fill = self.firsts.get((caller, callee))
        if caller.calls != 1:
            if fill:
                fill.is_kept = lambda: None
            return None
        if not fill:
            fill = self.firsts[caller, callee] = Fill(private_name(caller.code) + "()", None)
            caller.may_fill = True
            self.use.fills[fill.name, identity(fill)] = fill
        return fill

    def follow(self, function: Function, frame: FrameType) -> bool:
        """Has what it calls reported again, if that now counts for a fill.

        Returns whether its next call matters too.
        """
        if function.places == [] and function.calls > 1 and not function.may_fill:
            return False
        holders = [place.holder for place in self.code.places_of(function)]
        is_first, function.last_use = function.last_use is not self.use, self.use
        is_lasting = False
        if holders and (is_first or function.calls <= CALLS_FOLLOWED):
            given = [frame.f_locals.get(name) for name in holders if name]
            is_lasting = len(given) < len(holders) or any(
                isinstance(it, type) or identity(it) in self.old_holders for it in given
            )
        is_new = function.calls == 1 and function.path not in self.code.tests
        may_recur = False
        if is_new:
            function.first_arguments = first = arguments(frame)
            # With more objects than its own, it is seldom given the same again.
            may_recur = all(type(it) is tuple for it in first[2:]) and has_branch(function.code)
        elif function.may_fill and function.first_arguments == arguments(frame):
            self.use.mentions.add(private_name(function.code) + "()")
        if is_lasting or may_recur:
            self.calls.rearm()
        return is_new or (is_lasting and function.calls < CALLS_FOLLOWED)

    def look_up(self, function: Function, frame: FrameType) -> bool:
        """Notes a call of a library's cache. Returns whether others may be for other entries."""
        place = self.code.places_of(function)[0]
        entry = entry_name(place, frame)
        if place.is_given:
            # Nothing tells which part of the file's run has worked the value out.
            fill = self.use.fills.setdefault((entry, 0), Fill(entry, None))
            fill.deeds |= self.use.deeds
            return True
        self.use.mentions.add(entry)
        if entry not in self.entries and place.lines:
            self.entries.add(entry)
            self.calls.rearm()
        return entry != place.name
