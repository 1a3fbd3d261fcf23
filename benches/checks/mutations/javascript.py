"""Changes to the declarations of JavaScript and TypeScript files that are indented in the usual way."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from .model import LITERAL, Edit, Mutation, Project, Source

SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts")
CLASS = (
    r"^(?:export )?(?:default )?(?:abstract )?class (?P<name>\w+)(?P<header>(?:.*\n){0,8}?.*)\{\n(?P<body>(?:.*\n)*?)\}"
)
MODIFIERS = r"(?:(?:public|private|protected|static|readonly|override|async) )*"
Classes = dict[str, list[str]]


def mutations(project: Project) -> Iterator[Mutation]:
    sources = [source for source in project.code(*SUFFIXES) if not source.path.endswith(".d.ts")]
    methods = {c["name"]: [m[1] for m in methods_of(source, c)] for source in sources for c in source.find(CLASS)}
    renames: dict[str, list[Edit]] = defaultdict(list)
    for source in sources:
        for found in source.find(r"""(?:from |import ?\(?|require\()['"](\.[^'"\n]*?)(?:\.[cm]?[jt]sx?)?['"]"""):
            origin = resolve(project, source, found[1])
            if origin:
                renames[origin.path].append(Edit(source.path, found.end(1), found.end(1), "-moved"))
        # A site's own scripts are served, not run by its tests.
        if "package.json" in project.sources:
            yield from values(source)
            yield from classes(source, methods)
            yield from imports(project, source)
    for path, edits in renames.items():
        stem, suffix = posixpath.splitext(path)
        if (name := posixpath.basename(stem)) != "index":
            yield Mutation("move", "move a module", path, name, tuple(edits), f"{stem}-moved{suffix}")


def resolve(project: Project, source: Source, specifier: str) -> Source | None:
    stem = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), specifier.removesuffix(".js")))
    paths = (f"{stem}{index}{suffix}" for index in ("", "/index") for suffix in SUFFIXES)
    return next((project.sources[path] for path in paths if path in project.sources), None)


def values(source: Source) -> Iterator[Mutation]:
    kind = "setting" if re.search(r"config|settings", posixpath.basename(source.path)) else "constant"
    for found in source.find(
        r"^(?:export )?(?:const|let|var) (\w+)(?:: [^=\n]+)? = (?![(</`]|async|function|require)(.+)"
    ):
        if "=>" not in found[2]:
            yield from source.alter(kind, "change a value", found[1], found.span(2))
    opening = r"(?:(?:const|enum|const enum) (\w+)(?:[^=\n]*= | )[\[{]|default (?:\w+\()?\{)"
    for table in source.find(rf"^(?:export )?{opening}\n((?:.*\n)*?)[\]}}]"):
        name = table[1] or "default"
        entries = list(source.find(r"^(?:  |    |\t)[\w'\"\[].*,$", table.span(2)))[:6]
        if "=>" not in table[2] and ") {" not in table[2]:
            for entry in entries:
                yield from source.alter(kind, "change an entry", name, entry.span())
            for first, second in pairwise(entries):
                yield from source.swap("order", "swap entries", name, first.span(), second.span())
    for first, second in pairwise(source.find(r"^(\w+)[\w.]*\(.*\);?$")):
        if second.start() - first.end() <= 2:
            yield from source.swap("order", "swap registrations", first[1], first.span(), second.span())
    function = rf"^(?:(?:export )?(?:async )?function |(?:export )?const |(?:  |\t){MODIFIERS})(\w+)(?: = (?:async )?)?"
    for found in source.find(rf"{function}(?:<.*>)?\(([^()]*)\)(?:: .*)?(?: =>| \{{$)"):
        for default in source.find(rf"\s= ({LITERAL.pattern})", found.span(2)):
            yield from source.alter("default", "change a default", found[1], default.span(1))
    for found in source.find(r"^[ \t]*@(\w+)(?:\((.*)\))?\n"):
        yield from source.replace("decorator", "remove a decorator", found[1], found.span(), "")
        if found[2]:
            yield from source.alter("decorator", "change a decorator's argument", found[1], found.span(2))


def indent_of(found: re.Match[str]) -> str:
    return "\t" if found["body"].startswith("\t") else " " * (len(found["body"]) - len(found["body"].lstrip(" ")))


def methods_of(source: Source, found: re.Match[str]) -> list[re.Match[str]]:
    indent = indent_of(found)
    pattern = rf"^{indent}{MODIFIERS}(?!constructor)(\w+)(?:<.*>)?\(.*\{{\n(?:.*\n)*?{indent}\}}\n"
    return list(source.find(pattern, found.span("body")))


def classes(source: Source, methods: Classes) -> Iterator[Mutation]:
    for found in source.find(CLASS):
        indent, end = indent_of(found), (found.end("body"), found.end("body"))
        for field in source.find(rf"^{indent}{MODIFIERS}#?(\w+)(?:: [^=\n]+)? = ([^(<\n].*)", found.span("body")):
            yield from source.alter("attribute", "change a value", field[1], field.span(2))
        bases = re.findall(r"extends (\w+)", found["header"])
        inherited = methods.get(bases[-1], []) if bases else []
        own = {method[1]: method for method in methods_of(source, found)}
        for name in inherited:
            if name in own:
                yield from source.replace("override", "remove an override", name, own[name].span(), "")
            else:
                text = f"{indent}{name}() {{ throw new Error('overridden') }}\n"
                yield from source.replace("override", "add an override", name, end, text)


def imports(project: Project, source: Source) -> Iterator[Mutation]:
    for found in source.find(r"""^(?:import|export) \{([^}]*)\} from ['"](\.[^'"]*)['"]"""):
        origin = resolve(project, source, found[2])
        names = [m[1] for m in origin.find(r"^export (?:async )?(?:const|function|class) (\w+)")] if origin else []
        for name in source.find(r"(?<!type )\b(\w+)(?: as (\w+))?", found.span(1)):
            if name[1] in names and (other := names[names.index(name[1]) - 1]) != name[1]:
                bound = name[2] or name[1]
                yield from source.replace("import", "rebind an import", bound, name.span(), f"{other} as {bound}")
