"""What each array function does to a trail. One that has no row here loses it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from split_lint.analysis.domain.arguments import Arguments
from split_lint.analysis.domain.packing import (
    LOST,
    Axis,
    Factor,
    Part,
    Trail,
    either,
    folded,
)
from split_lint.analysis.domain.values import (
    Dots,
    Int,
    Items,
    Nothing,
    Slice,
    Text,
    Unknown,
    Value,
    element_of,
    expr_of,
    int_of,
    shape_of,
)
from split_lint.analysis.operations.layouts import Layout, rearranged, reshaped
from split_lint.analysis.operations.operators import truth
from split_lint.semantics.names import CASTS, CONVERTERS
from split_lint.semantics.symbolic import Expr, concrete, total

_AXIS = ("axis", "dim")
_LAST = -1


class Step(NamedTuple):
    """A call of a library's function or method. A receiver is the first argument."""

    name: str
    library: str | None
    given: Arguments
    is_method: bool
    # The names of the items of a first argument that is written out as a list.
    part_names: Sequence[str] = ()

    @property
    def input(self) -> Value:
        return self.given.get(0, "input", "x", "a", "tensor") or Unknown()

    @property
    def layout(self) -> Layout:
        return Layout.of(self.input)

    def axis(self, position: int | None, default: int | None, *keywords: str) -> Axis | None:
        value = self.given.get(position, *(keywords or _AXIS))
        return default if value is None else axis_of(value)

    def sizes(self, *keywords: str) -> list[Expr] | None:
        """A shape or a list of axes, which a method may take as loose arguments."""
        values = self.loose(*keywords)
        if len(values) == 1 and isinstance(values[0], Items):
            values = list(values[0].items or ())
        sizes = [expr_of(value) for value in values]
        return None if not sizes or None in sizes or self.given.is_open else [*filter(None, sizes)]

    def loose(self, *keywords: str) -> list[Value]:
        values = self.given.positional[1 : None if self.is_method else 2]
        return values or list(filter(None, [self.given.get(None, *keywords)]))


def axis_of(value: Value | None) -> Axis | None:
    expr = expr_of(value)
    return expr if expr is None or expr.value is None else expr.value


def item_by_item(values: Sequence[Value]) -> Trail | None:
    trails = (v.trail.with_rank(shape_of(v).rank) for v in values if v.trail)
    trail = reduce(either, trails, None)
    return trail and trail.worked()


def without_last(trail: Trail) -> Trail:
    """After a layer that gives the last axis a new width. With no rank, that may be any but 0."""
    is_vague = trail.rank is None and any(axis != 0 for axis in trail.axes)
    return trail.with_axis(_LAST, ()).worked()._replace(is_layered=trail.is_layered or is_vague)


def indexed(base: Value, index: Value) -> Trail:
    parts = index.items if isinstance(index, Items) and index.kind == "tuple" else (index,)
    if parts is None or not all(isinstance(p, (Slice, Dots, Nothing, Int)) for p in parts):
        return LOST
    layout = Layout.of(base)
    dots = next((i for i, part in enumerate(parts) if isinstance(part, Dots)), len(parts))
    growth = sum(isinstance(p, Nothing) - isinstance(p, Int) for p in parts)
    rank = layout.trail.rank
    places = _places(parts[:dots], reaches_rest=dots == len(parts) or rank is not None)
    back = _places(parts[:dots:-1], reaches_rest=False)

    def move(axis: int) -> int | None:
        from_end = -1 - (axis - rank if rank else axis)
        if from_end in back:
            return None if (place := back[from_end]) is None else -1 - place
        is_last_kept = axis == _LAST and dots == len(parts) - 1
        return axis if is_last_kept else places.get(axis)

    return layout.trail.moved(move, rank and rank + growth)


def _places(parts: Sequence[Value], reaches_rest: bool) -> dict[int, int | None]:
    """Where each old axis goes. None for one that is cut or dropped."""
    places: dict[int, int | None] = {}
    new = 0
    for part in [*parts, *[Slice(None, None, None)] * (8 * reaches_rest)]:
        if not isinstance(part, Nothing):
            is_whole = isinstance(part, Slice) and not (part.start or part.stop or part.step)
            places[len(places)] = new if is_whole else None
        new += not isinstance(part, Int)
    return places


