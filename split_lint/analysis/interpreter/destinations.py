"""Noting where pieces go: to a file, to a collective, or to batch normalisation."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, NamedTuple

from split_lint.analysis.domain.uses import Uses
from split_lint.analysis.domain.values import Items, Layer, Reference, Value, held_by
from split_lint.source.nodes import last_name, walk

if TYPE_CHECKING:
    from split_lint.analysis.interpreter.calls import Invocation
    from split_lint.analysis.interpreter.frames import Frame

# Each writes a tensor's whole storage, however little of it the tensor shows.
_SAVERS = (
    "cloudpickle.dump",
    "dill.dump",
    "joblib.dump",
    "pickle.dump",
    "pickle.dumps",
    "torch.save",
)
# Each takes every rank's piece to have one shape.
_COLLECTIVES = frozenset(
    {"all_gather", "all_gather_into_tensor", "all_gather_tensor", "allgather", "reduce_scatter"}
    | {"all_to_all_single", "reduce_scatter_tensor"}
)


class Stored(NamedTuple):
    """A piece in a container that has a name."""

    uses: Uses
    # How many subscripts lead from the name to the container that holds the piece.
    depth: int
    # That container holds no other piece of the split.
    is_alone: bool


def is_picked_piece(node: ast.expr) -> bool:
    """`pieces[rank]`, perhaps with methods after it."""
    while isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        node = node.func.value
    return isinstance(node, ast.Subscript)


def note_store(frame: Frame, container: ast.expr, key: ast.expr | None, value: Value) -> None:
    """`container[key] = value`, or `container.append(value)`."""
    if not (value.trail and value.trail.is_view and (uses := value.trail.piece_of)):
        return
    name, depth = _root(container)
    choosers = {use.name for use in uses.indexings if use.index is None}
    in_key = {node.id for node in walk(key) if type(node) is ast.Name} if key else choosers
    is_picked = bool(uses.indexings) and not (uses.iterated or uses.unpackings)
    stored = frame.notes.stored.setdefault(name, [])
    is_again = any(other.uses is uses for other in stored)
    if is_again:
        stored[:] = [old._replace(is_alone=False) if old.uses is uses else old for old in stored]
    elif name:
        stored.append(Stored(uses, depth, depth > 0 or (is_picked and not choosers & in_key)))


def note_loop(frame: Frame, target: ast.expr, source: ast.expr) -> None:
    """A loop's name for an item of a container holds what that item holds."""
    if not frame.notes.stored:
        return
    names = (node.id for node in walk(source) if type(node) is ast.Name)
    inner = [s._replace(depth=s.depth - 1) for n in names for s in frame.notes.stored.get(n, ())]
    for node in walk(target):
        if type(node) is ast.Name:
            frame.notes.stored[node.id] = [stored for stored in inner if stored.depth >= 0]


def note_call(frame: Frame, call: Invocation) -> None:
    if not call.values:
        return
    first, callee = call.values[0], call.callee
    if call.name == "append" and isinstance(call.node.func, ast.Attribute):
        note_store(frame, call.node.func.value, None, first)
    elif isinstance(callee, Reference) and callee.path in _SAVERS:
        for uses in _saved_apart(frame, call.passed[0].value, first):
            uses.destinations.add("saved apart")
    elif call.name in _COLLECTIVES or _scatters(callee):
        for value in call.values:
            for uses in _pieces_in(value):
                uses.destinations.add("collective")
    elif isinstance(callee, Layer) and callee.normalises_batch and not frame.guards.gradients_off:
        for uses in _pieces_in(first):
            uses.destinations.add("batch norm")


def _scatters(callee: Value | None) -> bool:
    path = callee.path if isinstance(callee, Reference) else ""
    return path.endswith((".distributed.gather", ".distributed.scatter"))


def _pieces_in(value: Value) -> set[Uses]:
    values = [value, *held_by(value), *filter(None, [getattr(value, "element", None)])]
    return {part.trail.piece_of for part in values if part.trail and part.trail.piece_of}


def _saved_apart(frame: Frame, node: ast.expr, value: Value) -> list[Uses]:
    name, depth = _root(node)
    stored = [s.uses for s in frame.notes.stored.get(name, ()) if s.is_alone and s.depth == depth]
    if isinstance(value, Items) and value.split:
        return stored
    trails = (part.trail for part in (value, *held_by(value)))
    views = [trail.piece_of for trail in trails if trail and trail.is_view and trail.piece_of]
    return stored + [uses for uses in views if views.count(uses) == 1]


def _root(node: ast.expr) -> tuple[str, int]:
    depth = 0
    while isinstance(node, ast.Subscript):
        node, depth = node.value, depth + 1
    return last_name(node), depth
