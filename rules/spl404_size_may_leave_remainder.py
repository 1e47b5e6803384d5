from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs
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
    if reliance is None or signs.is_even(call, count) or not signs.cuts_data(call, count):
        return None
    is_in_scope = count.value or str(count) in call.context.parameters
    return Problem(
        "the size is rounded down, so a remainder becomes an extra piece",
        intent=Intent(SPREAD, str(count)) if is_in_scope else None,
        evidence=reliance,
        advice="" if is_in_scope else 'split by the count, with `uneven="spread"`',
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
        f"{count} lengths that are rounded down fall short of the axis unless {count} divides it",
        "value",
        intent,
        evidence=f"each is {share}",
        advice="give the last one the remainder",
    )
