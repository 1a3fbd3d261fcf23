"""Where a function may leave a result for a later call, so that it need not work it out again."""

from __future__ import annotations

import ast
import re
import warnings
from io import open_code
from opcode import opmap
from types import CodeType
from typing import NamedTuple

CACHE_WORD = re.compile(r"cache|memo(?!ry)|lazy|once|reify|singleton", re.IGNORECASE)
FILLERS = frozenset(["setdefault", "update", "append", "extend", "add"])
STORES = frozenset(opmap[f"STORE_{kind}"] for kind in ("GLOBAL", "DEREF", "ATTR", "SUBSCR"))
# What they store is found only through the object, which someone else must keep.
CONSTRUCTORS = ("__init__", "__post_init__")

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Place(NamedTuple):
    # Whatever mentions it may read the place.
    name: str
    # The parameter that has the object which it is in. Empty if it lasts as long as the process.
    holder: str = ""


def private_name(code: CodeType, name: str = "") -> str:
    """For a place that only a function can get at, or the functions of its file."""
    return f"{code.co_filename}:{name or code.co_firstlineno}"


def mentioned(code: CodeType) -> set[str]:
    closed = (private_name(code, name) for name in code.co_freevars)
    texts = (it for it in code.co_consts if isinstance(it, str) and it.isidentifier())
    return {*code.co_names, *closed, *texts, private_name(code)}


def of_dependency(code: CodeType) -> list[Place]:
    """Only its names tell, as parsing every library on the stack would take too long."""
    names = code.co_names + code.co_freevars
    if opmap["STORE_SUBSCR"] in code.co_code[::2] and any(map(CACHE_WORD.search, names)):
        return [Place(private_name(code), "self" if code.co_varnames[:1] == ("self",) else "")]
    return []


class Sources:
    def __init__(self) -> None:
        self.lines: dict[str, list[bytes]] = {}
        self.functions: dict[str, dict[int, ast.FunctionDef | ast.AsyncFunctionDef]] = {}

    def places(self, code: CodeType) -> list[Place]:
        path, line = code.co_filename, code.co_firstlineno
        if code.co_name in CONSTRUCTORS or code.co_name.startswith("<"):
            return []
        if path not in self.lines:
            with open_code(path) as file:
                self.lines[path] = file.read().splitlines(keepends=True)
        is_decorated = b"".join(self.lines[path][line - 1 : line]).lstrip().startswith(b"@")
        if not is_decorated and STORES.isdisjoint(code.co_code[::2]):
            if FILLERS.isdisjoint(code.co_names) and "setattr" not in code.co_names:
                return []
        if path not in self.functions:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.functions[path] = functions_in(ast.parse(b"".join(self.lines[path])))
        function = self.functions[path].get(line)
        return list(set(filter(None, written(function, code)))) if function else []


def functions_in(module: ast.AST) -> dict[int, ast.FunctionDef | ast.AsyncFunctionDef]:
    """By their first lines."""
    found, pending = {}, [module]
    while pending:
        node = pending.pop()
        if isinstance(node, FUNCTIONS):
            found[(node.decorator_list or [node])[0].lineno] = node
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            pending.extend(getattr(node, block, ()))
    return found


def written(function: ast.FunctionDef | ast.AsyncFunctionDef, code: CodeType) -> list[Place | None]:
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]

    def place(node: ast.expr, name: str = "") -> Place | None:
        while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
            if isinstance(node, ast.Attribute):
                name = name if name and node.attr.startswith("__") else node.attr
            if isinstance(node, ast.Call):
                # As in `type(self).table` and `globals()[name]`.
                return Place(name or private_name(code))
            node = node.value
        if not isinstance(node, ast.Name):
            return None
        if node.id in parameters:
            is_named = name and not name.startswith("__")
            return Place(name if is_named else private_name(code), node.id)
        if node.id in code.co_freevars:
            return Place(private_name(code, node.id))
        is_local = node.id in code.co_varnames + code.co_cellvars
        return None if is_local else Place(name or node.id)

    found: list[Place | None] = []
    for decorator in function.decorator_list:
        called = decorator.func if isinstance(decorator, ast.Call) else decorator
        if CACHE_WORD.search(getattr(called, "attr", "") or getattr(called, "id", "")):
            is_property = parameters == ("self",)
            found.append(Place(function.name, "self" if is_property else ""))
    for node in (inner for statement in function.body for inner in ast.walk(statement)):
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            found.extend(place(ast.Name(name)) for name in node.names)
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
            found.append(place(node))
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute) and node.func.attr in FILLERS:
                found.append(place(node.func.value))
            elif isinstance(node.func, ast.Name) and node.func.id == "setattr" and node.args:
                found.append(place(node.args[0]))
    return found
