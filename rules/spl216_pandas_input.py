from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.values import Pandas
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule


@rule(
    "import numpy as np\nimport pandas as pd",
    bad="def blocks(frame: pd.DataFrame):\n    return np.array_split(frame, 4)",
    good=(
        "def blocks(frame: pd.DataFrame):\n"
        "    return [frame.iloc[rows] for rows in np.array_split(np.arange(len(frame)), 4)]"
    ),
)
def check(call: SplitCall) -> Problem | None:
    """NumPy splits a pandas object, and from pandas 3 returns bare arrays.

    With pandas 2 the pieces are DataFrames or Series. With pandas 3 they silently lose their
    index and column names.
    """
    source = call.array_value
    if not isinstance(source, Pandas) or call.function.library not in ("numpy", "api"):
        return None
    return Problem(
        f"{wording.title(call)} of a {source.name} gives bare arrays from pandas 3",
        evidence="the pieces lose their index and names",
        advice="split the row positions and use `.iloc`, or call `.to_numpy()` first",
    )
