from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import SPREAD

_GRAPH = """
node = helper.make_node("Split", {})
data = helper.make_tensor_value_info("x", TensorProto.FLOAT, [10])
sizes = helper.make_tensor("sizes", TensorProto.INT64, [4], [3, 3, 2, 2])
"""


@rule(
    "from onnx import TensorProto, helper",
    bad=_GRAPH.format('["x"], ["a", "b", "c", "d"], num_outputs=4'),
    good=_GRAPH.format('["x", "sizes"], ["a", "b", "c", "d"]'),
)
def check(call: SplitCall) -> Problem | None:
    """ONNX's `num_outputs` cuts an uneven axis differently from `array_split`.

    ONNX shortens only the last piece, so 10 into 4 is 3, 3, 3, 1. NumPy's `array_split` and
    `torch.tensor_split` give 3, 3, 2, 2.
    """
    if call.library != "onnx" or call.meaning != "count" or call.pieces is None:
        return None
    spread = call.outcome_as(SPREAD)
    if spread == call.pieces:
        return None
    return Problem(
        f"`num_outputs={call.number}` gives {call.pieces}, where `np.array_split` gives {spread}",
        evidence=wording.axis_length(call),
        advice="give an explicit `split` input",
    )
