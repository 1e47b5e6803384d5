from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import EXACT, SPREAD

_SHARDS = "def shards(rows, workers: int):\n    return np.{}(rows, workers)"


@rule("import numpy as np", bad=_SHARDS.format("split"), good=_SHARDS.format("array_split"))
def check(call: SplitCall) -> Problem | None:
    """An exact count has no tie to the length, so the call raises for most lengths.

    The length must come from data, as a batch or a sequence does. Widths, heads and halves are not
    reported, nor a length that is built as a multiple of the count or whose remainder is checked.
    """
    call = call.assuming_int() if signs.counted_thing(call.argument_name) else call
    count = call.number
    if call.plain_reading != EXACT or count is None or call.outcome:
        return None
    is_fixed = count.value is not None and (call.axis != 0 or call.uses.unpackings)
    is_tied = call.length is not None and bool(call.length.symbols & count.symbols)
    if count.value == 1 or is_fixed or is_tied or call.library == "onnx":
        return None
    if signs.is_even(call, count) or call.context.tested or not signs.cuts_data(call, count):
        return None
    return Problem(
        f"{wording.title(call)} raises unless {wording.argument(call)} divides the axis",
        "value",
        Intent(SPREAD),
        evidence="nothing here makes it so",
        advice="check the remainder",
    )
