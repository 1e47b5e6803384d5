from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.analysis.domain.values import Array
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import ALLOW_FEWER, LENGTHS, SIZE


@rule(
    "import torch",
    bad=(
        "def spread(x: torch.Tensor):\n    mean, log_std = x.chunk(2, dim=-1)\n"
        "    return log_std.clamp_(-10, 2)"
    ),
    good=(
        "def spread(x: torch.Tensor):\n    mean, log_std = x.chunk(2, dim=-1)\n"
        "    return log_std.clamp(-10, 2)"
    ),
)
def check(call: SplitCall) -> Problem | None:
    """A piece of `chunk` or `split` is edited in place, which autograd refuses.

    The pieces share one autograd node, so the edit raises `RuntimeError` as soon as the input
    needs gradients. It is not reported under `no_grad`, or for a tensor that is known to have
    none. The finding spans from the split to the edit.
    """
    edit, source = call.uses.edited_in_place, call.array_value
    is_api_twin = (
        call.function.library == "api"
        and call.library == "torch"
        and call.reading is not None
        and call.reading.plain in (ALLOW_FEWER, SIZE, LENGTHS)
    )
    if edit is None or not (call.function.guards_pieces or is_api_twin):
        return None
    is_whole = isinstance(source, Array) and source.dtype in ("int", "bool")
    if is_whole or origins.has_gradient(call.array_origin) is False:
        return None
    return Problem(
        f"a piece of {wording.title(call)} is edited in place by {edit}, which raises when the "
        "input "
        "needs gradients; use the out-of-place form, or clone the piece first",
        "value",
        reaches=call.uses.edit_text,
    )
