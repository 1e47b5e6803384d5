from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.rules import signs, wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.partition import SIZE
from split_lint.semantics.symbolic import Expr

_WIDTHS = ("channels", "chs", "dim", "features", "size", "width")


@rule(
    "import numpy as np",
    bad="def batches(rows, batch_size):\n    return np.array_split(rows, batch_size)",
    good=(
        "def batches(rows, batch_size):\n"
        "    return np.split(rows, range(batch_size, len(rows), batch_size))"
    ),
)
def check(call: SplitCall) -> Problem | None:
    """A piece's size is given where the function wants a count of pieces.

    `np.split(x, 32)` makes 32 pieces, where `torch.split(x, 32)` makes pieces of 32. Any one of
    these signs is reported:

    - The axis is k times the number, and k names are unpacked.
    - The number is the length divided by a count.
    - A fixed number of names is unpacked, and the number is a layer's width.
    - The number is 1, and a loop takes the pieces.
    - The number is named like `batch_size`, and the pieces are named like `batches` or are
      looped over.
    """
    call = call.assuming_int()
    if call.meaning != "count" or call.number is None or call.library == "onnx":
        return None
    sign = (
        _shape_sign(call.assuming_last_axis(), call.number)
        or _use_sign(call, call.number)
        or _name_sign(call, call.number)
    )
    if sign is None:
        return None
    return Problem(
        f"{wording.reads_as(call)}, but it seems to be a size", intent=Intent(SIZE), evidence=sign
    )


def _shape_sign(call: SplitCall, number: Expr) -> str | None:
    names = call.uses.unpacked
    if (
        number.value is None
        and call.length
        and names
        and names > 1
        and call.length == number * names
    ):
        return f"{wording.axis_length(call)} and {names} names are unpacked"
    if call.floor_of and call.floor_of[0] == call.length:
        divisor = call.floor_of[1]
        if names and names > 1 and divisor.value == names and number.value != names:
            return f"it is the length divided by {names}, and {names} names are unpacked"
        if reliance := signs.relies_on_count(call, divisor):
            return (
                None
                if signs.relies_on_count(call, number) and divisor.value
                else f"it is the length divided by {divisor}, and {reliance}"
            )
    return None


def _use_sign(call: SplitCall, number: Expr) -> str | None:
    if call.argument and call.argument.text == "1" and call.uses.iterated:
        return "that cuts nothing, and a loop takes the pieces one by one"
    names = call.uses.certain.unpacked or 0
    if names < 2 or number.value is not None or number == call.length or call.context.tested:
        return None
    # The axis' own length, divided by a width, is a count.
    if call.floor_of and call.floor_of[0] == call.length:
        return None
    is_measured = any(symbol.is_length and ".shape[" in symbol.name for symbol in number.symbols)
    words = signs.argument_words(call) or signs.words(
        str(call.floor_of[0]) if call.floor_of else ""
    )
    is_width = (
        len(words) > 1 and words[-1] in _WIDTHS and not signs.counted_thing(call.argument_name)
    )
    # A count of coordinates is measured too.
    if signs.is_geometry(call) or not call.evidence.is_array or not (is_measured or is_width):
        return None
    what = "measured on an array" if is_measured else "named as a width"
    return f"it is {what}, and exactly {names} names are unpacked"


def _name_sign(call: SplitCall, number: Expr) -> str | None:
    thing = signs.sized_thing(call.argument_name)
    # One piece for each row is the usual reason to pass a batch's size as a count.
    is_measured = any(".shape[" in symbol.name for symbol in number.symbols)
    # A `beam_size` or a `vocab_size` is a number of such things.
    if (
        thing not in signs.SIZED_PIECES
        or thing is None
        or is_measured
        or number == call.length
        or call.floor_of
        or call.uses.unpacked
    ):
        return None
    if signs.relies_on_count(call, number) or call.uses.count_is_tested:
        return None
    name = signs.pieces_are_called(call, thing)
    # One piece for each row would be an exact split, not one that tolerates a remainder.
    tolerates = call.tolerates_remainder
    # A batch that is zipped with its items' labels or places is cut into those items.
    is_looped = call.uses.iterated and "paired" not in call.uses.of_pieces
    if name is None and tolerates and is_looped and thing in signs.KINDS_OF_PIECE:
        return f"it is named as one {thing}'s size, and a loop takes the pieces one by one"
    return (
        name and f"it is named as one {thing}'s size, and `{name.lstrip('.')}` names the pieces so"
    )
