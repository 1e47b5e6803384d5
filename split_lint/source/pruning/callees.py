"""Which calls the evaluator may look into. No value depends on the arguments of the others."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Container
from functools import cached_property
from itertools import islice

from split_lint.semantics.names import GETTER, HARMLESS_DECORATORS, MOST_FOLLOWED_STATEMENTS
from split_lint.source.pruning.outline import Statement
from split_lint.source.pruning.search import Search


class Callees:
    def __init__(
        self, search: Search, imported: set[str], libraries: set[str], modelled: Container[str]
    ) -> None:
        """`libraries` are among the imported names. `modelled` methods have a table."""
        self._search, self._imported, self._libraries = search, imported, libraries
        self._modelled = modelled
        self._defined = {*re.findall(r"def +(\w+)", search.text)}
        self._classes = {*re.findall(r"class +(\w+)", search.text)}
        self._runs: dict[str, bool] = {}
        self._rebound: dict[str, bool] = {}

    def is_run(self, name: str) -> bool:
        """Whether the name may be the file's own class, or a function whose result is followed."""
        if name not in self._defined or name in self._classes:
            return name in self._classes
        if name not in self._runs:
            self._runs[name] = any(map(is_followed, self._definitions(name)))
        return self._runs[name]

    def is_opaque(self, func: ast.expr) -> bool:
        if type(func) is ast.Name:
            return self._is_long_function(func.id)
        if type(func) is not ast.Attribute:
            return False
        name, root = func.attr, func.value
        if name in self._stored or self.is_run(name) or GETTER.fullmatch(name):
            return False
        if type(root) is ast.Name and root.id == "self":
            return True
        if name in self._modelled or not name.islower():
            return False
        path = []
        while type(root) is ast.Attribute:
            path.append(root.attr)
            root = root.value
        return type(root) is ast.Name and self._modules.isdisjoint([root.id, *path[-1:]])

    def is_opaque_decorator(self, func: ast.expr) -> bool:
        """Only a library's decorator, or `partial` of one, has a meaning."""
        if type(func) is not ast.Name or func.id == "partial":
            return False
        return func.id in self._imported and func.id not in self._libraries

    def _is_long_function(self, name: str) -> bool:
        if name not in self._defined or name in self._imported or hasattr(builtins, name):
            return False
        if name not in self._rebound:
            self._rebound[name] = bool(re.search(rf"{name}\b(?! *\()", self._search.text))
        return not (self._rebound[name] or self.is_run(name))

    def _definitions(self, name: str) -> list[Statement]:
        return self._search.matching(rf"def +{name}\b")

    @cached_property
    def _stored(self) -> set[str]:
        """What may be assigned on `self`, alone or in a tuple of several lines."""
        pattern = (
            r"self\.(\w++)(?![.(\[])(?=[^\n=(]*=(?!=)|,? *(?:#.*)?\n(?:[^\n=(]*\n)* *[)\]] *=)"
        )
        return {*re.findall(pattern, self._search.text)}

    @cached_property
    def _modules(self) -> set[str]:
        """The imported names, and the names that are assigned something that one of them has."""
        names = set(self._imported)
        for match in re.finditer(
            r"= *(\w+)[\w.]*+(?:(?!\()|(?<=_rng)|(?<=State))", self._search.text
        ):
            if match[1] in names:
                before = self._search.text[max(match.start() - 80, 0) : match.start()]
                names.update(re.findall(r"\w+", before.rpartition("\n")[2]))
        return names - {"self"}


def is_followed(statement: Statement) -> bool:
    """Whether the statement is a function whose result the evaluator may work out."""
    node = statement.node
    if not isinstance(node, ast.FunctionDef) or not {*decorators(node)} <= HARMLESS_DECORATORS:
        return False
    return not any(islice(statement.own_statements(), MOST_FOLLOWED_STATEMENTS, None))


def decorators(node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    callees = (getattr(decorator, "func", decorator) for decorator in node.decorator_list)
    return [getattr(callee, "attr", None) or getattr(callee, "id", "") for callee in callees]
