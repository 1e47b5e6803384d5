from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """An edit changed what happens to a remainder.

    `np.array_split(x, n)` became `np.split(x, n)`, which raises unless n divides the axis.

    It needs [`--since`](../changes.md), and is reported until the edit is committed or merged.
    """
