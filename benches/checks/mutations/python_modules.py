"""Changes to how Python files refer to one another: rebound imports and moved modules."""

import ast
import posixpath
from collections import defaultdict
from collections.abc import Iterator

from .model import Edit, Mutation, Project
from .python import Function, Module, assigned, parse

# Tools find these by their names.
UNMOVABLE = ("__init__.py", "__main__.py", "conftest.py", "manage.py", "setup.py")


def mutations(project: Project) -> Iterator[Mutation]:
    modules = {dotted_name(project, module.source.path): module for module in parse(project)}
    renames: dict[str, list[Edit]] = defaultdict(list)
    for module in modules.values():
        package = dotted_name(project, posixpath.join(posixpath.dirname(module.source.path), "__init__.py"))
        for node in ast.walk(module.tree):
            if isinstance(node, ast.ImportFrom):
                parents = package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
                origin = ".".join(filter(None, [*parents, node.module]))
                if origin in modules and node in module.tree.body:
                    yield from rebind(module, node, modules[origin])
                if node.module:
                    end = next(module.source.find(r"from\s*[\w.]+", module.span(node))).end()
                    renames[origin].append(Edit(module.source.path, end, end, "_moved"))
                for alias in node.names:
                    renames[f"{origin}.{alias.name}"].append(rename(module, alias))
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    if alias.asname or "." not in alias.name:
                        renames[alias.name].append(rename(module, alias))

    # Names in strings stay as they are: they are what a real move forgets.
    for name, module in modules.items():
        path = module.source.path
        if posixpath.basename(path) not in UNMOVABLE and "/migrations/" not in path:
            moved_to = f"{path.removesuffix('.py')}_moved.py"
            yield Mutation("move", "move a module", path, name.rpartition(".")[2], tuple(renames[name]), moved_to)


def dotted_name(project: Project, path: str) -> str:
    """The name from the outermost package down, or from the root outside any package."""
    parts = path.removesuffix(".py").split("/")
    packages = (i for i in range(len(parts) - 1) if "/".join([*parts[: i + 1], "__init__.py"]) in project.sources)
    return ".".join(parts[next(packages, 0) :]).removesuffix(".__init__")


def rename(module: Module, alias: ast.alias) -> Edit:
    return Edit(module.source.path, *module.span(alias), f"{alias.name}_moved as {alias.asname or alias.name}")


def rebind(module: Module, node: ast.ImportFrom, origin: Module) -> Iterator[Mutation]:
    """Binds each imported name to its neighbour of the same sort."""
    body = origin.tree.body
    sorts = [
        [member.name for member in body if isinstance(member, Function)],
        [member.name for member in body if isinstance(member, ast.ClassDef)],
        [name for name in map(assigned, body) if name],
    ]
    for alias in node.names:
        for names in sorts:
            if alias.name in names and (other := names[names.index(alias.name) - 1]) != alias.name:
                bound = alias.asname or alias.name
                text = f"{other} as {bound}"
                yield from module.source.replace("import", "rebind an import", bound, module.span(alias), text)
