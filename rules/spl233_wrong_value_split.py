from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule

_TRADE = """
def trade(fine: torch.Tensor, coarse: torch.Tensor):
    a, b = fine.chunk(2, dim=1)
    c, d = {}.chunk(2, dim=1)
    return a + d, c + b
"""


@rule("import torch", bad=_TRADE.format("fine"), good=_TRADE.format("coarse"))
def check(call: SplitCall) -> Problem | None:
    """A split was copied from an earlier one, and a name in it or after it was not changed.

    Either one unchanged value is split twice in the same way, while another variable is never
    read; or no piece is ever read, while those of an earlier split like it are read again.
    """
    if call.premise or call.array is None:
        return None
    if unread := call.siblings.unread_beside_repeat:
        return Problem(
            f"`{wording.brief(call.array.text)}` is split twice, and `{unread}` is never read",
            advice=f"split `{unread}` here, or use the earlier pieces",
        )
    if earlier := call.siblings.read_instead:
        return Problem(
            f"`{call.uses.names[0]}` is never read, and `{earlier}` is read again",
            evidence=f"`{earlier}` comes from an earlier split of the same kind",
            advice="use these pieces, or remove this split",
        )
    return None
