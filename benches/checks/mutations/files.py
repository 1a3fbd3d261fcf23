"""Changes to the files that are not code: settings, templates and data."""

import posixpath
import re
from collections.abc import Iterator

from .model import ADDRESS, Mutation, Project, Source

CODE = re.compile(r"\.(pyi?|go|[cm]?[jt]sx?|sh|bat)$")
TEMPLATE = re.compile(r"(^|/)templates?/|\.(j2|jinja2?|tmpl|tpl|gohtml|hbs|ejs|njk|mustache)$")
SETTINGS = re.compile(r"\.(toml|ini|cfg|conf|env)$|(^|/)\.\w*env$|(config|settings)[^/]*\.(json|ya?ml)$")
FIXTURES = re.compile(r"(^|/)(tests?|testdata|fixtures?|data|__snapshots__|__fixtures__)/")
DATA = re.compile(r"/.*\.(json|ya?ml|csv|tsv|txt|xml|sql|golden|snap|dat)$")
# A package manager would act on a change to these.
MANIFEST = re.compile(r"(^|/)(package(-lock)?\.json|requirements[^/]*|go\.(mod|sum)|[^/]*lock[^/]*)$")
PER_FILE = 6


def mutations(project: Project) -> Iterator[Mutation]:
    for path in project.paths:
        if CODE.search(path) or MANIFEST.search(path):
            continue
        source = project.sources.get(path, Source(path, ""))
        folder, base = posixpath.split(path)
        name = base.lstrip(".").partition(".")[0]
        if TEMPLATE.search(path):
            yield from template(source, name)
        elif SETTINGS.search(path):
            yield from settings(source)
            continue
        elif FIXTURES.search(path) or DATA.search(path):
            yield from data(source, name)
            yield Mutation("data", "delete a file", path, name, deleted=True)
        else:
            continue
        yield Mutation("move", "move a file", path, name, moved_to=posixpath.join(folder, "moved", base))


def template(source: Source, name: str) -> Iterator[Mutation]:
    for found in list(source.find(r"\{\{(?!-?\s*(?:end|if|else|range|with|define|[#/]))[^{}\n]*\}\}"))[:PER_FILE]:
        yield from source.replace("template", "drop a variable", name, found.span(), "x")
    for found in list(source.find(r"\{%-? if (?!not )()"))[:PER_FILE]:
        yield from source.replace("template", "negate a condition", name, found.span(1), "not ")
    for found in list(source.find(r"(?:^|>)[ \t]*([A-Z][a-z]+ [a-z]+)"))[:PER_FILE]:
        yield from source.replace("template", "change the text", name, found.span(1), "Changed")
    # This fails whatever renders the template, and not only what looks at one part of it.
    if opening := next(source.find(r"\{[{%]"), None):
        span = (opening.start(), opening.start())
        yield from source.replace("template", "break the syntax", name, span, "{% broken %}{{ end }}")


def settings(source: Source) -> Iterator[Mutation]:
    for found in source.find(r"""^[ \t]*"?([\w.-]+)"?[ \t]*[=:][ \t]*(\S.*?)\r?$"""):
        if re.fullmatch(r"[A-Za-z_]+", found[2]) and found[2].lower() not in ("true", "false"):
            if not ADDRESS.search(found[0]):
                yield from source.replace("setting", "change a file's value", found[1], found.span(2), f"{found[2]}x")
        else:
            yield from source.alter("setting", "change a file's value", found[1], found.span(2))


def data(source: Source, name: str) -> Iterator[Mutation]:
    lines = [line for line in source.find(r"^[^#\n].*") if not ADDRESS.search(line[0])]
    for line in lines[:: max(1, len(lines) // PER_FILE)]:
        if word := next(source.find(r"\b(?:\d+|[A-Za-z]{2,})\b", line.span()), None):
            text = str(int(word[0]) + 1) if word[0].isdigit() else f"{word[0]}x"
            yield from source.replace("data", "edit a file", name, word.span(), text)
