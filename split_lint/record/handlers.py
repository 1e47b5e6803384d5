"""Whether the code around a running line waits for an error."""

from __future__ import annotations

import ast
import contextlib
from functools import lru_cache
from importlib.util import decode_source

from . import unmocked
from .sites import parse_quietly

_ANY = "*"
# Python 3.9 has no `except*`.
_TRY = (ast.Try, getattr(ast, "TryStar", ast.Try))


@lru_cache(maxsize=4096)
def expects_error(name: str) -> bool:
    """Whether a function or decorator of this name is a test's way to expect an error."""
    squeezed = name.lower().replace("_", "")
    return squeezed.startswith(("raises", "assertraises", "xfail", "expectedfail"))


def handles(path: str, row: int, classes: set[str] | None) -> bool:
    """Whether a block around the row waits for one of the classes, or for any if none is given."""
    around = (names for rows, names in _guards(path) if row in rows)
    return any(classes is None or names & {_ANY, *classes} for names in around)


@lru_cache(maxsize=64)
def _guards(path: str) -> list[tuple[range, set[str]]]:
    """The rows of each guarded block, with the classes that it waits for."""
    guards = []
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(parse_quietly(decode_source(unmocked.read(path)))):
            if isinstance(node, _TRY):
                names = _names(*(handler.type for handler in node.handlers if handler.type))
            elif isinstance(node, ast.With):
                names = _names(*node.items)
            elif isinstance(node, ast.FunctionDef):
                names = _names(*node.decorator_list)
            else:
                continue
            is_test = any(map(expects_error, names))
            if is_test or isinstance(node, _TRY) or "suppress" in names:
                rows = range(node.body[0].lineno, (node.body[-1].end_lineno or 0) + 1)
                guards.append((rows, {_ANY} if is_test else names))
    return guards


def _names(*roots: ast.AST) -> set[str]:
    nodes = (node for root in roots for node in ast.walk(root))
    return {str(getattr(node, "id", None) or getattr(node, "attr", "")) for node in nodes}
