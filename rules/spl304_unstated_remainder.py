from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import ALLOW_FEWER, SPREAD


@rule(
    "import torch\nfrom split_lint.api import split_by_count",
    bad="pieces = torch.chunk(torch.arange(7), 3)",
    good='pieces = split_by_count(torch.arange(7), 3, uneven="allow_fewer")',
)
def check(call: SplitCall) -> Problem | None:
    """`chunk`, `array_split` or `tensor_split` by an int does not say where a remainder goes.

    For 6 items in 4 pieces, `array_split` and `tensor_split` give 2, 2, 1, 1; `torch.chunk` gives
    2, 2, 2; and `paddle.chunk` raises. It is not reported where the count is proven to divide the
    axis, or where two pieces are unpacked, on which the libraries agree.
    """
    if call.kind != "int" or call.reading is None or not call.has_remainder_policy:
        return None
    is_even = call.divides and not call.length_assumption
    if is_even or call.concrete_argument == call.uses.certain.unpacked == 2:
        return None
    stake = wording.at_stake(call, SPREAD if call.reading.plain == ALLOW_FEWER else ALLOW_FEWER)
    return Problem(
        f"{wording.title(call)} does not say where a remainder goes{stake}; "
        f"write {wording.explicit(call, call.reading)}"
    )
