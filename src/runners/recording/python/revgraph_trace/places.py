"""Where a function may leave a result for a later call, so that it need not work it out again."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from dis import findlinestarts
from io import open_code
from opcode import opmap
from types import CodeType
from typing import NamedTuple

CACHE_WORD = re.compile(r"cache|memo(?!ry)|lazy|once|reify|singleton", re.IGNORECASE)
FILLERS = frozenset(["setdefault", "update", "append", "extend", "add"])
# What a runner keeps is told by its hooks.
RUNNERS = re.compile(r"[/\\](_pytest|pluggy|unittest)[/\\]")
STORES = frozenset(opmap[f"STORE_{kind}"] for kind in ("GLOBAL", "DEREF", "ATTR", "SUBSCR"))
# What they store is found only through the object, which someone else must keep.
CONSTRUCTORS = ("__init__", "__post_init__")

# The libraries whose caches are read and written by separate calls.
STORES_BY_KEY = re.compile(
    r"[/\\](django.core.cache.backends|cachelib|diskcache|dogpile.cache)[/\\]"
)
GETTERS, SETTERS = ("get", "has", "has_key", "__getitem__"), ("set", "add", "__setitem__")
# Every file mentions it.
ANYWHERE = "*"
LINES_TRIED = 40

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Place(NamedTuple):
    # Whatever mentions it may read the place.
    name: str
    # The parameter that has the object which it is in. Empty if it lasts as long as the process.
    holder: str = ""
    # The lines that a later call may leave out.
    lines: range = range(1 << 30)
    # The parameter that says which entry is meant, if it is a string.
    key: str = ""
    # The value is handed in, and so was worked out before the call.
    is_given: bool = False


def private_name(code: CodeType, name: str = "") -> str:
    """For a place that only a function can get at, or the functions of its file."""
    return f"{code.co_filename}:{name or code.co_firstlineno}"


def mentioned(code: CodeType) -> set[str]:
    closed = (private_name(code, name) for name in code.co_freevars)
    texts = (it for it in code.co_consts if isinstance(it, str) and it.isidentifier())
    return {*code.co_names, *closed, *texts, private_name(code)}


def of_dependency(code: CodeType) -> list[Place]:
    """Only its names tell, as parsing every library on the stack would take too long."""
    if opmap["STORE_SUBSCR"] not in code.co_code[::2] or RUNNERS.search(code.co_filename):
        return []
    if not any(map(CACHE_WORD.search, code.co_names + code.co_freevars)):
        return []
    parameters = list(code.co_varnames[: code.co_argcount])
    holder = parameters.pop(0) if parameters[:1] == ["self"] else ""
    return [Place(private_name(code), holder, key="".join(parameters[:1]))]


def of_store(code: CodeType) -> list[Place]:
    if code.co_name not in GETTERS + SETTERS or code.co_argcount < 2:
        return []
    return [Place("cache", "", range(0), code.co_varnames[1], code.co_name in SETTERS)]


class Sources:
    def __init__(self) -> None:
        self.lines: dict[str, list[bytes]] = {}

    def places(self, code: CodeType) -> list[Place]:
        path, line = code.co_filename, code.co_firstlineno
        if code.co_name in CONSTRUCTORS or code.co_name.startswith("<"):
            return []
        if path not in self.lines:
            with open_code(path) as file:
                self.lines[path] = file.read().splitlines(keepends=True)
        is_decorated = b"".join(self.lines[path][line - 1 : line]).lstrip().startswith(b"@")
        may_fill = "setattr" in code.co_names or not FILLERS.isdisjoint(code.co_names)
        if not is_decorated and not may_fill and STORES.isdisjoint(code.co_code[::2]):
            return []
        function = function_at(self.lines[path], code)
        found = set(Writes(function, code).places()) if function else ()
        # The function was parsed as if it began on the second line.
        shifted = (range(it.lines.start + line - 2, it.lines.stop + line - 2) for it in found)
        return [place._replace(lines=lines) for place, lines in zip(found, shifted)]


def function_at(
    lines: list[bytes], code: CodeType
) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    """Parses the lines of one function, which costs far less than its file."""
    start = code.co_firstlineno - 1
    last = max((line or 0 for _, line in findlinestarts(code)), default=0)
    opening = b"if 1:\n" if lines[start][:1].isspace() else b"\n"
    # Its last statement may go on below the last line that has an instruction.
    for end in (last, *range(last + 1, min(last + LINES_TRIED, len(lines)) + 1), len(lines)):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                node: ast.AST = ast.parse(opening + b"".join(lines[start:end])).body[0]
        except (SyntaxError, IndexError):
            continue
        node = node.body[0] if isinstance(node, ast.If) else node
        return node if isinstance(node, FUNCTIONS) else None
    return None


def words(node: ast.AST) -> set[str]:
    found = (getattr(it, field, None) for it in ast.walk(node) for field in ("id", "attr", "value"))
    return {word for word in found if isinstance(word, str)}


class Writes:
    """Other writes than these are made again by every test that needs them."""

    def __init__(self, function: ast.FunctionDef | ast.AsyncFunctionDef, code: CodeType) -> None:
        self.function, self.code = function, code
        self.parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.nodes = [inner for statement in function.body for inner in ast.walk(statement)]

    def places(self) -> Iterator[Place]:
        for decorator in self.function.decorator_list:
            called = decorator.func if isinstance(decorator, ast.Call) else decorator
            if CACHE_WORD.search(getattr(called, "attr", "") or getattr(called, "id", "")):
                yield Place(self.function.name, "self" if self.parameters == ("self",) else "")
        # What they store is then found without a call.
        if self.function.name == "__getattr__" and self.parameters:
            yield Place("", key=self.parameters[-1])
        elif self.function.name == "__missing__":
            yield Place(ANYWHERE, self.parameters[0])
        # Its caller may look whether that is needed, as in `if not self._table: self._load()`.
        may_load = set(self.parameters) <= {"self", "cls"}
        for node in self.nodes:
            if isinstance(node, (ast.Global, ast.Nonlocal)):
                yield from (it for name in node.names for it, _ in self.place(ast.Name(name)))
            for target in targets(node):
                for place, word in self.place(target):
                    lines = self.guarded(word, target.lineno)
                    if lines:
                        yield place._replace(lines=lines)
                    elif may_load or CACHE_WORD.search(word) or word.isupper():
                        yield place

    def place(self, node: ast.expr) -> Iterator[tuple[Place, str]]:
        """With the word by which the function itself knows it."""
        code, name = self.code, ""
        while isinstance(node, (ast.Attribute, ast.Subscript)):
            if isinstance(node, ast.Attribute) and not node.attr.startswith("__"):
                name = node.attr
            node = node.value
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("type", "globals"):
            yield Place(name or private_name(code)), name or "globals"
        if not isinstance(node, ast.Name) or node.id in ("os", "sys"):
            return
        if node.id in self.parameters:
            yield Place(name or private_name(code), node.id), name or node.id
        elif node.id in code.co_freevars:
            yield Place(private_name(code, node.id)), name or node.id
        elif node.id not in code.co_varnames + code.co_cellvars:
            yield Place(name or node.id), name or node.id

    def guarded(self, word: str, line: int) -> range | None:
        """The lines that depend on a look at the place, if the write on that line is among them."""
        assignments = (it for it in self.nodes if isinstance(it, (ast.Assign, ast.AnnAssign)))
        reading = [it for it in assignments if it.value and word in words(it.value)]
        clues = {word}.union(*(words(it) for read in reading for it in assigned(read)))
        for node in self.nodes:
            if isinstance(node, (ast.If, ast.While)):
                looked_at = words(node.test)
            elif isinstance(node, (ast.Try, ast.With)):
                looked_at = words(node.body[0])
            elif isinstance(node, ast.Assign) and isinstance(node.value, (ast.BoolOp, ast.IfExp)):
                looked_at = words(node.value)
            else:
                continue
            if node.lineno <= line and not clues.isdisjoint(looked_at):
                end = node.end_lineno or line
                if any(isinstance(it, (ast.Return, ast.Continue)) for it in ast.walk(node)):
                    return range(node.lineno, 1 << 30)
                if line <= end and not isinstance(node, ast.With):
                    return range(node.lineno, end + 1)
        return None


def assigned(node: ast.Assign | ast.AnnAssign) -> list[ast.expr]:
    every = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [target for target in every if isinstance(target, ast.Name)]


def targets(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
        return [node]
    if isinstance(node, ast.Call):
        if isinstance(node.func, ast.Attribute) and node.func.attr in FILLERS:
            return [node.func.value]
        if getattr(node.func, "id", "") == "setattr":
            return node.args[:1]
    return []
