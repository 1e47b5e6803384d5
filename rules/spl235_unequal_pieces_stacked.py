from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.rules import signs
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import EXACT

_GROUPS = """
def by_key(rows, keys):
    cuts = np.cumsum(np.bincount(keys))[:-1]
    return {}(np.split(rows[np.argsort(keys)], cuts))
"""


@rule("import numpy as np", bad=_GROUPS.format("np.array"), good=_GROUPS.format("list"))
def check(call: SplitCall) -> Problem | None:
    """Pieces that may be unequal go into `np.array` or `stack`, which need one shape.

    It is reported where the pieces are known to differ, or where their lengths come from the data,
    by way of `bincount`, `unique`, `nonzero` or a mask. NumPy refuses such a list from 1.24.
    """
    if (
        "stacked" not in call.uses.of_pieces
        or call.uses.is_trimmed
        or call.uses.is_filtered
        or call.seen
    ):
        return None
    varying = signs.varying_symbol(call.length)
    if call.pieces:
        evidence = f"they are {call.pieces}" if len(call.pieces.runs) > 1 else ""
    elif call.context.is_conditional or call.context.has_asserted:
        return None
    elif source := origins.counting_function(call.origin):
        evidence = f"their lengths come from `{source}`"
    elif call.kind == "int" and varying and call.number and call.number.value != 1:
        evidence = (
            f"the length comes from {varying.varies_with}"
            if call.reading and call.reading.plain != EXACT
            else ""
        )
    else:
        return None
    if not evidence:
        return None
    return Problem(
        "pieces that may be unequal are made into one array",
        "value",
        evidence=evidence,
        advice="keep them in a list, or pad them",
    )
