from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule

_GHOST = """
norm = torch.nn.BatchNorm1d(4)
rows = [norm(part) for part in torch.randn(65, 4).{}(9)]
"""


@rule("import torch", bad=_GHOST.format("chunk"), good=_GHOST.format("tensor_split"))
def check(call: SplitCall) -> Problem | None:
    """A short piece goes where it cannot be used.

    Pieces of unequal length reach a collective such as `all_gather`, which takes every rank's to
    be alike; or a piece of one row reaches batch normalisation. The length must be known, from the
    source or from a [record](../recording.md). The piece may be returned by a helper first.
    """
    pieces, destinations = call.pieces, call.uses.destinations
    if pieces is None or call.kind != "int" or len(pieces.runs) < 2:
        return None
    evidence = f"{wording.axis_length(call)}, which gives {pieces}"
    if "collective" in destinations:
        return Problem(
            "pieces of unequal length reach a collective",
            evidence=evidence,
            advice="pad the axis to a multiple of the ranks, and trim the result",
        )
    has_one_row = any(size == 1 for size, _ in pieces.runs) and call.axis == 0
    if "batch norm" in destinations and has_one_row and call.rank in (None, 2):
        return Problem(
            "a piece of one row reaches batch normalisation, which raises in training",
            evidence=evidence,
            advice="make the pieces as equal as they can be, with `tensor_split`",
        )
    return None
