from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.values import shape_of
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics import catalog
from split_lint.semantics.function import Odd

_REMEDIES = {
    Odd.FLOAT: "use `//` or `int(...)`",
    Odd.FLOAT_ITEMS: "make each item an int",
    Odd.NUMPY_INT: "wrap it in `int(...)`",
    Odd.NDARRAY: "add `.tolist()`",
    Odd.OWN: "add `.tolist()`",
    Odd.OWN_0D: "use a Python int, such as `x.shape[i]`",
    Odd.RANGE: "wrap it in `list(...)`",
    Odd.GENERATOR: "wrap it in `list(...)`",
    Odd.STR: "wrap it in `int(...)`",
}


@rule(
    "import torch",
    bad="x = torch.ones(8)\nhalves = torch.split(x, len(x) / 2)",
    good="x = torch.ones(8)\nhalves = torch.split(x, len(x) // 2)",
)
def check(call: SplitCall) -> Problem | None:
    """This library rejects the type of the argument, or of the array.

    The libraries differ: NumPy accepts `3.0` as a count and TensorFlow does not; `torch.chunk`
    accepts a NumPy integer and `torch.split` does not; only NumPy and a few others take a
    `range` of indices.
    """
    if call.has_fallback:
        return None
    return _wrong_kind(call) or _odd_argument(call) or _odd_array(call)


def _wrong_kind(call: SplitCall) -> Problem | None:
    function = call.function
    if call.kind is None or (function.on_list if call.kind == "list" else function.on_int):
        return None
    takes, given = ("a list", "an int") if call.kind == "int" else ("an int", "a list")
    options = (
        "`split_by_lengths` or `split_at`"
        if call.kind == "list"
        else "`split_by_count` or `split_by_size`"
    )
    return Problem(
        f"{wording.title(call)} takes {takes}, but {wording.argument(call)} is {given}; use "
        f"{options}",
        "type",
    )


def _odd_argument(call: SplitCall) -> Problem | None:
    odd = call.odd_argument
    if odd is None or odd not in call.function.rejects or call.holds_doubtful_float:
        return None
    # torch reads a tensor of one item as an int.
    if (
        odd is Odd.OWN
        and call.library == "torch"
        and shape_of(call.value).dim(0).value in (None, 1)
    ):
        return None
    remedy = _REMEDIES.get(odd, "pass an int or a list of ints")
    return Problem(
        f"{wording.argument(call)} is {odd.value}, which {wording.title(call)} rejects; {remedy}",
        "type",
    )


def _odd_array(call: SplitCall) -> Problem | None:
    odd, function = call.odd_array, call.function
    needs_shape = (
        function is catalog.BY_PATH["numpy.split"] and call.kind == "int" and call.kind_is_proven
    )
    if odd is None or not (odd in function.rejects_input or (odd is Odd.LIST and needs_shape)):
        return None
    return Problem(
        f"{wording.title(call)} cannot split {odd.value}; convert it to "
        f"{catalog.LIBRARY_TITLES[function.library]}'s own array first",
        "type",
    )
