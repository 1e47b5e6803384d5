from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """The fixed file could not be written, and is left as it was.

    The file or its folder is read-only, the disk is full, the file changed during the run, or
    the fixed text did not parse.
    """
