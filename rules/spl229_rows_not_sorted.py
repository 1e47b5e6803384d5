from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.rules import signs
from split_lint.rules.base import Problem, rule

_CLUSTERS = """
def clusters(points: torch.Tensor, scores: torch.Tensor):
    nearest = scores.argmax(1)
    return {}.split(torch.bincount(nearest).tolist())
"""


@rule(
    "import torch",
    bad=_CLUSTERS.format("points"),
    good=_CLUSTERS.format("points[nearest.argsort()]"),
)
def check(call: SplitCall) -> Problem | None:
    """Rows are cut by the counts of their keys, but are not sorted by those keys.

    `bincount` and `unique` count in sorted order. It is reported where the rows are cut as they
    were given, and the keys come in no order (from `argmax`, `topk` or chance) or are sorted
    elsewhere in the function. Where the keys come from outside, this is the hazard SPL406.
    """
    if (keys := signs.keys_of_unsorted_rows(call)) is None:
        return None
    if function := origins.unordered_by(keys):
        evidence = f"the keys come from `{function}`, in no order"
    elif keys.value and keys.value.symbol in call.context.throughout.sorted_keys:
        evidence = "the function sorts the keys, and not these rows"
    else:
        return None
    return Problem(
        "the rows are cut by the counts of their keys, but are not sorted by them",
        evidence=evidence,
        advice="index the rows with `argsort` of the keys first",
    )
