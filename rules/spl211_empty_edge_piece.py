from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import LENGTHS, SIZE


@rule(
    "import numpy as np",
    bad="def regroup(flat, sizes):\n    return np.split(flat, np.cumsum(sizes))",
    good="def regroup(flat, sizes):\n    return np.split(flat, np.cumsum(sizes)[:-1])",
)
def check(call: SplitCall) -> Problem | None:
    """The indices start at 0 or end at the length, so the first or last piece is empty.

    `range(0, n, step)` and a full `cumsum` are the usual causes. It is not reported where the
    code slices, unpacks or indexes the result, which shows that it knows of the extra piece.
    """
    items, uses = call.items, call.uses
    if (
        call.meaning != "indices"
        or items is None
        or uses.sliced
        or uses.unpackings
        or uses.is_filtered
    ):
        return None
    if items.range_of and items.range_of[0].value == 0 and items.role and items.size.value != 0:
        step = items.range_of[2]
        size = str(step) if step.is_readable else "step"
        return Problem(
            f"{wording.reads_as(call)}, and they start at 0, so the first piece is empty; "
            f"start at the step, or {wording.advice(call, Intent(SIZE, size))}"
        )
    source = items.totals_of
    if source is None or uses.indexings or uses.zipped_with or getattr(source, "part_of", None):
        return None
    last = call.numbers[-1] if call.numbers else None
    # Totals of measured lengths cover the axis, unless the axis is known to differ.
    is_measured = last and last.value is None and all(symbol.is_length for symbol in last.symbols)
    if last and last != call.length and not (is_measured and call.length and call.length.symbol):
        return None
    return Problem(
        f"{wording.reads_as(call)}, and the last total of {items.origin} is the end of the axis, "
        "so the last piece is empty; "
        f"add `[:-1]`, or {wording.advice(call, Intent(LENGTHS, 'lengths'))}"
    )