def _same(step: Step) -> Trail | None:
    """The same numbers, perhaps in other memory."""
    trail = step.input.trail
    keeps_memory = step.name in ("detach", "cpu", "Parameter", "requires_grad_")
    if trail is None or keeps_memory:
        return trail
    # The first axis' pieces are contiguous already, so nothing is copied.
    is_kept = step.name == "contiguous" and trail.piece_of and trail.piece_of.axis == 0
    library = None if step.name in CONVERTERS or step.name == "numpy" else trail.library
    return trail._replace(is_view=trail.is_view and bool(is_kept), library=library)


def _elementwise(step: Step) -> Trail | None:
    return item_by_item(step.given.values)


def _first_only(step: Step) -> Trail | None:
    return item_by_item([step.input])


def _keeps_batch(step: Step) -> Trail | None:
    trail = step.input.trail
    return trail and trail.moved(lambda axis: 0 if axis == 0 else None, None).worked()


def _join(step: Step) -> Trail | None:
    items = step.given.get(0, "tensors", "values", "arrays", "x", "xs")
    axis = 0 if step.name == "vstack" else step.axis(1, 0)
    if not isinstance(items, Items) or axis is None or items.split:
        return None
    values = items.items or (element_of(items),)
    layouts = [Layout.of(value) for value in values]
    trail = reduce(either, (layout.trail for layout in layouts), None) or LOST
    trail = trail._replace(piece_of=None, is_view=False, is_worked=False, library=step.library)
    if step.name == "stack":
        if not isinstance(axis, int):
            return None
        trail = _inserted(trail, axis)
    is_repeated = items.origin.step == "repeat" or len(set(map(id, values))) == 1 < len(values)
    if is_repeated:
        inner = () if step.name == "stack" else layouts[0].factors(axis)
        return trail.with_axis(axis, folded([Factor(items.size, is_copies=True), *inner]))
    if items.items is None or len(values) < 2:
        return trail.with_axis(axis, ())
    names = step.part_names if len(step.part_names) == len(values) else map(_name_of, values)
    parts = tuple(_part(step, *part, axis) for part in zip(names, values, layouts, strict=True))
    joined = Factor(total(part.lengths[0] for part in parts), parts)
    return trail._replace(follows=None, is_layered=False).with_axis(axis, (joined,))


def _part(step: Step, name: str, value: Value, layout: Layout, axis: Axis) -> Part:
    if step.name == "stack":
        return Part(name, (Expr.of(1),))
    lengths = [view.shape.dim_along(axis) for view in layout.views]
    is_weight = value.origin.step == "attribute" and len(lengths) > 1
    return Part(name, tuple(lengths[::-1] if is_weight else lengths), is_weight)


def _name_of(value: Value) -> str:
    rest = shape_of(value).rest
    return rest.name if rest else ""


def _inserted(trail: Trail, new: int) -> Trail:
    rank = trail.rank
    new = new + rank + 1 if new < 0 and rank else new

    def move(axis: int) -> int | None:
        if (axis < 0) != (new < 0):
            # They count from different ends, so only the outermost are sure.
            return axis if new == _LAST or (new == 0 and axis < 0) else None
        return axis + (axis >= new) if axis >= 0 else axis - (axis <= new)

    return trail.moved(move, rank and rank + 1)


def _unsqueeze(step: Step) -> Trail | None:
    axis = step.axis(1, None)
    return _inserted(step.layout.trail, axis) if isinstance(axis, int) else LOST


def _drops_axis(step: Step) -> Trail | None:
    """`squeeze`, and a reduction along one axis."""
    trail, given = step.layout.trail, step.axis(1, None)
    gone = trail.key(given) if isinstance(given, int) else None
    if not isinstance(gone, int):
        return LOST
    trail = trail if step.name == "squeeze" else trail.worked()
    if truth(step.given.get(None, "keepdim", "keepdims") or Nothing()):
        return trail.with_axis(gone, ())

    def move(axis: int) -> int | None:
        if axis == gone or (axis < 0) != (gone < 0):
            return axis if axis == 0 != gone else None
        return axis - (axis > gone) if axis >= 0 else axis + (axis < gone)

    return trail.moved(move, trail.rank and trail.rank - 1)


