from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import ALLOW_FEWER, SPREAD


@rule(
    "import torch",
    bad="folds = torch.arange(16).chunk(5)",
    good="folds = torch.arange(16).tensor_split(5)",
)
def check(call: SplitCall) -> Problem | None:
    """`chunk(n)` gives fewer than n pieces, or may do so where the code relies on n.

    `chunk` rounds the size up, so 16 items in 5 chunks are 4 pieces of 4. `tensor_split` always
    gives n. An unknown length is reported where the result is indexed by a rank or over
    `range(n)`, or zipped with n devices, unless the code has checked the remainder.
    """
    count = call.number
    if call.reading is None or call.reading.plain != ALLOW_FEWER or count is None:
        return None
    intent = Intent(SPREAD)
    advice = (
        f"`tensor_split` always gives {count if count.is_readable else 'that many'}: "
        f"{wording.advice(call, intent)}"
    )
    if call.pieces:
        if call.pieces.count == count.value or call.uses.unpackings or call.uses.count_is_tested:
            return None
        gives = f"gives {wording.gives(call.pieces)}, not {count}"
        return Problem(
            f"{wording.axis_length(call)}, so {wording.title(call)} {gives}; {advice}",
            intent=intent,
        )
    # Two chunks come up short only for a length of 1.
    is_safe = count.value in (1, 2) or (call.length and call.length.divided_by(count))
    reliance = signs.relies_on_count(call, count)
    if is_safe or reliance is None or signs.remainder_is_checked(call, count):
        return None
    return Problem(
        f"{wording.title(call)} may give fewer pieces than {wording.argument(call)} (6 items in 4 "
        "chunks are 3 pieces), "
        f"but {reliance}; {advice}",
        "index",
        intent,
    )
