from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.rules import signs
from split_lint.rules.base import Problem, rule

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
    uses = call.uses
    if "stacked" not in uses.of_pieces or uses.is_trimmed or uses.is_filtered or call.seen:
        return None
    if (evidence := _why_unequal(call)) is None:
        return None
    return Problem(
        "pieces that may be unequal are made into one array",
        "value",
        evidence=evidence,
        advice="keep them in a list, or pad them",
    )


def _why_unequal(call: SplitCall) -> str | None:
    if call.pieces:
        return f"they are {call.pieces}" if len(call.pieces.runs) > 1 else None
    if call.context.is_conditional or call.context.before.has_asserted:
        return None
    if source := origins.counting_function(call.origin):
        return f"their lengths come from `{source}`"
    varying, is_cut = signs.varying_symbol(call.length), call.number and call.number.value != 1
    if varying and is_cut and (call.tolerates_remainder or call.meaning == "size"):
        return f"the length comes from {varying.varies_with}"
    return None
