"""Layers whose constructor tells the width of their output."""

from __future__ import annotations

import re
from dataclasses import replace

from split_lint.analysis.domain.arguments import Arguments
from split_lint.analysis.domain.shapes import Shape
from split_lint.analysis.domain.values import (
    Array,
    Layer,
    Text,
    Value,
    computed,
    expr_of,
    shape_of,
)
from split_lint.analysis.operations.operators import derived
from split_lint.semantics.symbolic import Expr

_CONVOLUTION = re.compile(r"(Lazy)?Conv(?:Transpose)?([123])?[dD]?(?:Transpose)?")
_SHAPE_KEEPING = re.compile(
    r"(Batch|Group|Instance|Layer|RMS)Norm\w*|Dropout\w*|Identity|Activation"
    r"|ELU|GELU|LeakyReLU|Mish|ReLU6?|SELU|SiLU|Sigmoid|Softmax|Softplus|Tanh"
)
_WIDTH_KEYWORDS = (
    *("embedding_dim", "features", "filters", "out_channels", "out_features", "output_dim"),
    *("output_dims", "units", "dims"),
)


def build_layer(library: str, module: str, name: str, given: Arguments) -> Value | None:
    """The layer that a class of a library builds, or None where it is not known."""
    if name == "Sequential":
        return _sequence(library, given)
    if _SHAPE_KEEPING.fullmatch(name) and getattr(given.get(0), "text", "") != "glu":
        return Layer(library)
    # Keras and Flax's linen are told the output's width only.
    infers_input = (
        library in ("keras", "tensorflow")
        or module.startswith(("flax.linen", "haiku"))
        or "Lazy" in name
    )
    position = 0 if infers_input and "Embed" not in name else 1
    width = expr_of(given.get(position, *_WIDTH_KEYWORDS)) or Expr.fresh()
    if name in ("Dense", "LazyLinear", "Linear"):
        return Layer(library, width, keeps_other_axes=True)
    if name in ("Embed", "Embedding"):
        return Layer(library, width, adds_axis=True)
    if (convolution := _CONVOLUTION.fullmatch(name)) is None or module.startswith("equinox"):
        return None
    layout = given.get({"keras": 4, "paddle": 9}.get(library), "data_format")
    if layout is not None or (given.is_open and library in ("keras", "paddle")):
        text = layout.text if isinstance(layout, Text) else None
        if text is None:
            return Layer(library, may_return_anything=True)
        channels_first = text == "channels_first" or text.startswith("NC")
    else:
        channels_first = library in ("torch", "paddle")
    spatial = int(convolution[2] or 0)
    axis = -1 - spatial if channels_first else -1
    return Layer(library, width, axis, spatial + 2 if spatial else None)


def _sequence(library: str, given: Arguments) -> Layer:
    """The last layer that sets a width decides, if all after it keep the shape."""
    steps = getattr(given.get(0), "items", None) or given.positional
    for step in () if given.is_open else reversed(steps):
        if not isinstance(step, Layer) or step.may_return_anything:
            break
        if step.width is not None:
            return replace(step, keeps_other_axes=False, adds_axis=False, ids=frozenset({object()}))
    return Layer(library, may_return_anything=True)


def apply_layer(layer: Layer, given: Arguments) -> Value:
    source = given.get(0)
    shape = shape_of(source)
    if layer.may_return_anything:
        shape = Shape.unknown()
    elif layer.width is None:
        return derived(layer.library, shape, source, step="elementwise")
    elif layer.adds_axis:
        shape = Shape((*shape.dims, layer.width), shape.rest and Shape.unknown().rest)
    elif layer.keeps_other_axes:
        shape = shape.with_dim(-1, layer.width)
    else:
        last = [layer.width, *(Expr.fresh() for _ in range(-1 - layer.axis))]
        rank, shape = shape.rank, replace(Shape.unknown(*last), likely_rank=layer.likely_rank)
        if rank is not None and layer.likely_rank == rank:
            shape = shape.with_rank(rank)
    origin = computed("layer", source)
    return Array(
        layer.library, shape, origin=origin.made_from(*origin.sources - {"guess"}, "weights")
    )
