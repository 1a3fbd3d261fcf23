"""Draw changes evenly over the kinds, and within a kind over the ways of making one."""

import math
import random
import re
from collections import Counter, defaultdict

from . import files, go, javascript, python, python_modules
from .model import TEST_FILE, Mutation, Project, is_target


def choose(project: Project, kinds: list[str], count: int, seed: int) -> list[Mutation]:
    """A larger count begins with the changes of a smaller one."""
    pools: dict[str, dict[str, list[Mutation]]] = defaultdict(lambda: defaultdict(list))
    for find in (python.mutations, python_modules.mutations, go.mutations, javascript.mutations, files.mutations):
        for mutation in dict.fromkeys(find(project)):
            if mutation.kind in kinds and is_target(mutation.path):
                pools[mutation.kind][mutation.action].append(mutation)

    mentions = Mentions(project)
    generator = random.Random(seed)
    chosen: list[Mutation] = []
    while pools and len(chosen) < count:
        for kind in sorted(pools):
            # An action with few candidates is drawn less often, but far more than its numbers would have it.
            actions = sorted(pools[kind])
            [action] = generator.choices(actions, [math.log(1 + len(pools[kind][a])) for a in actions])
            pool = pools[kind][action]
            per_file = Counter(mutation.path for mutation in pool)
            weights = [mentions.weight(mutation.name) / math.sqrt(per_file[mutation.path]) for mutation in pool]
            chosen.append(pool.pop(generator.choices(range(len(pool)), weights)[0]))
            if not pool:
                del pools[kind][action]
            if not pools[kind]:
                del pools[kind]
    return chosen[:count]


class Mentions:
    """Guesses from the words in each file whether a change will break some tests, and not all."""

    def __init__(self, project: Project) -> None:
        self.tests: Counter[str] = Counter()
        self.others: Counter[str] = Counter()
        self.test_count = sum(bool(TEST_FILE.search(path)) for path in project.sources)
        for path, source in project.sources.items():
            (self.tests if TEST_FILE.search(path) else self.others).update(set(re.findall(r"\w+", source.text)))

    def weight(self, name: str) -> float:
        if 0 < self.tests[name] <= self.test_count / 2:
            return 6
        return 2 if self.tests[name] or self.others[name] > 1 else 1