def _transpose(step: Step) -> Trail | None:
    trail, sizes = step.layout.trail, step.sizes("axes", "perm", "dims")
    pair = [int_of(value) for value in step.given.positional[1:]]
    is_swap = (
        step.name != "permute" and step.library in ("torch", None)
    ) or step.name == "swapaxes"
    if is_swap and len(pair) == 2 and None not in pair:
        first, second = (trail.key(axis or 0) for axis in pair)
        places = {first: second, second: first}
        return trail.moved(lambda axis: _swapped(axis, places), trail.rank)
    order = concrete(sizes) if sizes else None
    if order is None and len(step.given.positional) == 1 and not step.given.keywords:
        return transposed(step.input)
    if order is None:
        return LOST
    new = {axis % len(order): place for place, axis in enumerate(order)}
    return trail.with_rank(len(order)).moved(new.get, len(order))


def _swapped(axis: int, places: dict[Axis, Axis]) -> int | None:
    if isinstance(place := places.get(axis), int):
        return place
    is_sure = axis == 0 or all(isinstance(o, int) and (o < 0) == (axis < 0) for o in places)
    return axis if is_sure else None


def transposed(value: Value) -> Trail:
    """With all axes reversed, as `.T` gives."""
    trail = Layout.of(value).trail
    return trail.moved(lambda axis: -1 - axis, trail.rank)


def _reshape(step: Step) -> Trail | None:
    if sizes := step.sizes("shape", "newshape", "size"):
        # Paddle reads 0 as "keep this dimension".
        sizes = [step.layout.shape.dim(i) if n.value == 0 else n for i, n in enumerate(sizes)]
        is_one_shape = len(sizes) == 1 and isinstance(step.given.values[-1], Unknown)
        return LOST if is_one_shape else reshaped(step.layout, sizes, None, is_whole=True)
    shape = next(iter(step.loose("shape", "newshape", "size")), None)
    head = [expr_of(value) for value in shape.head] if isinstance(shape, Items) else []
    if not isinstance(shape, Items) or not head or None in head:
        return LOST
    return reshaped(step.layout, [*filter(None, head)], shape.from_axis, is_whole=False)


def _flatten(step: Step) -> Trail | None:
    layout = step.layout
    start = step.axis(1, 0, "start_dim", "start_axis")
    end = step.axis(2, _LAST, "end_dim", "end_axis", "stop_axis")
    first, last = (None if axis is None else layout.trail.key(axis) for axis in (start, end))
    if not isinstance(first, int) or not isinstance(last, int):
        return LOST
    if first > last or (first < 0) != (last < 0):
        return layout.trail.moved(lambda axis: axis if 0 <= axis < first else None, None)
    shift, rank = last - first, layout.trail.rank

    def move(axis: int) -> int | None:
        if first <= axis <= last or (axis < 0) != (first < 0):
            return axis if axis == 0 and first < 0 else None
        return axis - shift * (axis > last) if axis >= 0 else axis + shift * (axis < first)

    packing = folded(layout.views[-1 if rank is None else 0].span(range(first, last + 1)))
    trail = layout.trail.moved(move, rank and rank - shift)
    return trail.with_axis(first if first >= 0 else last, packing)


def _repeat(step: Step) -> Trail | None:
    """torch's `repeat` is the others' `tile`, and their `repeat` is its `repeat_interleave`."""
    has_axis = step.given.get(None, *_AXIS) or int_of(step.given.get(2)) == 0
    if step.library == "torch" and not has_axis:
        return _tile(step)
    return _repeat_each(step) if step.library or has_axis else LOST


def _tile(step: Step) -> Trail | None:
    layout, times = step.layout, step.sizes("reps", "multiples", "repeats", "dims", "repeat_times")
    if times is None or layout.trail.rank not in (None, len(times)):
        return LOST
    # Only torch's `repeat` needs a number for each axis. The others count them from the end.
    is_whole = step.name == "repeat" or len(times) > 1 or layout.trail.rank == 1
    trail = layout.trail.with_rank(len(times) if is_whole else None)
    layout = layout._replace(trail=trail)
    for axis, count in enumerate(times, 0 if is_whole else _LAST):
        if count.value != 1:
            copies = Factor(count, is_copies=True)
            trail = trail.with_axis(axis, folded([copies, *layout.factors(axis)]))
    return trail._replace(library=step.library, is_view=False, follows=None)


