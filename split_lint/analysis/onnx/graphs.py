"""Finding the split nodes of an ONNX model, in its subgraphs and functions too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import onnx

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.shapes import Shape
from split_lint.analysis.domain.values import Items, Unknown, Value, integer
from split_lint.analysis.onnx.nodes import Node, describe_node
from split_lint.finding import UnreadableFile
from split_lint.semantics.catalog import ONNX_SPLIT
from split_lint.semantics.names import ONNX_OPERATORS
from split_lint.semantics.symbolic import Expr

_MOST_CONSTANT_ITEMS = 100_000


class Site(NamedTuple):
    call: SplitCall
    # The graph or function that holds the node, in the model as it was loaded.
    owner: Any
    node: Any


def find_sites(model: Any) -> list[Site]:
    inferred = _with_shapes(model)
    shapes: dict[str, Shape] = {}
    constants: dict[str, Value] = {}
    callers: dict[tuple[str, str], list[tuple[list[Shape], list[Value | None]]]] = {}
    sites = list(_walk(model.graph, inferred.graph, _opset(model), shapes, constants, callers, ""))
    # Callees come before their callers, as a rule.
    for function in reversed(model.functions):
        sites += _walk_function(model, function, callers)
    return sites


def _with_shapes(model: Any) -> Any:
    try:
        return onnx.shape_inference.infer_shapes(model, data_prop=True)
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError):
        # A faulty node is what is being looked for; the declared shapes still serve.
        return model


def _walk_function(model: Any, function: Any, callers: Any) -> Iterator[Site]:
    """A function's inputs have a shape where all its callers agree on one."""
    uses = callers.get((function.domain, function.name), [])
    graph = onnx.helper.make_graph(
        function.node, function.name, [], [], value_info=function.value_info
    )
    constants = {}
    for index, name in enumerate(function.input):
        shapes = [shapes[index] if index < len(shapes) else Shape.unknown() for shapes, _ in uses]
        if shapes and all(shape == shapes[0] and shape.rest is None for shape in shapes):
            dims = [dim.value for dim in shapes[0].dims]
            graph.input.append(
                onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, dims)
            )
        if len(uses) == 1 and index < len(uses[0][1]) and uses[0][1][index]:
            constants[name] = uses[0][1][index]
    graph = _with_shapes(onnx.helper.make_model(graph, opset_imports=function.opset_import)).graph
    yield from _walk(
        function,
        graph,
        _opset(function) or _opset(model),
        {},
        constants,
        callers,
        f" in function `{function.name}`",
    )


def _walk(
    owner: Any,
    inferred: Any,
    opset: int | None,
    shapes: dict[str, Shape],
    constants: dict[str, Value],
    callers: Any,
    where: str,
) -> Iterator[Site]:
    inputs = {info.name for info in inferred.input}
    shapes = shapes | {t.name: Shape.of([Expr.of(n) for n in t.dims]) for t in inferred.initializer}
    shapes |= {
        info.name: _shape(info)
        for info in (*inferred.value_info, *inferred.output, *inferred.input)
    }
    # An initializer that is also an input is only a default.
    constants = constants | {
        t.name: _constant(t) for t in inferred.initializer if t.name not in inputs
    }
    for node, twin in zip(owner.node, inferred.node, strict=True):
        attributes = {attribute.name: attribute for attribute in node.attribute}
        is_standard = node.domain in ("", "ai.onnx")
        if is_standard and node.op_type == "Constant" and node.output and node.attribute:
            constants[node.output[0]] = _attribute(node.attribute[0])
        elif is_standard and node.op_type in ONNX_OPERATORS:
            label = (
                f"node `{node.name}`"
                if node.name
                else f"the node that gives `{next(iter(node.output), '')}`"
            )
            call = SplitCall(function=ONNX_SPLIT, start=0, end=0, text=label + where)
            describe_node(call, _read_node(node, attributes, opset, shapes, constants))
            yield Site(call, owner, node)
        elif not is_standard:
            given = (
                [shapes.get(name, Shape.unknown()) for name in node.input],
                [constants.get(name) for name in node.input],
            )
            callers.setdefault((node.domain, node.op_type), []).append(given)
        for attribute, other in zip(node.attribute, twin.attribute, strict=True):
            pairs = (
                [(attribute.g, other.g)]
                if attribute.HasField("g")
                else zip(attribute.graphs, other.graphs, strict=True)
            )
            for graph, inferred_graph in pairs:
                yield from _walk(
                    graph,
                    inferred_graph,
                    opset,
                    shapes,
                    constants,
                    callers,
                    f" in subgraph `{graph.name}`{where}",
                )


def _read_node(
    node: Any,
    attributes: dict[str, Any],
    opset: int | None,
    shapes: dict[str, Shape],
    constants: dict[str, Value],
) -> Node:
    data, lengths = [*node.input, "", ""][:2]
    values = {name: _attribute(attribute) for name, attribute in attributes.items()}
    return Node(
        node.op_type,
        opset,
        shapes.get(data, Shape.unknown()),
        values.get("axis", integer(0)),
        split_input=constants.get(lengths, Unknown()) if lengths else None,
        split_attribute=values.get("split"),
        num_outputs=values.get("num_outputs"),
        outputs=len(node.output),
    )


def _opset(owner: Any) -> int | None:
    return next((int(o.version) for o in owner.opset_import if o.domain in ("", "ai.onnx")), None)


def _shape(info: Any) -> Shape:
    tensor = info.type.tensor_type
    if not tensor.HasField("shape"):
        return Shape.unknown()
    return Shape.of(
        [
            Expr.of(d.dim_value) if d.HasField("dim_value") else Expr.fresh(d.dim_param)
            for d in tensor.shape.dim
        ]
    )


def _attribute(attribute: Any) -> Value:
    if attribute.ref_attr_name:
        return Unknown()
    if attribute.type == onnx.AttributeProto.TENSOR:
        return _constant(attribute.t)
    if attribute.type == onnx.AttributeProto.INTS:
        return Items.of(map(integer, attribute.ints))
    return integer(attribute.i) if attribute.type == onnx.AttributeProto.INT else Unknown()


def _constant(tensor: Any) -> Value:
    is_small = len(tensor.dims) <= 1 and sum(tensor.dims) <= _MOST_CONSTANT_ITEMS
    is_integer = tensor.data_type in (onnx.TensorProto.INT64, onnx.TensorProto.INT32)
    if not is_small or not is_integer or tensor.data_location == onnx.TensorProto.EXTERNAL:
        return Unknown()
    try:
        values = onnx.numpy_helper.to_array(tensor).tolist()
    except ValueError as error:
        raise UnreadableFile(f"The model's tensor `{tensor.name}` is corrupt: {error}") from None
    return Items.of(map(integer, values)) if isinstance(values, list) else integer(values)
