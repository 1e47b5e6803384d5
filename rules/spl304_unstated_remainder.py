from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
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
    2, 2, 2; and `paddle.chunk` raises.

    It is not reported where the count is proven to divide the axis. Nor is `a, b = x.chunk(2)` or
    `x.chunk(2)[0]`, because the libraries agree on halves.
    """
    if call.kind != "int" or call.reading is None or not call.has_remainder_policy:
        return None
    if (call.assumed or call).assuming_last_axis().divides or call.divides or _takes_halves(call):
        return None
    stake = wording.at_stake(call, SPREAD if call.reading.plain == ALLOW_FEWER else ALLOW_FEWER)
    return Problem(
        f"{wording.title(call)} does not say where a remainder goes",
        evidence=stake,
        advice=wording.advice(call, Intent(call.reading)),
    )


def _takes_halves(call: SplitCall) -> bool:
    uses = call.uses.certain
    is_picked = any(use.is_only_use and use.index in (0, 1) for use in uses.indexings)
    return call.concrete_argument == 2 and (uses.unpacked == 2 or is_picked)
