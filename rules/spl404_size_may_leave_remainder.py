from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import SPREAD
from split_lint.semantics.symbolic import Expr, Quotient


@rule(
    "import torch",
    bad="def mine(x: torch.Tensor, rank, ranks):\n    return x.split(len(x) // ranks)[rank]",
    good="def mine(x: torch.Tensor, rank, ranks):\n    return x.tensor_split(ranks)[rank]",
)
def check(call: SplitCall) -> Problem | None:
    """A size that was rounded down may leave a remainder, and the code expects none.

    `split(length // n)` gives more than n pieces unless n divides the length, and code that reads
    n of them silently loses the rest. Likewise n lengths of `length // n` fall short of the axis.
    """
    if call.outcome:
        return None
    return _as_size(call) if call.meaning == "size" else _as_lengths(call)


def _as_size(call: SplitCall) -> Problem | None:
    if call.floor_of is None or call.floor_of[0] != call.length:
        return None
    count = call.floor_of[1]
    reliance = signs.relies_on_count(call, count) or _counted_pieces(call, count)
    if reliance is None or signs.is_even(call, count):
        return None
    intent = Intent(SPREAD, str(count))
    return Problem(
        f"{wording.reads_as(call)}, which is rounded down: a remainder becomes an extra piece, and "
        f"{reliance}; {wording.advice(call, intent)}",
        intent=intent if count.value or str(count) in call.context.parameters else None,
    )


def _counted_pieces(call: SplitCall, count: Expr) -> str | None:
    if call.uses.unpackings or call.uses.count_is_tested or call.context.tested:
        return None
    if count in call.uses.zipped_with:
        return "the result is zipped with that many items"
    is_named = count.symbol and signs.counted_thing(count.symbol.name) in signs.KINDS_OF_PIECE
    return f"`{count}` is named as the number of pieces" if is_named else None


def _as_lengths(call: SplitCall) -> Problem | None:
    lengths = (call.numbers or []) if call.meaning == "lengths" else []
    share = lengths[0].symbol if len(set(lengths)) == 1 else None
    if not isinstance(share, Quotient) or share.dividend != call.length:
        return None
    # Widths are nearly always even, so halves are left alone.
    count = len(lengths)
    if share.divisor.value != count or count == 2 or signs.is_even(call, share.divisor):
        return None
    intent = Intent(SPREAD, str(count))
    return Problem(
        f"{count} lengths of `{share}` fall short of the axis unless {count} divides "
        f"{call.length}; give the last one the remainder, or {wording.advice(call, intent)}",
        "value",
        intent,
    )
