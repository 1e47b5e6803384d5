from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """An edit gave a name another piece.

    `gate, up = x.chunk(2)` became `up, gate = x.chunk(2)`, or `x.chunk(2)[0]` became
    `x.chunk(2)[1]`.

    It needs [`--since`](../changes.md), and is reported until the edit is committed or merged.
    """
