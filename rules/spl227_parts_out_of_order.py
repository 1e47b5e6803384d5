from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.packing import Part
from split_lint.rules import piece_names, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.symbolic import Expr, concrete, total

_JOINT = """
def mix(text: torch.Tensor, image: torch.Tensor, block):
    tokens = block(torch.cat([text, image], dim=1))
    return tokens.split([{}.size(1), {}.size(1)], dim=1)
"""
# A stream's last items are kept for the next step by cutting in the other order.
_CARRIED = {"buf", "buffer", "cache", "carry", "history", "left", "leftover", "mem", "memory"}
_CARRIED |= {"overlap", "pad", "padding", "past", "prev", "previou", "queue", "tail"}


@rule("import torch", bad=_JOINT.format("image", "text"), good=_JOINT.format("text", "image"))
def check(call: SplitCall) -> Problem | None:
    """Joined parts are taken apart in another order, or at other places.

    After `cat([a, b])`, it reports a split whose lengths are b's and then a's, whose lengths add up
    but cut through a or b, or whose pieces are named b and then a. Layers, a branch or a loop may
    stand in between, and the parts may be those of a fused weight.

    The order of `a + b + c` in a layer's width proves nothing, and is not used.
    """
    if len(call.packing) != 1 or not (parts := call.packing[0].parts):
        return None
    lengths = _lengths(call, call.packing[0].length)
    problem = (lengths and _by_lengths(call, parts, lengths)) or _by_equal_pieces(call, parts)
    problem = problem or _by_names(call, parts)
    joined = wording.listed(part.name or "..." for part in parts)
    return problem and problem._replace(evidence=f"{wording.axis(call)} was joined from {joined}")


def _lengths(call: SplitCall, whole: Expr) -> list[Expr] | None:
    if call.numbers is None:
        return None
    if call.meaning == "indices":
        return [after - before for before, after in pairwise([Expr.of(0), *call.numbers, whole])]
    rest = whole - total(call.numbers) - 1
    return [rest if length.value == -1 else length for length in call.numbers]


def _by_lengths(call: SplitCall, parts: Sequence[Part], lengths: list[Expr]) -> Problem | None:
    if len(lengths) != len(parts) or _is_a_shift(call, parts):
        return None
    fits = [[length in part.lengths for part in parts] for length in lengths]
    misplaced = [i for i, row in enumerate(fits) if any(row) and not row[i]]
    # The last of two lengths is often worked out from the first.
    if len(misplaced) >= 2 or (misplaced == [0] and len(parts) == 2 and not fits[1][1]):
        return Problem(
            "the lengths are in another order than the parts were joined",
            advice="give the lengths, and name the pieces, in the order of the join",
        )
    own = [part.lengths[0] for part in parts]
    is_same_sum = total(own) == total(lengths) and own != lengths
    cuts = zip(accumulate(own), accumulate(lengths), strict=True)
    if is_same_sum and call.trail.is_worked and any(_differ(*pair, parts) for pair in cuts):
        return Problem(
            "the lengths add up, but cut through a part", advice="use the parts' lengths"
        )
    return None


def _differ(border: Expr, cut: Expr, parts: Sequence[Part]) -> bool:
    """Two symbols may be one number, but what is made of the same ones differs for certain."""
    symbols = total(part.lengths[0] for part in parts).symbols
    return border != cut and cut.symbols <= symbols and bool(cut.symbols) == bool(border.symbols)


def _is_a_shift(call: SplitCall, parts: Sequence[Part]) -> bool:
    names = [part.name for part in parts] + call.uses.names
    is_carried = any(
        _CARRIED & piece_names.meanings(name) or "state" in name.split("_") for name in names
    )
    return is_carried and not call.trail.is_layered


def _by_equal_pieces(call: SplitCall, parts: Sequence[Part]) -> Problem | None:
    widths = [part.lengths[0] for part in parts]
    if call.meaning != "count" or call.concrete_argument != len(parts) or len(set(widths)) == 1:
        return None
    if not all(part.is_weight for part in parts) or not call.uses.unpacked:
        return None
    # Two widths under two names may be one number. A query beside two like parts is not.
    if concrete(widths) is None and len(set(widths)) == len(widths):
        return None
    return Problem(
        "equal pieces cut through parts of unequal width", advice="use the parts' lengths"
    )


def _by_names(call: SplitCall, parts: Sequence[Part]) -> Problem | None:
    trail = call.trail
    if not trail.is_worked or (
        trail.is_layered and call.axis != 0 and not _has_own_lengths(call, parts)
    ):
        return None
    for unpacking in call.uses.unpackings:
        order = piece_names.matched(unpacking.names, [part.name for part in parts])
        if order and order != sorted(order) and not unpacking.starred:
            names = [name for _, name in sorted(zip(order, unpacking.names, strict=True))]
            return Problem(
                "the pieces are named in another order than the parts were joined",
                advice=f"unpack them as `{', '.join(name or '_' for name in names)}`",
            )
    return None


def _has_own_lengths(call: SplitCall, parts: Sequence[Part]) -> bool:
    """Whether the axis is seen to be the joined one still, whatever a layer has done."""
    return any(length in part.lengths for length in call.numbers or () for part in parts)
