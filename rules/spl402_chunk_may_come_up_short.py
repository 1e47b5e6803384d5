from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import ALLOW_FEWER, SPREAD

_MINE = "def mine(x: torch.Tensor, ranks: int, rank):\n    return x.{}(ranks)[rank]"


@rule("import torch", bad=_MINE.format("chunk"), good=_MINE.format("tensor_split"))
def check(call: SplitCall) -> Problem | None:
    """`chunk(n)` may give fewer than n pieces, and the code needs n.

    It is reported where the result is indexed by a rank or over `range(n)`, or zipped with n
    items, unless the length is a multiple of n or the code has checked the remainder.
    """
    count = call.number
    if call.plain_reading != ALLOW_FEWER or count is None or call.pieces:
        return None
    reliance = signs.relies_on_count(call, count)
    # Two chunks come up short only for a length of 1.
    if reliance is None or count.value in (1, 2) or signs.is_even(call, count):
        return None
    if not signs.cuts_data(call, count):
        return None
    return Problem(
        f"{wording.title(call)} may give fewer pieces than {wording.argument(call)}",
        "index",
        Intent(SPREAD),
        evidence=f"{reliance}; for example, 6 items in 4 chunks are 3 pieces",
    )
