"""Which of the project's files an import runs."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from functools import cache

from split_lint.source import contents, modules
from split_lint.source.nodes import FunctionNode, imported_path
from split_lint.source.parsing import parse_with_ast


class Cycles:
    def __init__(self) -> None:
        self._imports_of = cache(_imports_of)
        self._closure = cache(self._walk)

    def loads(self, module: str, importer: str, root: str) -> bool:
        """Whether importing the module from a file runs that file. Its own packages have run."""
        started = frozenset(filter(os.path.isfile, modules.package_files(importer)))
        return importer in self._closure(_files_of(module, importer, root), started, root)

    def _walk(self, first: tuple[str, ...], started: frozenset[str], root: str) -> set[str]:
        loaded: set[str] = set()
        wanted = list(first)
        while wanted:
            if (file := wanted.pop()) not in loaded and file not in started:
                loaded.add(file)
                wanted += self._imports_of(file, root)
        return loaded


def _files_of(module: str, importer: str, root: str) -> tuple[str, ...]:
    """The module's file, after those of its packages."""
    prefixes = (module[: dot.start()] for dot in re.finditer(r"(?<=[^.])\.|$", module))
    return tuple(filter(None, (modules.locate(prefix, importer, root) for prefix in prefixes)))


def _imports_of(file: str, root: str) -> set[str]:
    names = filter(modules.may_be_own, _imported_at_load(file))
    return {loaded for name in names for loaded in _files_of(name, file, root)}


def _imported_at_load(file: str) -> Iterator[str]:
    tree = parse_with_ast(contents.read(file).decode("utf-8-sig", "replace"))
    stack: list[ast.AST] = list(tree.body) if isinstance(tree, ast.Module) else []
    while stack:
        node = stack.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (imported_path(node, alias) for alias in node.names)
        elif not isinstance(node, FunctionNode | ast.expr):
            stack += ast.iter_child_nodes(node)
