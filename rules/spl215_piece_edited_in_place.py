from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule

_HEAD = """
def spread(state: torch.Tensor):
    mean, log_std = torch.nn.Linear(8, 4)(state).chunk(2, dim=-1)
    return log_std.{}(-10, 2)
"""


@rule("import torch", bad=_HEAD.format("clamp_"), good=_HEAD.format("clamp"))
def check(call: SplitCall) -> Problem | None:
    """A piece of a layer's output is edited in place, which autograd refuses.

    The pieces of `chunk` and `split` share one autograd node, so the edit raises `RuntimeError`
    while the layer trains. It is not reported under `no_grad`. Where no layer or parameter is in
    sight, this is the hazard SPL405. The finding spans from the split to the edit.
    """
    edit = signs.forbidden_edit(call)
    if edit is None or not origins.has_gradient(call.array_origin):
        return None
    return wording.edited_in_place(call, edit)
