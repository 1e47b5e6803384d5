"""Which calls are opaque: the evaluator gives them the same value whatever their arguments."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable

from split_lint.source.pruning.mentions import Definition

# `self.name = Callee(`, or any other way in which an attribute may be assigned.
_STORED = re.compile(r"self\.(\w+) *(?:= (\w+)\(|[,:)\]][^\n=(]*=(?!=)|=(?!=))")


class Opacity:
    def __init__(
        self, top_level: Iterable[ast.AST], text: str, is_known: Callable[[str], bool]
    ) -> None:
        """`is_known` tells the names of the functions whose arguments the evaluator reads."""
        self._is_known = is_known
        # The file's own functions and classes, and what it imports that is not known.
        self._inert: set[str] = set()
        for node in top_level:
            if isinstance(node, Definition):
                self._inert.add(node.name)
            elif isinstance(node, ast.ImportFrom):
                self._inert.update(a.asname or a.name for a in node.names if not is_known(a.name))
        # Attributes that may hold a layer or a library's function.
        self._held = {name for name, callee in _STORED.findall(text) if callee not in self._inert}

    def is_opaque(self, callee: ast.expr) -> bool:
        if isinstance(callee, ast.Name):
            return callee.id in self._inert
        if not isinstance(callee, ast.Attribute):
            return False
        if getattr(callee.value, "id", None) == "self":
            return callee.attr not in self._held
        return not self._is_known(callee.attr)
