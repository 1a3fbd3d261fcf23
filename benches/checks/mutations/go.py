"""Changes to the declarations of Go files, found by the layout that gofmt gives them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from .model import Mutation, Project, Source

METHOD = r"^func \(\w+ (?P<pointer>\*?)(?P<type>\w+)\) (?P<name>\w+)(?P<signature>\(.*?) \{(?:.*\}$|\n(?:.*\n)*?\}$)"
# Packages that have many functions in common.
LOOKALIKES = {
    "text/template": "html/template",
    "html/template": "text/template",
    "path": "path/filepath",
    "path/filepath": "path",
    "encoding/json": "encoding/xml",
}
# Methods that the standard library looks for at run time.
HOOKS = {"String": "() string", "Error": "() string", "MarshalText": "() ([]byte, error)"}
Methods = dict[str, dict[str, str]]


def mutations(project: Project) -> Iterator[Mutation]:
    packages: dict[str, Methods] = defaultdict(lambda: defaultdict(dict))
    for source in project.code(".go"):
        for method in source.find(METHOD):
            packages[posixpath.dirname(source.path)][method["type"]][method["name"]] = method["signature"]
    for source in project.code(".go"):
        yield from values(source)
        yield from structs(source, packages[posixpath.dirname(source.path)])
        for found in source.find(r'^(?:import |\t)("([\w/]+)")$'):
            if other := LOOKALIKES.get(found[2]):
                name = posixpath.basename(found[2])
                yield from source.replace("import", "rebind an import", name, found.span(1), f'{name} "{other}"')
        folder, name = posixpath.split(source.path)
        # Files are initialised in the order of their names.
        moved_to = posixpath.join(folder, f"zz{name}")
        yield Mutation("move", "move a file in its package", source.path, name.removesuffix(".go"), moved_to=moved_to)


def values(source: Source) -> Iterator[Mutation]:
    for found in source.find(r"^(?:const|var) (\w+)[^=\n]*= (.+)"):
        yield from source.alter("constant", "change a value", found[1], found.span(2))
    for block in source.find(r"^(const|var) \(\n((?:.*\n)*?)\)"):
        members = list(source.find(r"^\t(\w+)(?:[^=\n]*= (.+))?", block.span(2)))
        for member in members:
            if member[2] and (iota := next(source.find(r"\biota\b", member.span(2)), None)):
                yield from source.replace("attribute", "shift iota", member[1], iota.span(), "(iota + 1)")
            elif member[2]:
                yield from source.alter("constant", "change a value", member[1], member.span(2))
        if "iota" in block[2]:
            for first, second in pairwise(members):
                yield from source.swap("order", "swap members", first[1], first.span(1), second.span(1))
    for table in source.find(r"^var (\w+) = .*\{\n((?:.*\n)*?)\}"):
        entries = list(source.find(r"^\t[^\s/})].*,$", table.span(2)))[:6]
        for entry in entries:
            yield from source.alter("constant", "change an entry", table[1], entry.span())
        for first, second in pairwise(entries):
            yield from source.swap("order", "swap entries", table[1], first.span(), second.span())


def structs(source: Source, methods: Methods) -> Iterator[Mutation]:
    for struct in source.find(r"^type (\w+) struct \{\n((?:.*\n)*?)\}"):
        name, end = struct[1], (struct.end(), struct.end())
        for tag in source.find(r'`\w+:("[^"]*").*`', struct.span(2)):
            yield from source.alter("attribute", "change a tag", name, tag.span(1))
        for first, second in pairwise(source.find(r"^\t\w+ +[^{\n]+$", struct.span(2))):
            yield from source.swap("attribute", "swap fields", name, first.span(), second.span())
        embedded = re.findall(r"^\t\*?(\w+)$", struct[2], re.MULTILINE)
        inherited = {method: signature for base in embedded for method, signature in methods[base].items()}
        for action, candidates in (("add an override", inherited), ("add a hook", HOOKS)):
            for method, signature in candidates.items():
                if method not in methods[name] and not re.search(rf"^\t{method} ", struct[2], re.MULTILINE):
                    text = f'\n\nfunc (*{name}) {method}{signature} {{ panic("overridden") }}'
                    yield from source.replace("override", action, name, end, text)
        for own in source.find(METHOD):
            if own["type"] == name and own["name"] in inherited:
                yield from source.replace("override", "remove an override", own["name"], own.span(), "")