def _repeat_each(step: Step) -> Trail | None:
    layout, count = step.layout, step.given.get(1, "repeats")
    axis = step.axis(2, 0 if layout.trail.rank == 1 else None)
    if axis is None or (times := expr_of(count)) is None:
        return LOST
    packing = folded([*layout.factors(axis), Factor(times, is_copies=True)])
    trail = layout.trail._replace(library=step.library, is_view=False, follows=None)
    return trail.with_axis(axis, packing)


def _expand(step: Step) -> Trail | None:
    layout, sizes = step.layout, step.sizes("shape", "size")
    if sizes is None or layout.trail.rank not in (None, len(sizes)):
        return LOST
    return layout.trail.with_rank(len(sizes))


def product_trail(data: Value, weight: Value, axis_of_outputs: int) -> Trail | None:
    """A matrix product keeps the data's rows, and gets the weight's outputs."""
    outputs = Layout.of(weight).trail.of_axis(axis_of_outputs)
    if data.trail is None and not outputs:
        return None
    trail = without_last(Layout.of(data).trail)
    return trail._replace(is_layered=False).with_axis(_LAST, outputs) if outputs else trail


def _matmul(step: Step) -> Trail | None:
    weight = step.given.get(1, "weight", "y", "other") or Unknown()
    is_transposed = truth(step.given.get(None, "transpose_y", "transpose_b") or Nothing())
    has_rows = (step.name, step.library) == ("linear", "torch") or is_transposed
    return product_trail(step.input, weight, 0 if has_rows else _LAST)


def _einops(step: Step) -> Trail | None:
    pattern = step.given.get(1, "pattern")
    if not isinstance(pattern, Text) or (pattern.text or "").count("->") != 1:
        return LOST
    lengths = {name: n for name, value in step.given.keywords.items() if (n := expr_of(value))}
    source = step.input
    if isinstance(source, Items) and source.items:
        stack = Step("stack", None, Arguments([source], {}), False, step.part_names)
        source = Unknown(trail=_join(stack))
    return rearranged(Layout.of(source), pattern.text or "", lengths) or LOST


_Row = Callable[[Step], Trail | None]
_ROWS: dict[_Row, str] = {
    _same: " ".join(sorted(CASTS | CONVERTERS))
    + " bfloat16 clone contiguous copy cpu cuda detach numpy requires_grad_ stop_gradient type_as",
    _elementwise: "add div divide maximum minimum mul multiply sub subtract where lerp",
    _first_only: "abs batch_norm clamp clip cos dropout elu exp gelu group_norm layer_norm"
    " leaky_relu log log1p log_sigmoid log_softmax logsigmoid masked_fill masked_fill_ mish"
    " nan_to_num neg normalize pow relu rms_norm rsqrt selu sigmoid silu sin softmax softplus"
    " sqrt square swish tanh scaled_dot_product_attention",
    _keeps_batch: "adaptive_avg_pool2d avg_pool2d conv1d conv2d conv3d embedding grid_sample"
    " interpolate max_pool2d",
    _join: "cat concat concatenate stack vstack",
    _unsqueeze: "expand_dims unsqueeze",
    _drops_axis: "amax amin logsumexp mean reduce_mean reduce_sum squeeze sum",
    _transpose: "permute swapaxes t transpose",
    _reshape: "reshape view",
    _flatten: "flatten ravel",
    _repeat: "repeat",
    _tile: "tile",
    _repeat_each: "repeat_interleave",
    _expand: "broadcast_to expand",
    _matmul: "bmm dot linear matmul mm",
}
ROWS = {name: row for row, names in _ROWS.items() for name in names.split()}
EINOPS = {"einops.rearrange": _einops, "einops.repeat": _einops}
# These can pack an axis of a value that has no trail yet.
PACKERS = {name for name, row in ROWS.items() if row in (_join, _reshape, _flatten)}
PACKERS |= {"rearrange", "repeat", "repeat_interleave", "tile"}
