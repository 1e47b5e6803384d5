from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import SPREAD


@rule(
    "import torch",
    bad="x = torch.arange(10)\nshards = x.split(len(x) // 4)",
    good="x = torch.arange(10)\nshards = x.tensor_split(4)",
)
def check(call: SplitCall) -> Problem | None:
    """A size that was rounded down leaves a remainder.

    `split(length // n)` gives more than n pieces unless n divides the length, and code that reads
    n of them silently loses the rest. Where the length is unknown, this is the hazard SPL404.
    """
    length, count = call.floor_of or (None, None)
    pieces, uses = call.pieces, call.uses
    if call.meaning != "size" or not pieces or not count or length != call.length:
        return None
    if (
        count.value in (None, pieces.count)
        or uses.unpackings
        or uses.count_is_tested
        or uses.sliced
    ):
        return None
    return Problem(
        f"the size is rounded down, so this gives {wording.counted(pieces.count)}, not {count}",
        intent=Intent(SPREAD, str(count)),
        evidence=f"{wording.reads_as(call)}, and {wording.axis_length(call)}",
    )
