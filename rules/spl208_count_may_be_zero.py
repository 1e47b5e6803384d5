from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import EXACT, SIZE


@rule(
    "import numpy as np",
    bad="def batches(rows):\n    return np.array_split(rows, len(rows) // 64)",
    good="def batches(rows):\n    return np.array_split(rows, max(1, len(rows) // 64))",
)
def check(call: SplitCall) -> Problem | None:
    """The count is a length divided and rounded down, which is zero for a short input.

    The call then raises. It is not reported where the code has tested the length or its
    remainder, or for a function that needs equal pieces anyway.
    """
    if call.meaning != "count" or call.reading is None or call.floor_of is None or call.tested:
        return None
    dividend, divisor = call.floor_of
    is_length = dividend.symbol is not None and (
        dividend == call.length or dividend.symbol.is_length
    )
    if (
        not is_length
        or call.reading.plain == EXACT
        or divisor.value == 1
        or (divisor.symbol and divisor.symbol.is_length)
    ):
        return None
    if signs.remainder_is_checked(call, divisor) or call.uses.unpacked:
        return None
    size = str(divisor) if divisor.is_readable else "the divisor"
    return Problem(
        f"{wording.reads_as(call)}, and that rounds down to 0 for fewer than {size} items, which "
        "raises; "
        f"use `max(1, ...)`, or {wording.advice(call, Intent(SIZE, size))}",
        "zero",
    )
