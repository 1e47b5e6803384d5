from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.symbolic import Quotient, total

_CUT = "def cut(h, m):\n    return torch.zeros(3 * h + m).split([{} * h, m])"


@rule("import torch", bad=_CUT.format(2), good=_CUT.format(3))
def check(call: SplitCall) -> Problem | None:
    """The lengths and the axis are made of the same widths, and differ by some of them.

    `[2 * h, m]` covers an axis of `3 * h + m` only if `h` is 0.
    """
    call = call.assuming_last_axis()
    lengths, length = call.numbers, call.length
    if call.meaning != "lengths" or not lengths or length is None or call.context.tested:
        return None
    gap = length - total(lengths)
    signs = {coefficient > 0 for coefficient in gap.terms.values()}
    if len(signs) != 1 or not gap.is_readable or any((n.value or 0) < 0 for n in lengths):
        return None
    # A branch may leave out a width that is 0 there.
    if call.context.is_conditional and gap.symbol and gap.symbol not in total(lengths).symbols:
        return None
    if any(isinstance(atom, Quotient) for atom in gap.atoms):
        return None
    return Problem(
        "the lengths cover the axis only if "
        f"`{wording.brief(str(gap if True in signs else -gap))}` is 0",
        "value",
        evidence=f"they add up to {total(lengths)}, but {wording.axis_length(call)}",
    )
