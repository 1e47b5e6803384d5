from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.analysis.domain.values import Int
from split_lint.rules import wording
from split_lint.rules.base import Problem, Trait, rule
from split_lint.semantics import catalog
from split_lint.semantics.partition import EXACT


@rule(
    "import tensorflow as tf",
    bad="steps = tf.split(0, 4, tf.ones((8, 2)))",
    good="steps = tf.split(tf.ones((8, 2)), 4, axis=0)",
    traits=Trait.CURED_BY_THE_API,
)
def check(call: SplitCall) -> Problem | None:
    """`tf.split` is called as it was before TensorFlow 1.0.

    The order was `(split_dim, num_split, value)`. It is now `(value, num_or_size_splits, axis)`,
    in `tf.compat.v1` too.
    """
    if call.function is not catalog.BY_PATH["tensorflow.split"] or call.evidence.missing_from:
        return None
    axis, tensor = call.array, call.axis_argument
    if not (axis and tensor and call.argument and isinstance(axis.value, Int)):
        return None
    if isinstance(tensor.value, Int):
        return None
    parts = ", ".join(map(wording.brief, (tensor.text, call.argument.text, f"axis={axis.text}")))
    return Problem(
        f"`tf.split` takes the tensor first, but the number `{wording.brief(axis.text)}` "
        "comes first",
        "type",
        Intent(EXACT, swaps_array_and_axis=True) if call.kind != "list" else None,
        evidence="the axis has come last since TensorFlow 1.0",
        advice=f"write `tf.split({parts})`",
    )
