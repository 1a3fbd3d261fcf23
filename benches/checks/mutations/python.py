"""Changes to the declarations of one Python file."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import pairwise

from .model import ADDRESS, Mutation, Project, Source, Span, altered

Function = ast.FunctionDef | ast.AsyncFunctionDef
SETTINGS = re.compile(r"(^|/)(\w*settings|config|conf)(\.py$|/)")
# Without its mock a test reaches the real thing, and the others mean nothing at run time.
KEPT_DECORATORS = re.compile(r"patch|mock|responses|overload|override$|final$", re.IGNORECASE)


class Module:
    def __init__(self, source: Source) -> None:
        self.source = source
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(source.text)
        self.starts = [0, *(newline.end() for newline in source.find(r"\r\n?|\n")), len(source.text)]

    def offset(self, line: int, column: int) -> int:
        start = self.starts[line - 1]
        return start + len(self.source.text[start : start + column].encode()[:column].decode())

    def span(self, node: ast.expr | ast.stmt | ast.alias) -> Span:
        return self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno or 1, node.end_col_offset or 0)

    def lines(self, node: ast.expr | ast.stmt) -> Span:
        """The whole lines of a node, with its decorators."""
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        return self.starts[first - 1], self.starts[node.end_lineno or first]

    def alter(self, kind: str, action: str, name: str, value: ast.expr) -> Iterator[Mutation]:
        """Changes each of the first few literals in the value."""
        formatted = {part for node in ast.walk(value) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
        literals = [node for node in ast.walk(value) if isinstance(node, ast.Constant) and node not in formatted]
        for literal in literals[:4]:
            if isinstance(literal.value, str | bytes | int | float) and not ADDRESS.search(f"{name} {literal.value!r}"):
                text = repr(literal.value * 2 + 1) if isinstance(literal.value, float) else altered(repr(literal.value))
                yield from self.source.replace(kind, action, name, self.span(literal), text)


def parse(project: Project) -> Iterator[Module]:
    for source in project.code(".py"):
        try:
            yield Module(source)
        except SyntaxError:
            print(f"left alone, as this Python cannot parse it: {source.path}")


def mutations(project: Project) -> Iterator[Mutation]:
    modules = list(parse(project))
    classes = {node.name: node for module in modules for node in module.tree.body if isinstance(node, ast.ClassDef)}
    for module in modules:
        yield from in_block(module, module.tree.body, "setting" if SETTINGS.search(module.source.path) else "constant")
        for node in declarations(module.tree.body):
            yield from decorators(module, node)
            if isinstance(node, ast.ClassDef):
                yield from in_block(module, node.body, "attribute")
                yield from inheritance(module, node, classes)
            else:
                for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
                    yield from module.alter("default", "change a default", node.name, default)


def declarations(body: list[ast.stmt]) -> Iterator[Function | ast.ClassDef]:
    for node in body:
        if isinstance(node, Function | ast.ClassDef):
            yield node
        if isinstance(node, ast.ClassDef):
            yield from declarations(node.body)


def assigned(node: ast.stmt) -> str:
    target = (
        node.targets[0] if isinstance(node, ast.Assign) else node.target if isinstance(node, ast.AnnAssign) else None
    )
    return target.id if isinstance(target, ast.Name) else ""


def in_block(module: Module, body: list[ast.stmt], kind: str) -> Iterator[Mutation]:
    source = module.source
    for node in body:
        name = assigned(node)
        if not (name and isinstance(node, ast.Assign | ast.AnnAssign) and node.value):
            continue
        if name in ("__all__", "__slots__") or re.search(r"TypeVar|ParamSpec|Literal\[", ast.unparse(node.value)):
            continue
        yield from module.alter(kind, "change a value", name, node.value)
        entries: list[Span] = []
        if isinstance(node.value, ast.List | ast.Tuple):
            entries = [module.span(entry) for entry in node.value.elts]
        elif isinstance(node.value, ast.Dict):
            pairs = zip(node.value.keys, node.value.values, strict=True)
            entries = [(module.span(key)[0], module.span(value)[1]) for key, value in pairs if key]
        for first, second in list(pairwise(entries))[:6]:
            if not re.search(r"[()]", source.text[first[1] : second[0]]):
                yield from source.swap("order", "swap entries", name, first, second)

    for one, other in pairwise(body):
        if kind == "attribute" and assigned(one) and assigned(other):
            yield from source.swap("order", "swap members", assigned(one), module.span(one), module.span(other))
        elif kind != "attribute" and registers(one) and registers(other):
            name = getattr(one, "name", f"line {one.lineno}")
            yield from source.swap("order", "swap registrations", name, module.lines(one), module.lines(other))


def registers(node: ast.stmt) -> bool:
    if isinstance(node, Function | ast.ClassDef):
        return any(re.search(r"regist|route|receiver|command|connect", ast.unparse(d)) for d in node.decorator_list)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)


def decorators(module: Module, node: Function | ast.ClassDef) -> Iterator[Mutation]:
    if any(KEPT_DECORATORS.search(ast.unparse(decorator)) for decorator in node.decorator_list):
        return
    for decorator in node.decorator_list:
        yield from module.source.replace("decorator", "remove a decorator", node.name, module.lines(decorator), "")
        yield from module.alter("decorator", "change a decorator's argument", node.name, decorator)
    for first, second in pairwise(node.decorator_list):
        yield from module.source.swap(
            "decorator", "swap decorators", node.name, module.span(first), module.span(second)
        )


def inheritance(module: Module, node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> Iterator[Mutation]:
    source = module.source
    for first, second in pairwise(node.bases):
        yield from source.swap("order", "swap bases", node.name, module.span(first), module.span(second))
    if node.body[0].lineno == node.lineno:
        return
    own = {getattr(member, "name", "") or assigned(member) for member in node.body}
    inherited = {m.name: m for base in ancestors(node, classes) for m in base.body if isinstance(m, Function)}
    indent, end = " " * node.body[0].col_offset, module.lines(node)[1]
    for name, method in inherited.items():
        if name not in own:
            header = "".join(
                f"{indent}@{decorator}\n"
                for decorator in map(ast.unparse, method.decorator_list)
                if decorator in ("property", "classmethod", "staticmethod")
            )
            text = f"\n{header}{indent}def {name}(*args, **kwargs):\n{indent}    raise RuntimeError('overridden')\n"
            yield from source.replace("override", "add an override", name, (end, end), text)
    for member in node.body:
        if not isinstance(member, Function) or len(node.body) == 1:
            continue
        if member.name in inherited or f"super().{member.name}(" in source.text[slice(*module.lines(member))]:
            yield from source.replace("override", "remove an override", member.name, module.lines(member), "")


def ancestors(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> list[ast.ClassDef]:
    """Bases are matched by their last name, which is enough for a guess."""
    found = [node]
    for current in found:
        for base in current.bases:
            parent = classes.get(ast.unparse(base).partition("[")[0].rpartition(".")[2])
            if parent and parent not in found:
                found.append(parent)
    return found[1:]
