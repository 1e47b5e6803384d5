"""The calls that check a number or reshape an array, by way of a function that is followed."""

from __future__ import annotations

import ast
from collections.abc import Container, Mapping

from split_lint.semantics.names import CALL_METHODS, INITIALIZERS
from split_lint.source.pruning.callees import is_followed
from split_lint.source.pruning.mentions import Mentions
from split_lint.source.pruning.outline import Statement
from split_lint.source.pruning.search import Search


def calls_that_guard(
    guards: list[Statement],
    search: Search,
    mentions: Mapping[Statement, Mentions],
    classes: Container[str],
) -> set[Statement]:
    """The statements that may run one of these, through any number of calls and new names."""
    found: set[Statement] = set()
    seen: set[str] = set()
    names = [name for guard in guards for name in _ways_to_run(guard, mentions[guard])]
    while names:
        if (name := names.pop()) in seen:
            continue
        seen.add(name)
        for statement in search.mentioning(name):
            said = mentions[statement]
            is_called = name in said.calls
            # An object, and a subclass, run a class's `forward`.
            is_heir = name in said.reads and isinstance(statement.node, ast.ClassDef)
            if name in said.aliases or is_heir or (is_called and name in classes):
                names += said.binds
            if is_called:
                found.add(statement)
                names += _ways_to_run(statement, said)
    return found


def _ways_to_run(statement: Statement, said: Mentions) -> list[str]:
    names = [*said.binds] if said.has_lambda else []
    function = statement.scope
    if isinstance(function.node, ast.FunctionDef) and is_followed(function):
        name, owner = function.node.name, function.scope.node
        names += [name, f".{name}"] if name not in (*CALL_METHODS, *INITIALIZERS) else []
        names += [owner.name] if name in CALL_METHODS and isinstance(owner, ast.ClassDef) else []
    return names
