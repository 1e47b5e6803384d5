"""The project's own modules: where they are, and what they import. None is ever run."""

from __future__ import annotations

import ast
import os
import re
import sys
from collections.abc import Iterator

from split_lint.settings import DEFAULT_EXCLUDE
from split_lint.source.parsing import parse_with_ast

_MOST_SEARCHED_FILES = 20_000


def package_root(path: str) -> str:
    """The folder from which the file's outermost package is imported."""
    folder = os.path.dirname(path)
    while os.path.isfile(os.path.join(folder, "__init__.py")) and os.path.basename(folder):
        folder = os.path.dirname(folder)
    return folder


def candidates(module: str, importer: str, root: str) -> list[str]:
    """The files that an import may mean, in the order in which they are tried."""
    name = module.lstrip(".")
    if level := len(module) - len(name):
        folders = [os.path.normpath(os.path.join(importer, *[os.pardir] * level))]
    else:
        is_inside = importer.startswith(os.path.join(root, ""))
        folders = [package_root(importer), *([root, os.path.join(root, "src")] * is_inside)]
    stems = (os.path.join(folder, *name.split(".")) for folder in dict.fromkeys(folders))
    files = [file for stem in stems for file in (os.path.join(stem, "__init__.py"), f"{stem}.py")]
    return files if name else files[:1]


def may_be_own(path: str) -> bool:
    return path.partition(".")[0] not in sys.stdlib_module_names


def locate(module: str, importer: str, root: str) -> str | None:
    return next(filter(os.path.isfile, candidates(module, importer, root)), None)


def loaded_by(module: str, importer: str, root: str) -> set[str]:
    """The project's files that importing a module runs, beside the importer's own packages."""
    loaded: set[str] = set()
    wanted = [(module, importer)]
    while wanted:
        name, source = wanted.pop()
        for prefix in (name[: dot.start()] for dot in re.finditer(r"(?<=[^.])\.|$", name)):
            file = locate(prefix, source, root)
            if file is None or file in loaded:
                continue
            folder = os.path.join(os.path.dirname(file), "")
            if not (file.endswith("__init__.py") and importer.startswith(folder)):
                loaded.add(file)
                wanted += ((inner, file) for inner in _imports_at_load(file))
    return loaded


def _imports_at_load(file: str) -> Iterator[str]:
    tree = parse_with_ast(read(file).decode("utf-8-sig", "replace"))
    stack: list[ast.AST] = list(tree.body) if isinstance(tree, ast.Module) else []
    while stack:
        node = stack.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (module + alias.name for alias in node.names)
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            stack += ast.iter_child_nodes(node)


def other_sources(path: str, root: str) -> Iterator[bytes]:
    """The text of each other Python file in the project."""
    top = root if path.startswith(os.path.join(root, "")) else package_root(path)
    count = 0
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = (n for n in subfolders if n not in DEFAULT_EXCLUDE and n[0] != ".")
        for file in (os.path.join(folder, name) for name in names if name.endswith(".py")):
            if (count := count + 1) > _MOST_SEARCHED_FILES:
                return
            if file != path and os.path.isfile(file):
                yield read(file)


def read(file: str) -> bytes:
    try:
        with open(file, "rb") as stream:
            return stream.read()
    except OSError:
        return b""
