"""Whether a file may take a view of an array, through which its numbers could change unseen."""

from __future__ import annotations

import ast

from split_lint.semantics.names import CONVERTERS, METHOD_NAMES
from split_lint.source.nodes import dotted_name, last_name, walk
from split_lint.source.syntax import Found, Syntax

# What an array has that gives no way to its memory.
_COPIES = (
    *("all", "any", "clone", "copy", "cumprod", "cumsum", "device", "dim", "dtype", "item", "max"),
    *("mean", "min", "ndim", "numel", "prod", "shape", "size", "sum", "tolist"),
)
# Any other call is taken to change what it is given.
_VIEWING_CALLS = CONVERTERS | {"reshape", "view"}
_CONTAINERS = ("Namespace", "SimpleNamespace", "dict")
_JOINS = ("cat", "concat", "concatenate", "stack")


def is_viewed(syntax: Syntax, name: str, items_are_views: bool) -> bool:
    """An item of a tensor is a view. NumPy's is a copy."""
    mentions = syntax.mentions(name.rpartition(".")[2])
    uses = (_through_slices(found) for found in mentions if dotted_name(found.node) == name)
    return any(_takes_view(use) or (items_are_views and _takes_items(use)) for use in uses)


def _through_slices(use: Found) -> Found:
    """A plain slice is followed by the evaluator."""
    while use.parent and type(_index_applied_to(use)) is ast.Slice:
        use = use.parent
    return use


def _index_applied_to(use: Found) -> ast.expr | None:
    above = use.above
    return above.slice if type(above) is ast.Subscript and above.value is use.node else None


def _takes_view(use: Found) -> bool:
    above = use.above
    # What is taken out of a container again is not looked at here.
    if isinstance(above, (ast.List, ast.Tuple, ast.Dict)):
        return last_name(getattr(_further_up(use, 2), "func", None)) not in _JOINS
    if type(above) is ast.Attribute:
        is_listed = above.attr == "cpu" and last_name(_further_up(use, 3)) == "tolist"
        return above.attr not in _COPIES and not is_listed
    if index := _index_applied_to(use):
        return any(map(_keeps_axes, walk(index)))
    call = _further_up(use, 2) if type(above) is ast.keyword else above
    if type(call) is ast.Call and last_name(call.func) in _CONTAINERS:
        return True
    if type(call) is not ast.Call or use.node is not _first_argument(call):
        return False
    name = last_name(call.func)
    is_split_array = name in METHOD_NAMES and (
        len(call.args) > 1 or any(k.arg not in ("axis", "dim") for k in call.keywords)
    )
    return name in _VIEWING_CALLS or is_split_array


def _takes_items(use: Found) -> bool:
    above = use.above
    if _index_applied_to(use):
        return last_name(_further_up(use, 2)) != "item"
    if isinstance(above, (ast.For, ast.comprehension)):
        return above.iter is use.node
    if isinstance(above, ast.Assign):
        return isinstance(above.targets[0], (ast.Tuple, ast.List))
    return type(above) is ast.Call and last_name(above.func) in ("enumerate", "list", "zip")


def _keeps_axes(node: ast.AST) -> bool:
    is_marker = type(node) is ast.Constant and node.value in (None, ...)
    return is_marker or last_name(node) == "newaxis"


def _first_argument(call: ast.Call) -> ast.expr | None:
    return next(iter([*call.args, *(keyword.value for keyword in call.keywords)]), None)


def _further_up(use: Found, steps: int) -> ast.AST | None:
    return next((node for step, node in enumerate(use.around(), 1) if step == steps), None)
