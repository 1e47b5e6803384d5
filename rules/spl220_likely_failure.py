from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.rules.base import Trait, rule


@rule(
    "import numpy as np",
    bad="def halve(x):\n    return np.split(x, 2)\n\n\nhalve(np.arange(9))",
    good="def halve(x):\n    return np.array_split(x, 2)\n\n\nhalve(np.arange(9))",
    traits=Trait.ERROR_ON_AN_ASSUMPTION,
)
def check(call: SplitCall) -> None:
    """An SPL1 error that holds on one assumption, which the message names.

    The assumption is the arguments of one caller in the same file; a default; what another file
    of the project says; that a branch runs; that a convolution's input has a batch axis; or that a
    method's receiver belongs to the library that the file imports.

    It may also be something that other code could change: an attribute of `self`, a method that a
    subclass can override, an array that was handed to an unknown function, or an unknown context
    manager that may expect the error. Such a finding is also silenced by the error's own code, in
    a `noqa`, an `ignore` or the baseline, and is shown only where both codes are selected.
    """
