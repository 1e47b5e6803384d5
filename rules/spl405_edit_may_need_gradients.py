from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule

_HEAD = """
def spread(x: torch.Tensor):
    mean, log_std = x.chunk(2, dim=-1)
    return log_std.{}(-10, 2)
"""


@rule("import torch", bad=_HEAD.format("clamp_"), good=_HEAD.format("clamp"))
def check(call: SplitCall) -> Problem | None:
    """A piece of `chunk` or `split` is edited in place, which fails if the input needs gradients.

    It is not reported under `no_grad`, or for a tensor that is known to have none.
    """
    edit = signs.forbidden_edit(call)
    if edit is None or origins.has_gradient(call.array_origin) is False:
        return None
    return wording.edited_in_place(call, edit)
