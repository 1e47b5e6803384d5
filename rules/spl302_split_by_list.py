from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule


@rule(
    "import numpy as np\nfrom split_lint.api import split_at",
    bad="pieces = np.split(np.arange(9), (1, 3))",
    good="pieces = split_at(np.arange(9), (1, 3))",
)
def check(call: SplitCall) -> Problem | None:
    """A split by a list does not say whether the list holds indices or lengths.

    It holds lengths in `torch.split`, TensorFlow and Paddle, and cut indices in NumPy, JAX, Keras,
    MLX and `torch.tensor_split`.
    """
    if call.kind != "list" or call.reading is None:
        return None
    return wording.note_on_meaning(call, call.reading)
