from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """split-lint failed on this file.

    This is a fault in split-lint or in its parser, not in the file. The other files are still
    checked. Please report it, with the file if you can.
    """
