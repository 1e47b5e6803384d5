"""Abstract values: what kind of thing an expression gives, and what is known about it.

Values are never changed once built. `Unknown` proves nothing; its hints only decide how a call
is described, and never make a fix safe or an error certain.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from split_lint.analysis.domain.shapes import Shape, is_anonymous
from split_lint.semantics.symbolic import Expr, Symbol

if TYPE_CHECKING:
    from split_lint.analysis.domain.uses import Uses

MOST_ITEMS = 256


@dataclass(slots=True, eq=False, kw_only=True)
class Value:
    # The mutable objects that this value may be, so that a change through an alias is seen.
    ids: frozenset[object] = frozenset()
    # The split whose result (a list), piece (an array) or number of pieces (an int) this is.
    split: Uses | None = None


@dataclass(slots=True, eq=False)
class Unknown(Value):
    expr: Expr = field(default_factory=Expr.fresh)
    # "int" or "list", where a default or an earlier binding suggests one.
    hint: str | None = None
    # The result of arithmetic that lists do not have: a number or an array.
    numeric: bool = False
    # An object of some other class, which is no array whatever its methods are called.
    foreign: bool = False
    # The parameter that this is, where it has come through unchanged.
    parameter: str | None = None
    # The list of unknown length that this was taken from, or is a partial sum of.
    drawn_from: Symbol | None = None
    # "lengths" or "indices", where its origin tells.
    role: str | None = None
    traced_by: str | None = None
    # The left side of the comparison that gave this.
    compares: Expr | None = None
    floor_of: tuple[Expr, Expr] | None = None


@dataclass(slots=True, eq=False)
class Int(Value):
    expr: Expr = field(default_factory=Expr.fresh)
    is_bool: bool = False
    is_numpy: bool = False
    floor_of: tuple[Expr, Expr] | None = None
    drawn_from: Symbol | None = None
    # The n of the `range(n)` that this loops over.
    counts_to: Expr | None = None


@dataclass(slots=True, eq=False)
class Float(Value):
    number: float | None = None
    ratio: tuple[Expr, Expr] | None = None
    # The int that it equals, after `np.floor` and the like.
    whole: Int | None = None
    # An operand was unknown, so this may be an array of floats.
    may_be_array: bool = False
    # `np.floor` of something unknown, which stays an int from NumPy 2.1 if it was one.
    may_be_int: bool = False


@dataclass(slots=True, eq=False)
class Text(Value):
    text: str | None = None


@dataclass(slots=True, eq=False)
class Nothing(Value):
    """`None`."""


@dataclass(slots=True, eq=False)
class Dots(Value):
    """`...`."""


@dataclass(slots=True, eq=False)
class Slice(Value):
    start: Value | None
    stop: Value | None
    step: Value | None


@dataclass(slots=True, eq=False)
class Items(Value):
    """A list, tuple, range or iterator, or the contents of a 1-d array."""

    # Also "slice", a sequence that may be an array, and "size", a shape that may be an int.
    kind: str = "list"
    items: tuple[Value, ...] | None = None
    # What any one item looks like, where the items are not known one by one.
    element: Value | None = None
    size: Expr = field(default_factory=Expr.fresh)
    symbol: Symbol = field(default_factory=Symbol)
    # "lengths" or "indices", where its origin tells, and that origin in words.
    role: str | None = None
    origin: str = ""
    # The list whose running totals these are.
    totals_of: Value | None = None
    # The list that this is, less its last item.
    trimmed_from: Value | None = None
    # The list that this is a slice of.
    part_of: Symbol | None = None
    # Built as `[item] * n`.
    repeats_one_item: bool = False
    range_of: tuple[Expr, Expr, Expr] | None = None
    shape_of: Shape | None = None

    @staticmethod
    def of(items: Iterable[Value], kind: str = "list") -> Items:
        items = tuple(items)
        ids = frozenset({object()} if kind == "list" else ())
        if len(items) > MOST_ITEMS:
            return Items(kind, None, join_all(items), Expr.of(len(items)), ids=ids)
        return Items(kind, items, None, Expr.of(len(items)), ids=ids)


@dataclass(slots=True, eq=False)
class Array(Value):
    library: str | None = None
    shape: Shape = field(default_factory=Shape.unknown)
    # "int", "float" or "bool".
    dtype: str | None = None
    # The values of a 1-d array.
    contents: Items | None = None
    # Only an annotation says so, and annotations can be wrong.
    declared: bool = False
    # The transformation, such as `jax.jit`, under which it has no concrete value.
    traced_by: str | None = None
    # Whether autograd records it.
    has_gradient: bool | None = None
    # It is a layer's output, whose width may be several widths fused.
    projected: bool = False


@dataclass(slots=True, eq=False)
class Pandas(Value):
    name: str = "DataFrame"


@dataclass(slots=True, eq=False)
class Mapping(Value):
    entries: dict[str, Value] | None = None


@dataclass(slots=True, eq=False)
class Reference(Value):
    """Something imported or built in. A fallback import has several paths."""

    paths: tuple[str, ...]

    @property
    def path(self) -> str:
        return self.paths[-1]


@dataclass(slots=True, eq=False)
class Layer(Value):
    """A callable that gives one axis a known width, or that keeps the shape."""

    library: str
    width: Expr | None = None
    axis: int = -1
    likely_rank: int | None = None
    keeps_other_axes: bool = False
    adds_axis: bool = False
    may_return_anything: bool = False


def integer(value: int) -> Int:
    return Int(Expr.of(value))


def expr_of(value: Value | None) -> Expr | None:
    """The value as a number, where it can be an integer."""
    return value.expr if isinstance(value, Int | Unknown) else None


def int_of(value: Value | None) -> int | None:
    return value.expr.value if isinstance(value, Int) else None


def exprs_of(value: Value | None) -> list[Expr] | None:
    """The items of a list of known length as numbers."""
    value = value.contents if isinstance(value, Array) else value
    if not isinstance(value, Items) or value.items is None:
        return None
    exprs = [expr_of(item) for item in value.items]
    return None if None in exprs else [expr for expr in exprs if expr is not None]


def symbol_of(value: Value | None) -> Symbol | None:
    """What identifies an unknown object or a list."""
    value = value.contents if isinstance(value, Array) else value
    if isinstance(value, Items):
        return value.symbol
    return value.expr.symbol if isinstance(value, Unknown) else None


def shape_of(value: Value | None) -> Shape:
    """The shape that the value has, or would have once made an array."""
    if isinstance(value, Array):
        return value.shape
    if isinstance(value, Int | Float | Text) and not getattr(value, "may_be_array", False):
        return Shape()
    if isinstance(value, Items) and value.kind in ("list", "tuple", "range"):
        if value.size.value == 0:
            return Shape((value.size,))
        inner = {shape_of(item) for item in value.items or (value.element,)}
        if len(inner) == 1 and (row := inner.pop()).rest is None:
            return Shape.of([value.size, *row.dims])
    return Shape((), (None if isinstance(value, Items) else symbol_of(value)) or Symbol())


def named(value: Value, name: str) -> Value:
    """Give a value's anonymous symbols the name that it is bound to, for messages."""
    if isinstance(value, Int | Unknown):
        symbol = value.expr.symbol
        if symbol and is_anonymous(symbol):
            return replace(value, expr=Expr.of(symbol.named(name)))
    elif isinstance(value, Array):
        return replace(value, shape=value.shape.named(name))
    elif isinstance(value, Items) and not value.symbol.name:
        return replace(value, symbol=value.symbol.named(name))
    return value


