from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, Trait, rule

_BATCHES = "def batches(rows):\n    return np.array_split(rows, {})\n\n\nbatches(np.arange(10))"


@rule(
    "import numpy as np",
    bad=_BATCHES.format("len(rows) // 64"),
    good=_BATCHES.format("max(1, len(rows) // 64)"),
    traits=Trait.NAMES_A_CAUSE,
)
def check(call: SplitCall) -> Problem | None:
    """The count is a length divided and rounded down, and a caller or a default makes it zero.

    The call then raises. Where no such input is in sight, this is the hazard SPL403.
    """
    if call.meaning != "count" or call.floor_of is None or call.concrete_argument != 0:
        return None
    return Problem(
        f"the count {wording.argument(call)} rounds down to 0, which raises",
        "zero",
        advice="use `max(1, ...)`",
    )
