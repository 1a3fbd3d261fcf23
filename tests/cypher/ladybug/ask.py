"""Loads the CSV export in the current folder, and prints the rows and the best time of each query.

Arguments: the queries as a JSON array, and how often to run each.
"""

import json
import sys
import time
from pathlib import Path

import ladybug


def ask(connection: ladybug.Connection, query: str, runs: int) -> dict[str, object]:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        try:
            result = connection.execute(query)
        except RuntimeError as error:
            return {"rows": [str(error)], "seconds": 0}
        times.append(time.perf_counter() - start)
    assert not isinstance(result, list)
    return {"rows": result.get_all(), "seconds": min(times)}


def main() -> None:
    connection = ladybug.Connection(ladybug.Database(":memory:"))
    for statement in Path("ladybug.cypher").read_text().splitlines():
        connection.execute(statement)
    answers = [ask(connection, query, int(sys.argv[2])) for query in json.loads(sys.argv[1])]
    # A sum of integers is a Decimal.
    print(json.dumps(answers, default=int))


main()
