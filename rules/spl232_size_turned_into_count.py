from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import SIZE
from split_lint.semantics.symbolic import Expr, Quotient

_SPANS = """
def blocks(x: torch.Tensor, size: int):
    starts = range(0, len(x), size)
    return zip(starts, x.{})
"""


@rule(
    "import math\nimport torch",
    bad=_SPANS.format("chunk(math.ceil(len(x) / size))"),
    good=_SPANS.format("split(size)"),
)
def check(call: SplitCall) -> Problem | None:
    """A size is turned into a count, and the pieces are then not of that size.

    70 rows in `ceil(70 / 32)` chunks are 24, 24 and 22 long. That is harmless where the size is
    only a limit. It is reported where the same size also lays out something else: as a range's
    step, times a loop's index, or in another split.
    """
    if not (call.tolerates_remainder and call.number and (sides := _rounded_up(call.number))):
        return None
    whole, size = sides
    if {(size, whole), (size, None)}.isdisjoint(call.context.throughout.strides):
        return None
    if signs.remainder_is_checked(call, size):
        return None
    shown = str(size) if size.is_readable else None
    return Problem(
        f"the count comes from the size `{shown or '...'}`, which the pieces need not have",
        intent=Intent(SIZE, shown) if shown in call.context.parameters else None,
        evidence="the same size lays out something else; for example, 70 by 32 gives 24+24+22",
    )


def _rounded_up(count: Expr) -> tuple[Expr, Expr] | None:
    """The length and the size in `-(-n // s)`, `-(n // -s)` or `(n + s - 1) // s`."""
    for share, is_negated in (
        ((-count).symbol, True),
        (count.symbol, False),
        ((count - 1).symbol, False),
    ):
        if not isinstance(share, Quotient):
            continue
        top, size = share.dividend, share.divisor
        if is_negated:
            return (top, -size) if max(size.terms.values()) < 0 else (-top, size)
        whole = top + 1 - (size if count.symbol else 0)
        return (whole, size) if whole.symbol else None
    return None
