"""A `Project` is read as `Source` files, in which each language finds possible `Mutation`s."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

KINDS = [
    *("constant", "attribute", "decorator", "default", "override", "import"),
    *("order", "setting", "template", "data", "move"),
]
TEST_FILE = re.compile(r"(^|/)(test_[^/]*|tests)\.py$|_test\.(py|go)$|\.(test|spec)\.[cm]?[jt]sx?$")
UNTESTED = re.compile(r"^(docs?|examples?|bench\w*|tools|scripts)/|(^|/)(vendor|node_modules|\.[^/]+)/|\.min\.")
# A changed address would send the tests somewhere else.
ADDRESS = re.compile(
    r"://|localhost|\d+\.\d+\.\d+\.\d+|\w\.(com|org|net|io)\b|(\b|_)(host|port|proxy)s?(\b|_)", re.IGNORECASE
)
LITERAL = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\b(?:[Tt]rue|[Ff]alse)\b|(?<![\w.])\d+(?![\w.])""")
OPPOSITES = {"true": "false", "false": "true", "True": "False", "False": "True"}
LARGEST = 500_000


class Edit(NamedTuple):
    path: str
    start: int
    end: int
    text: str


class Mutation(NamedTuple):
    kind: str
    action: str
    path: str
    # What a test that depends on the change is likely to mention.
    name: str
    edits: tuple[Edit, ...] = ()
    moved_to: str | None = None
    deleted: bool = False

    @property
    def summary(self) -> str:
        return f"{self.action} ({self.name}) in {self.path}"

    def apply(self, root: Path) -> None:
        for edit in sorted(self.edits, reverse=True):
            text = (root / edit.path).read_bytes().decode()
            (root / edit.path).write_bytes((text[: edit.start] + edit.text + text[edit.end :]).encode())
        if self.moved_to:
            (root / self.moved_to).parent.mkdir(exist_ok=True)
            (root / self.path).rename(root / self.moved_to)
        if self.deleted:
            (root / self.path).unlink()


Span = tuple[int, int]


class Source(NamedTuple):
    path: str
    text: str

    def find(self, pattern: str, span: Span | None = None) -> Iterator[re.Match[str]]:
        return re.compile(pattern, re.MULTILINE).finditer(self.text, *(span or (0, len(self.text))))

    def replace(self, kind: str, action: str, name: str, span: Span, text: str) -> Iterator[Mutation]:
        if self.text[slice(*span)] != text:
            yield Mutation(kind, action, self.path, name, (Edit(self.path, *span, text),))

    def swap(self, kind: str, action: str, name: str, first: Span, second: Span) -> Iterator[Mutation]:
        between = self.text[first[1] : second[0]]
        text = self.text[slice(*second)] + between + self.text[slice(*first)]
        return self.replace(kind, action, name, (first[0], second[1]), text)

    def alter(self, kind: str, action: str, name: str, span: Span) -> Iterator[Mutation]:
        """Gives the first literal in the span another value of its type."""
        literal = LITERAL.search(self.text, *span)
        if literal and not ADDRESS.search(f"{name} {literal[0]}"):
            yield from self.replace(kind, action, name, literal.span(), altered(literal[0]))


def altered(literal: str) -> str:
    if literal.isdigit():
        return str(int(literal) * 2 + 1)
    return OPPOSITES.get(literal) or f"{literal[:-1]}x{literal[-1]}"


class Project:
    def __init__(self, root: Path, tracked: list[str]) -> None:
        self.paths = [path for path in tracked if (root / path).is_file() and not (root / path).is_symlink()]
        self.sources: dict[str, Source] = {}
        for path in self.paths:
            if (root / path).stat().st_size <= LARGEST:
                content = (root / path).read_bytes()
                text = content.decode(errors="replace")
                if "\0" not in text and text.encode() == content:
                    self.sources[path] = Source(path, text)

    def code(self, *suffixes: str) -> list[Source]:
        return [source for path, source in self.sources.items() if path.endswith(suffixes)]


def is_target(path: str) -> bool:
    """Product code, helpers and fixtures are changed. A changed test would only select itself."""
    return not TEST_FILE.search(path) and not UNTESTED.search(path)