def forgotten(value: Value) -> Value:
    """The value once its contents may have been changed in place."""
    if isinstance(value, Items):
        return Items(value.kind, symbol=Symbol(value.symbol.name), ids=value.ids)
    if isinstance(value, Array):
        return replace(value, contents=None)
    if isinstance(value, Layer) and value.ids:
        return Layer(value.library, may_return_anything=True)
    return Mapping(ids=value.ids) if isinstance(value, Mapping) else value


def reshaped(value: Array) -> Array:
    return replace(value, shape=Shape.unknown(), contents=None, projected=False)


def blurred(value: Value | None) -> Unknown:
    """What is left of a value after a rebinding that was not followed."""
    if isinstance(value, Unknown):
        return Unknown(hint=value.hint, foreign=value.foreign, ids=value.ids)
    hint = "int" if isinstance(value, Int) else "list" if isinstance(value, Items) else None
    foreign = isinstance(value, Text | Mapping | Pandas)
    return Unknown(hint=hint, foreign=foreign, ids=value.ids if value else frozenset())


def another(value: Value | None) -> Value:
    """A value of the same kind that shares no symbol with it: one element of many."""
    if isinstance(value, Int):
        return replace(value, expr=value.expr if value.expr.value is not None else Expr.fresh())
    if isinstance(value, Array):
        rest = value.shape.rest
        dims = [_another_length(dim) for dim in value.shape.dims]
        return replace(
            value, shape=Shape(tuple(dims), rest and Symbol(varies_with=rest.varies_with))
        )
    if isinstance(value, Items):
        inner = value.items and tuple(map(another, value.items))
        size = value.size if value.size.value is not None else Expr.fresh()
        copy = Items(value.kind, inner, value.element, size, split=value.split)
        return forgotten(copy) if value.kind == "list" else copy
    return blurred(value) if value is None or isinstance(value, Unknown) else value


