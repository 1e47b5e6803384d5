from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """The file may hold a split call, but is too large or too deeply nested to analyse.

    The message names the limit, and [the limits page](../limits.md) lists them all. Exclude the
    file, or move the generated part into a file of its own.
    """
