from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import rule


@rule()
def check(call: SplitCall) -> None:
    """The file cannot be read.

    It is missing, may not be opened, holds a NUL byte, is not in the encoding that it declares,
    or is not a valid notebook or ONNX model. The message gives the cause.
    """
