from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule


@rule(
    "import torch\nfrom split_lint.api import split_by_size",
    bad="pieces = torch.split(torch.arange(9), 2)",
    good="pieces = split_by_size(torch.arange(9), 2)",
)
def check(call: SplitCall) -> Problem | None:
    """A split by an int does not say whether the int is a count or a size.

    It is a size in PyTorch, and a count in NumPy, TensorFlow, JAX, Keras, MLX and Paddle. The
    call is correct here, and changes its meaning when it is carried to another library.
    """
    if call.kind != "int" or call.reading is None or call.has_remainder_policy:
        return None
    return wording.note_on_meaning(call, call.reading)
