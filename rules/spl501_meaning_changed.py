from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """An edit changed what the argument means: a count, a size, lengths or cut indices.

    `x.chunk(3)` became `x.split(3)`, or a `cumsum` was dropped on the way to `np.split`.

    It needs [`--since`](../changes.md), and is reported until the edit is committed or merged.
    """
