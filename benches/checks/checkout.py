"""Move a clone from commit to commit, and leave nothing behind that a later test run could read."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Self

from score_commits import output_of

# A fixed author and clock give the same change the same commit id.
IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "bench"), ("EMAIL", "bench@example.invalid"), ("DATE", "2020-01-01T00:00:00Z"))
}
KEPT = {"__pycache__", ".revgraph"}


class Checkout:
    """A clean clone. As a context manager, it goes back to the branch or commit that it was on."""

    def __init__(self, folder: str) -> None:
        self.root = Path(output_of("git", "-C", folder, "rev-parse", "--show-toplevel").strip())
        if dirt := self.git("status", "--porcelain"):
            sys.exit(f"{folder} has uncommitted changes, which would be lost:\n{dirt}")
        self.start = self.head()
        self.branch = self.git("branch", "--show-current").strip()
        self.ignored = self.untracked()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.switch(self.start)
        if self.branch:
            self.git("checkout", "--quiet", self.branch)

    def git(self, *arguments: str) -> str:
        return output_of("git", "-C", str(self.root), "-c", f"core.hooksPath={os.devnull}", *arguments)

    def paths(self, command: str, *arguments: str) -> list[str]:
        return self.git(command, "-z", *arguments).split("\0")[:-1]

    def head(self) -> str:
        return self.git("rev-parse", "HEAD").strip()

    def untracked(self) -> set[str]:
        return set(self.paths("ls-files", "--others", "--directory"))

    def switch(self, commit: str) -> None:
        """Checks out the commit, and removes whatever the tests wrote."""
        changed = self.paths("diff", "--name-only", "--no-renames", commit, "--")
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "--force", "-d", "--exclude=.revgraph")
        for path in self.untracked() - self.ignored:
            litter = self.root / path
            if litter.name in KEPT or any(path.startswith(kept) or kept.startswith(path) for kept in self.ignored):
                continue
            if litter.is_dir() and not litter.is_symlink():
                shutil.rmtree(litter)
            else:
                litter.unlink()
        self.drop_bytecode(changed)

    def commit(self, message: str) -> str:
        """Commits the working tree. A ref under `refs/bench/` keeps the commit from being pruned."""
        self.git("add", "--all")
        self.drop_bytecode(self.paths("diff", "--cached", "--name-only", "--no-renames"))
        command = ["git", "commit-tree", "--no-gpg-sign", self.git("write-tree").strip(), "-p", "HEAD", "-m", message]
        commit = subprocess.check_output(command, cwd=self.root, env=os.environ | IDENTITY, text=True).strip()
        self.git("update-ref", f"refs/bench/{commit}", commit)
        self.git("update-ref", "--no-deref", "HEAD", commit)
        return commit

    def drop_bytecode(self, paths: list[str]) -> None:
        """Python trusts bytecode whose source has the same size and the same second of modification."""
        for source in (self.root / path for path in paths if path.endswith(".py")):
            for cached in (source.parent / "__pycache__").glob(f"{source.stem}.*.pyc"):
                cached.unlink()
