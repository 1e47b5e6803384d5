"""Which calls the evaluator may look into. No value depends on the arguments of the others."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Collection, Container
from functools import cached_property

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
        self._functions = search.offsets(r"def[ \t]+(\w+)")
        self._classes = search.offsets(r"class[ \t]+(\w+)")
        self._runs: dict[str, bool] = {}
        self._rebound: dict[str, bool] = {}

    def classes(self, name: str) -> list[Statement]:
        found = self._search.at(self._classes.get(name, ()))
        return [s for s in found if isinstance(s.node, ast.ClassDef) and s.node.name == name]

    @property
    def class_names(self) -> Collection[str]:
        return self._classes.keys()

    def _is_run(self, name: str) -> bool:
        """Whether the name may be the file's own class, or a function whose result is followed."""
        return name in self._classes or self._is_followed(name)

    def may_spare(self, name: str) -> bool:
        """Whether what is passed to it may stay in view. What an `__init__` gets does not."""
        if name in self._classes and not all(map(initializers, self.classes(name))):
            return True
        return self._is_followed(name)

    def may_look_at_arguments(self, callee: str) -> bool:
        """As `may_spare`, or a function of another file, which may check them."""
        is_imported = callee in self._imported and callee not in self._libraries
        return (is_imported and callee.islower()) or self.may_spare(callee.lstrip("."))

    def _is_followed(self, name: str) -> bool:
        if name not in self._functions:
            return False
        if name not in self._runs:
            self._runs[name] = any(map(is_followed, self._search.at(self._functions[name])))
        return self._runs[name]

    def is_opaque(self, func: ast.expr) -> bool:
        if type(func) is ast.Name:
            return self._is_long_function(func.id)
        if type(func) is not ast.Attribute:
            return False
        name, root = func.attr, func.value
        if name in self._stored or self._is_run(name) or GETTER.fullmatch(name):
            return False
        if type(root) is ast.Name and root.id == "self":
            return True
        if name in self._modelled or not name.islower():
            return False
        path = []
        while type(root) is ast.Attribute:
            path.append(root.attr)
            root = root.value
        if type(root) is not ast.Name or root.id in self._imported:
            return False
        return self._modules.isdisjoint([root.id, *path[-1:]])

    def is_opaque_decorator(self, func: ast.expr) -> bool:
        """Only a library's decorator, or `partial` of one, has a meaning."""
        if type(func) is not ast.Name or func.id == "partial" or "*" in self._imported:
            return False
        return func.id in self._imported and func.id not in self._libraries

    def _is_long_function(self, name: str) -> bool:
        if name not in self._functions or name in self._imported or hasattr(builtins, name):
            return False
        if name not in self._rebound:
            text = self._search.text
            self._rebound[name] = any(text[end : end + 1] != "(" for end in self._search.ends(name))
        return not (self._rebound[name] or self._is_run(name))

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


def initializers(cls: Statement) -> list[Statement]:
    members = cls.own_statements() if type(cls.node) is ast.ClassDef else ()
    return [s for s in members if s.is_scope and getattr(s.node, "name", "") == "__init__"]


def is_followed(statement: Statement) -> bool:
    """Whether the statement is a function whose result the evaluator may work out."""
    node = statement.node
    if type(node) is not ast.FunctionDef or len(node.body) > MOST_FOLLOWED_STATEMENTS:
        return False
    is_plain = {*decorators(node)} <= HARMLESS_DECORATORS
    return is_plain and len(statement.own_statements()) <= MOST_FOLLOWED_STATEMENTS


def decorators(node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    callees = (getattr(decorator, "func", decorator) for decorator in node.decorator_list)
    return [getattr(callee, "attr", None) or getattr(callee, "id", "") for callee in callees]
