from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.rules import signs
from split_lint.rules.base import Problem, rule

_GROUPS = "def groups(rows, keys):\n    return np.split({}, np.cumsum(np.bincount(keys))[:-1])"


@rule(
    "import numpy as np", bad=_GROUPS.format("rows"), good=_GROUPS.format("rows[np.argsort(keys)]")
)
def check(call: SplitCall) -> Problem | None:
    """Rows are cut by the counts of their keys, which works only if the caller has sorted them.

    `bincount(keys)` counts the rows of key 0, then those of key 1, whatever order the rows are in.
    An `if` or `assert` on the keys silences it.
    """
    keys = signs.keys_of_unsorted_rows(call)
    if keys is None or not origins.is_as_given(keys):
        return None
    return Problem(
        "the rows are cut by the counts of their keys, but nothing here sorts them",
        evidence="`bincount` and `unique` count in sorted order",
        advice="index the rows with `argsort` of the keys first, or check that they are sorted",
    )
