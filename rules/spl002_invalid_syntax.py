from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """The file may hold a split call, but is not valid Python 3.

    A file whose text cannot hold a split call is never parsed, and so never reported.
    """
