"""What array functions and methods do to shapes. A method's receiver is its first argument."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from split_lint.analysis.domain import shapes
from split_lint.analysis.domain.arguments import Arguments
from split_lint.analysis.domain.copying import replace
from split_lint.analysis.domain.origins import CONSTANT, MEASURED, Origin
from split_lint.analysis.domain.shapes import Shape
from split_lint.analysis.domain.values import (
    MOST_ITEMS,
    Array,
    Float,
    Int,
    Items,
    Nothing,
    Reference,
    Unknown,
    Value,
    computed,
    element_of,
    expr_of,
    int_of,
    list_identity,
    shape_of,
)
from split_lint.analysis.operations.builtin_calls import as_items, fold, rounded, running_totals
from split_lint.analysis.operations.constructors import dims_of, dtype_named, shape_from
from split_lint.analysis.operations.indexing import measured, numpy_scalar, shape_value
from split_lint.analysis.operations.operators import derived, dtype_of, truth
from split_lint.semantics.names import CASTS, MAY_RETURN_INPUT
from split_lint.semantics.symbolic import Expr, concrete, product

_AXIS = ("axis", "dim")
_NUMPY_LIKE = ("numpy", "jax", "cupy", "mlx", "keras")


@dataclass
class Operation:
    library: str | None
    name: str
    given: Arguments
    is_method: bool

    def __post_init__(self) -> None:
        self.input = self.given.get(0, "input", "x", "a", "tensor") or Unknown()
        self.shape = shape_of(self.input)

    def giving(self, shape: Shape, keeps_dtype: bool = True) -> Array:
        result = derived(self.library, shape, self.input)
        result.dtype = dtype_of(self.input) if keeps_dtype else None
        result.ids = frozenset({object()})
        return result

    def unknown(self) -> Array:
        return self.giving(Shape.unknown(), keeps_dtype=False)

    def rest(self, *keywords: str) -> list[Value]:
        """A shape or a list of axes, which a method may take as loose arguments."""
        values = self.given.positional[1 : None if self.is_method else 2]
        return values or list(filter(None, [self.given.get(None, *keywords)]))

    def axes(self, *keywords: str) -> list[int] | None:
        dims = dims_of(self.rest(*keywords))
        return None if dims is None else concrete(dims)

    def axis(self, position: int, default: int | None, *keywords: str) -> int | None:
        value = self.given.get(position, *(keywords or _AXIS))
        return default if value is None else int_of(value)


def _same_shape(op: Operation) -> Value:
    if op.name == "dropout" and isinstance(op.input, (Int, Items)):
        return Unknown()
    # Without a type, `type` gives the name of the present one.
    if op.name == "type" and not isinstance(op.given.get(1, "dtype"), (Reference, Unknown)):
        return Unknown()
    result = op.giving(op.shape, keeps_dtype=op.name in _KEEP_VALUES)
    if isinstance(op.input, Array):
        result.origin = computed("elementwise", op.input)
        if op.name in MAY_RETURN_INPUT:
            result.ids = op.input.ids
        if op.input.contents and op.name in _KEEP_VALUES | CASTS:
            result.contents = replace(op.input.contents, items=None, element=None, ids=frozenset())
    if op.name in ("astype", "cast", "to", "type"):
        result.dtype = dtype_named(op.given.get(1, "dtype"))
    elif op.name in CASTS:
        result.dtype = {"long": "int", "double": "float", "half": "float"}.get(op.name, op.name)
    if op.name in ("detach", "numpy", "requires_grad_"):
        source = "unknown" if op.name == "requires_grad_" else "constant"
        result.origin = result.origin.made_from(source)
    if op.name == "numpy":
        return replace(result, library="numpy", declared=op.library is None)
    return result


def _with_slope(op: Operation) -> Value:
    """JAX broadcasts a slope that is an array."""
    slope = op.given.get(1, "alpha", "negative_slope")
    is_plain = slope is None or op.library != "jax" or shape_of(slope).rank == 0
    return _same_shape(op) if is_plain else op.unknown()


def _round(op: Operation) -> Value:
    if isinstance(op.input, Float) and op.library == "numpy" and len(op.given.positional) == 1:
        whole = rounded(op.input, op.name if op.name in ("floor", "ceil") else "round")
        return Float(whole.expr.value, whole, op.input.may_be_array, origin=whole.origin)
    if isinstance(op.input, Unknown) and op.library == "numpy" and op.name in ("ceil", "floor"):
        return Float(whole=Int(), may_be_array=True, dtype=None)
    result = op.giving(op.shape, keeps_dtype=False)
    return replace(result, dtype="float") if dtype_of(op.input) == "float" else result


def _reshape(op: Operation) -> Value:
    values = op.rest("shape", "newshape", "size")
    dims = dims_of(values)
    if dims is None or (op.name == "view" and op.library not in ("torch", None)):
        is_shape = len(values) == 1 and isinstance(values[0], (Items, Unknown))
        is_shape &= op.name != "view" or op.library in ("torch", None)
        return op.giving(shape_from(values)) if is_shape else op.unknown()
    if op.library in ("paddle", None):
        # Paddle reads 0 as "keep this dimension".
        dims = [Expr.fresh() if dim.value == 0 else dim for dim in dims]
    return op.giving(shapes.reshape(op.shape, dims))


def _flatten(op: Operation) -> Value:
    start, end = (
        op.axis(1, 0, "start_dim", "start_axis"),
        op.axis(2, -1, "end_dim", "end_axis", "stop_axis"),
    )
    if (start, end) == (0, -1):
        return op.giving(shapes.reshape(op.shape, [Expr.of(-1)]))
    first, last = (None if axis is None else op.shape.position(axis) for axis in (start, end))
    if first is None or last is None or first > last:
        return op.unknown()
    dims = op.shape.dims
    merged = (*dims[:first], product(dims[first : last + 1]), *dims[last + 1 :])
    return op.giving(Shape(merged) if op.shape.rest is None else Shape.unknown(*merged))


def _unflatten(op: Operation) -> Value:
    axis, sizes = op.axis(1, None), dims_of(op.given.positional[2:3])
    if axis is None or sizes is None:
        return op.unknown()
    shape = op.shape.with_dim(axis, length := op.shape.dim(axis))
    if (index := shape.position(axis)) is None:
        return op.unknown()
    inner = shapes.reshape(Shape((length,)), sizes).dims
    return op.giving(Shape((*shape.dims[:index], *inner, *shape.dims[index + 1 :]), shape.rest))


def _transpose(op: Operation) -> Value:
    swaps = op.name == "swapaxes" or (op.name == "transpose" and op.library == "torch")
    if swaps:
        first, second = op.axis(1, None, "dim0", "axis1"), op.axis(2, None, "dim1", "axis2")
        if first is None or second is None:
            return op.unknown()
        return op.giving(shapes.swap(op.shape, first, second))
    axes = op.axes("axes", "perm", "dims")
    if not op.rest("axes", "perm", "dims") and op.shape.rank is not None:
        axes = list(range(op.shape.rank))[::-1]
    # With two axes, `transpose` swaps in torch and Paddle, and permutes elsewhere.
    if axes is None or (
        op.name == "transpose" and op.library in (None, "paddle") and len(axes) == 2
    ):
        return op.unknown()
    return op.giving(shapes.permute(op.shape, axes))


def _expand_dims(op: Operation) -> Value:
    axis = op.axis(1, None)
    return op.unknown() if axis is None else op.giving(shapes.insert(op.shape, axis))


def _squeeze(op: Operation) -> Value:
    axes = op.axes(*_AXIS)
    if not op.rest(*_AXIS):
        return op.giving(shapes.by_numpy(lambda _, a: a.squeeze(), op.shape) or Shape.unknown())
    if not axes or any(op.shape.dim(axis).value != 1 for axis in axes):
        return op.unknown()
    return op.giving(shapes.remove(op.shape, axes))


def _expand(op: Operation) -> Value:
    dims = dims_of(op.rest("shape", "size"))
    if dims is None:
        return op.unknown()
    axes = range(-len(dims), 0)
    return op.giving(Shape.of([op.shape.dim(i) if dims[i].value == -1 else dims[i] for i in axes]))


def _join(op: Operation) -> Value:
    parts = op.given.get(0, "tensors", "values", "arrays", "x", "xs")
    axis = op.axis(1, 0)
    if not isinstance(parts, Items) or parts.kind not in ("list", "tuple"):
        return Array(op.library)
    inputs = parts.items or (element_of(parts),)
    part_shapes = [shape_of(part) for part in inputs]
    ranks = {shape.rank for shape in part_shapes}
    if op.name == "hstack":
        axis = None if len(ranks) > 1 or None in ranks else 0 if ranks == {1} else 1
    elif op.name == "vstack":
        axis = 0 if all(rank and rank > 1 for rank in ranks) else None
    if axis is None or not parts.items:
        shape = Shape.unknown()
    elif op.name == "stack":
        shape = shapes.insert(max(part_shapes, key=lambda s: s.rest is None), axis, parts.size)
    else:
        shape = shapes.concatenate(part_shapes, axis)
    result = derived(op.library, shape, Int(parts.size), *inputs, step="join")
    return replace(result, ids=frozenset({object()}))


def _unbind(op: Operation) -> Value:
    axis = op.axis(1, 0)
    if axis is None or op.shape.position(axis) is None:
        return Unknown()
    part, count = op.giving(shapes.remove(op.shape, [axis])), op.shape.dim(axis)
    if count.value is None or count.value > MOST_ITEMS:
        return Items("tuple", element=part, size=count)
    return Items.of((replace(part, ids=frozenset({object()})) for _ in range(count.value)), "tuple")


def _reduce(op: Operation) -> Value:
    axis, kept = op.given.get(1, *_AXIS), op.given.get(None, "keepdim", "keepdims")
    keep = False if kept is None else truth(kept)
    if axis is None or isinstance(axis, Nothing):
        return _reduce_whole(op) if keep is False else op.unknown()
    dims = dims_of([axis])
    axes = None if dims is None else concrete(dims)
    # With an axis, torch's max and min give values and indices.
    gives_pair = op.name in ("max", "min") and op.library in ("torch", "paddle", None)
    if keep is None or gives_pair or not axes:
        return op.unknown()
    return op.giving(shapes.remove(op.shape, axes, keep), keeps_dtype=False)


def _reduce_whole(op: Operation) -> Value:
    if op.library == "numpy" and not op.given.keywords:
        if isinstance(op.input, Items) and op.shape.rank == 1 and op.name in ("sum", "prod"):
            folded = fold("+" if op.name == "sum" else "*", op.input)
            return replace(folded, is_numpy=True) if isinstance(folded, Int) else folded
        if op.name != "mean" and dtype_of(op.input) == "int":
            return numpy_scalar("int")
    return op.giving(Shape(), keeps_dtype=False)


def _count_rows(op: Operation) -> Value:
    """A sum or product along an axis, which as a list is one count for each row."""
    result = _reduce(op)
    if isinstance(result, Array) and op.given.get(1, *_AXIS) and result.shape.rank in (None, 1):
        result.origin = result.origin._replace(step="counts", name=op.name)
    return result


def _matmul(op: Operation) -> Value:
    other = shape_of(op.given.get(1))
    if len(op.given.positional) < 2 or (op.name == "dot" and other.rank != 2):
        return op.unknown()
    if op.name == "linear":
        if other.rank not in (None, 2) or op.library != "torch":
            return op.unknown()
        shape = op.shape.with_dim(-1, other.dim(-2 if len(other.dims) > 1 else 0))
        return derived(op.library, shape, *op.given.positional, step="matmul")
    if op.name == "dot" and op.shape.rank == 0:
        return op.unknown()
    return derived(op.library, shapes.matmul(op.shape, other), *op.given.positional, step="matmul")


def _elementwise(op: Operation) -> Value:
    if len(op.given.positional) < 2 or any(isinstance(v, Nothing) for v in op.given.positional):
        return op.unknown()
    shape = op.shape
    for other in op.given.positional[1:3]:
        shape = shapes.broadcast(shape, shape_of(other))
    return derived(op.library, shape, *op.given.positional)


def _cumsum(op: Operation) -> Value:
    flattens = op.library in _NUMPY_LIKE and op.given.get(1, *_AXIS) is None
    if op.shape.rank not in (None, 1):
        return op.unknown()
    totals = replace(running_totals(op.input, "list", "cumsum"), ids=frozenset({object()}))
    is_flat = op.shape.rank == 1 or (
        isinstance(op.input, Items)
        and op.input.items is not None
        and not any(isinstance(v, (Items, Array)) for v in op.input.items)
    )
    shape = Shape((totals.size,)) if is_flat else Shape((Expr.fresh(),)) if flattens else op.shape
    if not is_flat:
        totals.items, totals.size = None, Expr.fresh()
    result = op.giving(shape, keeps_dtype="dtype" not in op.given.keywords)
    result.contents = replace(totals, items=None) if result.dtype == "float" else totals
    return result


def _counted(op: Operation, varies: bool = False) -> Array:
    """A 1-d array of lengths or of positions."""
    length = Expr.fresh(varies_with=f"`{op.name}`" if varies else "")
    contents = Items(size=length, origin=computed(op.name, op.input))
    return replace(op.giving(Shape((length,))), dtype="int", contents=contents)


def _bincount(op: Operation) -> Value:
    counts_each_row = op.library in ("keras", "tensorflow") and op.shape.rank != 1
    return op.unknown() if counts_each_row else _counted(op)


def _unique(op: Operation) -> Value:
    wanted = [name for name in op.given.keywords if name.startswith("return_")]
    if op.library in ("tensorflow", "jax"):
        return op.unknown()
    values = op.giving(Shape((Expr.fresh(varies_with="`unique`"),)))
    if wanted == ["return_counts"] and truth(op.given.keywords["return_counts"]):
        return Items.of([values, _counted(op)], "tuple")
    return Unknown() if wanted else values


def _nonzero(op: Operation) -> Value:
    if len(op.given.positional) > 1:
        # TensorFlow 1 picks whole rows by a vector, where the others broadcast it.
        return op.unknown() if op.library == "tensorflow" else _elementwise(op)
    if op.library in ("numpy", "cupy") and op.name != "argwhere":
        return Items("tuple", element=_counted(op, varies=True))
    if op.library in ("jax", "keras", None) or (op.name == "where" and op.library != "tensorflow"):
        return op.unknown()
    return op.giving(Shape((Expr.fresh(varies_with=f"`{op.name}`"), Expr.fresh())), False)


def _tolist(op: Operation) -> Value:
    source = op.input.contents if isinstance(op.input, Array) else op.input
    if op.shape.rank == 0:
        return _item(op)
    if not isinstance(source, Items):
        element = Int() if dtype_of(op.input) == "int" and op.shape.rank == 1 else None
        items = Items(element=element, size=op.shape.dim(0), ids=frozenset({object()}))
        # With no axis, it gives one number.
        origin = op.input.origin.claimed(not op.shape.dims)
        return replace(items, origin=origin, symbol=list_identity(op.input) or items.symbol)
    plain = source.items and tuple(
        replace(v, is_numpy=False) if isinstance(v, Int) else v for v in source.items
    )
    return replace(as_items(source, "list"), items=plain)


def _item(op: Operation) -> Value:
    if isinstance(op.input, Int):
        return replace(op.input, is_numpy=False)
    return Float() if dtype_of(op.input) == "float" else Int()


def _size(op: Operation) -> Value:
    axis = op.given.get(1, *_AXIS)
    if not op.is_method and op.library == "tensorflow":
        return Array(op.library, Shape(), "int")
    if not op.is_method:
        return op.unknown() if op.library != "numpy" else Int()
    if axis is None:
        return shape_value(op.shape, "tuple" if op.library == "torch" else "size")
    return measured(op.shape.dim_along(expr_of(axis) or Expr.fresh()))


def _numel(op: Operation) -> Value:
    if op.library != "torch":
        return Unknown(numeric=True, origin=MEASURED)
    return measured(product(op.shape.dims) if op.shape.rest is None else Expr.fresh())


def _shape(op: Operation) -> Value:
    if op.library in ("tensorflow", "paddle") and op.name == "shape":
        rank = Expr.fresh() if op.shape.rank is None else Expr.of(op.shape.rank)
        return Array(op.library, Shape((rank,)), "int")
    return shape_value(op.shape)


def _repeat(op: Operation) -> Value:
    dims = dims_of(op.rest("reps", "multiples", "repeats"))
    if op.name == "repeat" and op.library != "torch":
        axis, times = op.axis(2, None), op.given.get(1)
        if op.library not in _NUMPY_LIKE or axis is None or not isinstance(times, Int):
            return op.unknown()
        return op.giving(op.shape.with_dim(axis, op.shape.dim(axis) * times.expr))
    # Paddle reads 0 as "keep this dimension".
    if dims is None or op.shape.rank != len(dims) or Expr.of(0) in dims:
        return op.unknown()
    if op.library == "paddle" and len(op.given.positional) > 2:
        return op.unknown()
    return op.giving(Shape.of([a * b for a, b in zip(op.shape.dims, dims, strict=True)]))


def _sort(op: Operation) -> Value:
    """Only the functions: `ndarray.sort` gives None, and `torch.sort` a pair."""
    keeps = op.library in _NUMPY_LIKE and not op.is_method and op.shape.rank != 0
    return op.giving(op.shape, op.name == "sort") if keeps else op.unknown()


def _new(op: Operation) -> Value:
    return replace(op.giving(shape_from(op.rest("size")), keeps_dtype=False), origin=CONSTANT)


def _diff(op: Operation) -> Value:
    result = op.unknown()
    return replace(result, contents=Items(origin=Origin("diff")))


def _selection(op: Operation) -> Value:
    return op.giving(Shape((Expr.fresh(varies_with=f"`{op.name}`"),)))


_KEEP_VALUES = {"clone", "contiguous", "copy", "cpu", "cuda", "detach", "identity", "numpy"}
# A method may take a shape, or a list of axes, as loose arguments.
_LOOSE = 32


class Row(NamedTuple):
    """An operation, and the arguments that it models: so many by position, and these keywords."""

    handler: Callable[[Operation], Value]
    names: str
    positional: int
    keywords: str = ""


_ROWS = (
    Row(_same_shape, " ".join(sorted(CASTS | _KEEP_VALUES)), 1),
    Row(_same_shape, "astype cast cuda requires_grad_ type type_as", 2),
    Row(_same_shape, "to", 3),
    Row(_same_shape, "abs bfloat16 cos exp log mish neg relu relu6 rsqrt selu sigmoid silu", 1),
    Row(_same_shape, "sin sqrt square stop_gradient swish tanh", 1),
    Row(_same_shape, "gelu softplus", 2, "approximate beta"),
    Row(_with_slope, "elu leaky_relu", 2, "alpha negative_slope"),
    Row(_same_shape, "flip log_softmax softmax", 2, "axis dim dims"),
    Row(_same_shape, "dropout", 3, "p rate training"),
    Row(_same_shape, "layer_norm", 5, "bias eps normalized_shape weight"),
    Row(_same_shape, "masked_fill_", 3),
    Row(_same_shape, "erf exp2 expm1 log1p reciprocal sign", 1),
    Row(_round, "ceil floor rint round", 1),
    Row(_reshape, "reshape view", _LOOSE, "newshape shape size"),
    Row(_flatten, "flatten", 3, "end_axis end_dim start_axis start_dim stop_axis"),
    Row(_flatten, "ravel", 1),
    Row(_unflatten, "unflatten", 3, "axis dim"),
    Row(_transpose, "permute transpose", _LOOSE, "axes dim0 dim1 dims perm"),
    Row(_transpose, "swapaxes", 3, "axis1 axis2"),
    Row(_transpose, "t", 1),
    Row(_expand_dims, "expand_dims unsqueeze", 2, "axis dim"),
    Row(_squeeze, "squeeze", 2, "axis dim"),
    Row(_expand, "broadcast_to expand", _LOOSE, "shape size"),
    Row(_join, "cat concat concatenate stack", 2, "arrays axis dim tensors values x xs"),
    Row(_join, "hstack vstack", 1),
    Row(_unbind, "unbind", 2, "axis dim"),
    Row(_reduce, "amax amin max mean min", 2, "axis dim keepdim keepdims"),
    Row(_count_rows, "prod sum", 2, "axis dim keepdim keepdims"),
    Row(_reduce, "reduce_max reduce_mean reduce_min reduce_sum", 2, "axis keepdims"),
    Row(_matmul, "bmm dot matmul mm", 2),
    Row(_matmul, "linear", 3, "bias"),
    Row(_elementwise, "add div divide maximum minimum mul multiply sub subtract", 2),
    Row(_cumsum, "cumsum", 2, "axis dim"),
    Row(_diff, "diff", 1, "append prepend"),
    Row(_new, "new_empty new_ones new_zeros", _LOOSE, "size"),
    Row(_sort, "argsort sort", 1),
    Row(_unique, "unique", 1, "return_counts"),
    Row(_nonzero, "argwhere nonzero", 1),
    Row(_nonzero, "where", 3),
    Row(_bincount, "bincount", 1, "minlength"),
    Row(lambda op: _counted(op, varies=True), "flatnonzero", 1),
    Row(_selection, "intersect1d masked_select setdiff1d union1d", 2),
    Row(_tolist, "tolist", 1),
    Row(_item, "item", 1),
    Row(_size, "size", 2, "axis dim"),
    Row(_shape, "get_shape shape", 1),
    Row(_repeat, "repeat tile", _LOOSE, "axis dim multiples repeats reps"),
    Row(_numel, "numel", 1),
    Row(lambda op: Int(shape_value(op.shape).size), "dim ndim", 1),
)
OPERATIONS = {name: row for row in _ROWS for name in row.names.split()}


def operate(library: str | None, name: str, given: Arguments, is_method: bool) -> Value:
    """The only way to a row, so that none answers for an argument that it does not model."""
    operation, row = Operation(library, name, given, is_method), OPERATIONS[name]
    most = row.positional
    if most == _LOOSE and not is_method:
        # Paddle's functions read a third argument as a name in some versions, and a size in others.
        most = 2 if library == "paddle" else 3
    fits = given.fit(most, row.keywords.split()) and (name, library) not in _HOMONYMS
    return row.handler(operation) if fits else operation.unknown()


# Functions that share a row's name, and do something else.
_HOMONYMS = {("identity", library) for library in (*_NUMPY_LIKE, "paddle")} | {("dot", "paddle")}
