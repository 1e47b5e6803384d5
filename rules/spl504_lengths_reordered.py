from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """An edit put the lengths in another order.

    `x.split([text, image])` became `x.split([image, text])`.

    It needs [`--since`](../changes.md), and is reported until the edit is committed or merged.
    """
