from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """An edit changed the axis that is cut, and the array is built as before.

    `x.chunk(2, dim=1)` became `x.chunk(2)`.

    It needs [`--since`](../changes.md), and is reported until the edit is committed or merged.
    """
