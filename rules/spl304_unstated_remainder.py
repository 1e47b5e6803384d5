from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule

_POLICIES = {
    "allow_fewer": (
        "shortens the last piece and may give fewer pieces than {}, where `np.array_split` "
        "spreads the remainder"
    ),
    "spread": (
        "spreads a remainder over the first of {} pieces, where `torch.chunk` shortens the last "
        "and may give fewer"
    ),
    "error": "raises unless {} divides the axis, where `torch.chunk` shortens the last piece",
}


@rule(
    "import torch\nfrom split_lint.api import split_by_count",
    bad="pieces = torch.chunk(torch.arange(9), 2)",
    good='pieces = split_by_count(torch.arange(9), 2, uneven="allow_fewer")',
)
def check(call: SplitCall) -> Problem | None:
    """`chunk`, `array_split` or `tensor_split` by an int does not say where a remainder goes.

    For 6 items in 4 pieces, `array_split` and `tensor_split` give 2, 2, 1, 1; `torch.chunk` gives
    2, 2, 2; and `paddle.chunk` raises.
    """
    if call.kind != "int" or call.reading is None or not call.has_remainder_policy:
        return None
    policy = _POLICIES[call.reading.uneven or "error"].format(wording.argument(call))
    return Problem(f"{wording.title(call)} {policy}; write {wording.explicit(call, call.reading)}")