def _another_length(dim: Expr) -> Expr:
    varies_with = dim.symbol.varies_with if dim.symbol else ""
    return dim if dim.value is not None else Expr.fresh(varies_with=varies_with)


def join(first: Value, second: Value) -> Value:
    """What holds of a value that is one or the other."""
    if first is second:
        return first
    ids = first.ids | second.ids
    split = first.split if first.split is second.split else None
    match first, second:
        case Int(), Int() if (first.is_bool, first.is_numpy) == (second.is_bool, second.is_numpy):
            expr = first.expr if first.expr == second.expr else Expr.fresh()
            return Int(expr, first.is_bool, first.is_numpy)
        case Int(), Int():
            return Int()
        case Float(), Float():
            number = first.number if first.number == second.number else None
            may_be_array = first.may_be_array or second.may_be_array
            return Float(number, None, None, may_be_array, first.may_be_int or second.may_be_int)
        case Text(), Text():
            return Text(first.text if first.text == second.text else None)
        case Items(), Items() if first.kind == second.kind or _are_plain(first, second):
            return replace(_join_items(first, second), ids=ids, split=split)
        case Array(), Array():
            return replace(_join_arrays(first, second), ids=ids, split=split)
        case Reference(), Reference():
            return Reference(tuple(dict.fromkeys(first.paths + second.paths)))
        case (Reference() as module, Nothing()) | (Nothing(), Reference() as module):
            return module
        case Layer(), Layer() if first.library == second.library:
            same = (first.width, first.axis) == (second.width, second.axis)
            return first if same else Layer(first.library, may_return_anything=True)
        case Pandas(), Pandas():
            return first
        # None would make the call fail, so the other branch decides the kind, but not the value.
        case (Int() | Items() as other, Nothing()) | (Nothing(), Int() | Items() as other):
            return Int() if isinstance(other, Int) else forgotten(other)
    a, b = blurred(first), blurred(second)
    hint = a.hint or b.hint if a.hint == b.hint or not (a.hint and b.hint) else None
    numeric = all(isinstance(v, Int) or getattr(v, "numeric", False) for v in (first, second))
    return Unknown(hint=hint, numeric=numeric, foreign=a.foreign or b.foreign, ids=ids)


def join_all(values: Iterable[Value]) -> Value:
    joined = None
    for value in values:
        joined = value if joined is None else join(joined, value)
    return joined or Unknown()


def element_of(items: Items) -> Value:
    counts = getattr(items.element, "counts_to", None) is not None
    return join_all(items.items) if items.items and not counts else another(items.element)


def _are_plain(*lists: Items) -> bool:
    return all(items.kind in ("list", "tuple") for items in lists)


def _join_items(first: Items, second: Items) -> Items:
    kind = first.kind if first.kind == second.kind else "list"
    if first.items is not None and second.items is not None and first.size == second.size:
        return Items(kind, tuple(map(join, first.items, second.items)), size=first.size)
    return Items(kind, element=join(element_of(first), element_of(second)))


def _join_arrays(first: Array, second: Array) -> Array:
    a, b = first.shape, second.shape
    pairs = list(zip(a.dims[::-1], b.dims[::-1], strict=False))[::-1]
    dims = tuple(x if x == y else Expr.fresh() for x, y in pairs)
    shape = a if a == b else Shape(dims) if a.rank == b.rank is not None else Shape.unknown(*dims)
    return Array(
        first.library if first.library == second.library else None,
        shape,
        first.dtype if first.dtype == second.dtype else None,
        declared=first.declared or second.declared,
        has_gradient=first.has_gradient and second.has_gradient,
    )
