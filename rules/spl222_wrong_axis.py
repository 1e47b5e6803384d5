from __future__ import annotations

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.analysis.domain.values import shape_of
from split_lint.rules import wording
from split_lint.rules.base import Problem, rule
from split_lint.semantics.symbolic import Expr, total

_HALVES = "def halves(x: torch.Tensor):\n    return x.split(x.shape[1] // 2{})"


@rule("import torch", bad=_HALVES.format(""), good=_HALVES.format(", dim=1"))
def check(call: SplitCall) -> Problem | None:
    """The argument belongs to another axis than the one that is cut.

    It was measured on that axis, adds up to it, or fits the width of the layer whose output is
    cut. The usual cause is a forgotten `dim=` or `axis=`, which makes the call cut the batch.
    """
    call = call.assuming_int()
    if (
        call.axis is None
        or call.function.fixed_axis is not None
        or call.library == "onnx"
        or call.seen
    ):
        return None
    shape = shape_of(call.array_value)
    for axis in _other_axes(call):
        if sign := _fits(call, shape.dim(axis), is_last=axis == -1):
            keyword = call.function.axis_keywords[0]
            cuts = f"axis {call.axis}" + (" by default" if call.axis_argument is None else "")
            return Problem(
                f"{wording.title(call)} cuts {cuts}, but {wording.argument(call)} {sign} axis "
                f"{axis}; pass `{keyword}={axis}`"
            )
    return None


def _other_axes(call: SplitCall) -> list[int]:
    """Without a rank, a negative and a positive axis may be the same one."""
    assert call.axis is not None
    if call.rank is not None:
        return [axis for axis in range(-call.rank, 0) if (axis - call.axis) % call.rank]
    axes = range(5) if call.axis >= 0 else range(-4, 0)
    return [axis for axis in axes if axis != call.axis] + [-1] * (call.axis_argument is None)


def _fits(call: SplitCall, other: Expr, is_last: bool) -> str | None:
    number, length, names = call.number, call.length, call.uses.unpacked
    if other == length or call.context.tested:
        return None
    is_forgotten = call.axis_argument is None
    # Two named widths may be equal, and two measured ones or two numbers seldom are by design.
    is_telling = is_forgotten or bool(other.symbol and other.symbol.is_length)
    if call.meaning == "lengths" and call.numbers and not call.pieces:
        return "adds up to" if is_telling and total(call.numbers) == other else None
    sources = [call.floor_of]
    sources += [origins.floored_quotient(item.origin) for item in getattr(call.value, "parts", ())]
    is_measured = any(sides and sides[0] == other for sides in sources)
    if is_measured and is_telling and other.value is None and call.meaning != "count":
        return "was measured on"
    if not (is_forgotten and is_last and number and origins.is_projection(call.array_origin)):
        return None
    if call.meaning == "size":
        fits = bool(names) and other == number * (names or 0)
    else:
        # Any even number is twice something, so the layer must say so.
        fits = (number.value or 0) > 1 and other.value is None and bool(other.divided_by(number))
    is_batched = call.divides or origins.is_joined(call.array_origin)
    return "fits the layer's output width, on" if fits and not is_batched else None
