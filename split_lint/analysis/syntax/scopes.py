"""What the body of a module, class or function says. Each of its runs asks the same."""

from __future__ import annotations

import ast
from itertools import islice

from split_lint.analysis.syntax.effects import Effects
from split_lint.source.nodes import Definition, FunctionNode, body_of, statements_in, text_of
from split_lint.source.syntax import Syntax

# The most statements in a function whose result is followed.
_MOST_FOLLOWED_STATEMENTS = 12


class Scopes:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._effects: dict[ast.AST, Effects] = {}
        self._definitions: dict[ast.AST, list[Definition]] = {}
        self._inner_effects: dict[tuple[ast.AST, str], list[Effects]] = {}
        self._is_short: dict[ast.AST, bool] = {}

    def is_short(self, function: FunctionNode | ast.Lambda) -> bool:
        if function not in self._is_short:
            counted = filter(_does_something, statements_in(body_of(function)))
            self._is_short[function] = not any(islice(counted, _MOST_FOLLOWED_STATEMENTS, None))
        return self._is_short[function]

    def inner_effects(self, scope: ast.AST, name: str) -> list[Effects]:
        """What the functions and classes defined in a scope may do to a name, at any time."""
        if scope not in self._definitions:
            statements = statements_in(body_of(scope))
            self._definitions[scope] = [s for s in statements if isinstance(s, Definition)]
        if not self._definitions[scope]:
            return []
        if (scope, name) not in self._inner_effects:
            self._inner_effects[scope, name] = [
                effects for inner in self._definitions[scope] for effects in self.on(inner, name)
            ]
        return self._inner_effects[scope, name]

    def on(self, statement: ast.stmt, name: str) -> list[Effects]:
        """The effects of those parts of a definition that spell the name. Others have none."""
        if not self._syntax.may_affect(statement, name.lstrip(".")):
            return []
        if isinstance(statement, ast.ClassDef):
            return [effects for member in statement.body for effects in self.on(member, name)]
        if statement not in self._effects:
            parts = statement.body if isinstance(statement, FunctionNode) else [statement]
            self._effects[statement] = Effects(*parts, into_functions=True)
        return [self._effects[statement]]


def _does_something(node: ast.AST) -> bool:
    is_text = type(node) is ast.Expr and text_of(node.value) is not None
    return isinstance(node, ast.stmt) and not is_text and type(node) is not ast.Pass
