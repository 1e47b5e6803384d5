from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import Problem, rule

_EXPORT = """
def export(weight: torch.Tensor, ranks: int):
    for rank, shard in enumerate(weight.chunk(ranks)):
        torch.save(shard{}, f"rank{{rank}}.pt")
"""


@rule("import torch", bad=_EXPORT.format(""), good=_EXPORT.format(".clone()"))
def check(call: SplitCall) -> Problem | None:
    """A piece is saved without its siblings and without a copy, so the file holds them all.

    PyTorch's pieces are views, and `torch.save` and `pickle` write a view's whole storage.
    `.contiguous()` copies nothing for a piece of the first axis.
    """
    if "saved apart" not in call.uses.destinations or call.library != "torch":
        return None
    if call.piece_count and call.piece_count.value == 1:
        return None
    return Problem(
        "a piece is saved as a view, so its file holds the whole tensor",
        advice="save `piece.clone()`",
    )
