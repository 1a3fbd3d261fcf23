#!/usr/bin/env python3
"""Score the routes of a repository against those that its framework lists.

REAL is an OpenAPI document in JSON, or has one `METHOD /path` a line, with `ANY` for a route that
takes every method. Parameters count by their place, whatever they are called and however they are
spelled. Precision is the share of our routes that are real, and recall the share of the real ones
that we have.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

METHODS = {"get", "post", "put", "patch", "delete", "head", "options", "trace"}
PARAMETER = re.compile(r"\(\?P<\w+>[^)]*\)|\{[^}]*\}|<[^>]*>|(?<=/):\w+")
BOUND = re.compile(r"\{[\w.]+=([^}]*)\}")  # as in `{name=users/*}`


def plain(route: str) -> str:
    route = BOUND.sub(lambda match: match[1].replace("*", "{}"), route)
    return PARAMETER.sub("{}", route).rstrip("$")


def real_routes(listing: Path, base: str) -> set[str]:
    text = listing.read_text(encoding="utf-8")
    if listing.suffix != ".json":
        return {plain(line) for line in text.splitlines() if line}
    paths = json.loads(text)["paths"].items()
    return {plain(f"{key.upper()} {base}{path}") for path, item in paths for key in item if key in METHODS}


def our_routes(binary: str, clone: str, rev: str, language: str, base: str) -> set[str]:
    command = [binary, "-C", clone, "export", "--rev", rev, "--format", "jsonl"]
    records = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
    routes = (record for record in records if record["kind"] == "route" and record["language"] == language)
    return {plain(route["name"]) for route in routes if f" {base}/" in route["name"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("clone")
    parser.add_argument("language", help="that of the server, such as python")
    parser.add_argument("--bin", default="revgraph")
    parser.add_argument("--rev", default="HEAD")
    parser.add_argument("--base", default="", help="the path at which the document is served; others are left out")
    parser.add_argument("--least", type=float, default=0.95, help="exit with 1 below this precision or recall")
    args = parser.parse_args()

    real = real_routes(args.real, args.base)
    ours = our_routes(args.bin, args.clone, args.rev, args.language, args.base)
    for word, routes in (("extra", ours - real), ("missed", real - ours)):
        for route in sorted(routes):
            print(word, route)
    both = len(ours & real)
    precision, recall = both / max(len(ours), 1), both / max(len(real), 1)
    print(f"ours {len(ours)}, real {len(real)}, both {both}: precision {precision:.3f}, recall {recall:.3f}")
    return int(min(precision, recall) < args.least)


if __name__ == "__main__":
    sys.exit(main())
