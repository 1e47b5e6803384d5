from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import EXACT, SPREAD


@rule(
    "import numpy as np",
    bad="def batches(rows):\n    return np.array_split(rows, len(rows) // 64)",
    good="def batches(rows):\n    return np.array_split(rows, max(1, len(rows) // 64))",
)
def check(call: SplitCall) -> Problem | None:
    """The count may be zero, negative, or larger than the length.

    - `len(x) // 100` is 0 for a short input.
    - A job count that also goes to a pool may be -1, for every core.
    - A count above the length gives empty pieces. That is reported where the code needs an item of
      each.

    An `if` or `assert` on the length or the count silences it.
    """
    call = call.assuming_int()
    if call.meaning != "count" or call.context.tested or call.outcome:
        return None
    return _may_be_zero(call) or _may_be_negative(call) or _may_exceed_length(call)


def _may_be_zero(call: SplitCall) -> Problem | None:
    if call.floor_of is None or call.uses.unpacked or call.plain_reading == EXACT:
        return None
    dividend, divisor = call.floor_of
    is_length = dividend.symbol and (dividend == call.length or dividend.symbol.is_length)
    is_small = divisor.value == 1 or (divisor.symbol and divisor.symbol.is_length)
    if not is_length or is_small or dividend in origins.divisor_bounds(call.origin):
        return None
    if signs.remainder_is_checked(call, divisor):
        return None
    size = divisor if divisor.is_readable else "the divisor"
    return Problem(
        f"the count rounds down to 0 for fewer than {size} items, which raises",
        "zero",
        advice="use `max(1, ...)`",
    )


def _may_be_negative(call: SplitCall) -> Problem | None:
    symbol = call.number.symbol if call.number else None
    is_as_given = origins.parameter(call.origin) or "." in str(symbol)
    if (
        not is_as_given
        or "jobs" not in signs.argument_words(call)
        or symbol not in call.context.before.handed_on
    ):
        return None
    return Problem(
        f"the count {wording.argument(call)} may be -1",
        "zero",
        evidence="it is also passed on as a job count, where -1 stands for every core",
        advice="resolve it first",
    )


def _may_exceed_length(call: SplitCall) -> Problem | None:
    use = signs.piece_use(call, "needs items", "indexed")
    if use is None or call.uses.is_filtered or call.plain_reading != SPREAD:
        return None
    if call.number is None or call.number.value == 1 or origins.upper_bounds(call.origin):
        return None
    if call.length and (call.length.symbols & call.number.symbols or call.divides):
        return None
    return Problem(
        "a count above the length gives empty pieces",
        "zero",
        evidence=use,
        advice="use `min(..., length)`",
    )
