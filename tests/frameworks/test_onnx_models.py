"""Checking and fixing `.onnx` files, with onnxruntime as the judge."""

import numpy as np
import onnx
import onnx.parser
import onnxruntime
import pytest
import torch
from onnx import TensorProto, helper

from support import check_json, cli

OPSETS = [helper.make_opsetid("", 18)]


def info(name, shape=None, kind=TensorProto.FLOAT):
    return helper.make_tensor_value_info(name, kind, shape)


def model_of(length, count, place):
    names = [f"y{i}" for i in range(count)]
    functions = []

    def split(outputs):
        return helper.make_node("Split", ["x"], outputs, name="cut", num_outputs=count)

    if place == "graph":
        nodes = [split(names)]
    elif place == "subgraph":
        inner = [f"z{i}" for i in range(count)]
        then = helper.make_graph([split(inner)], "then", [], list(map(info, inner)))
        other = helper.make_graph(
            [helper.make_node("Identity", ["x"], [n]) for n in inner],
            "else",
            [],
            list(map(info, inner)),
        )
        true = helper.make_node(
            "Constant", [], ["c"], value=helper.make_tensor("c", TensorProto.BOOL, [], [True])
        )
        nodes = [true, helper.make_node("If", ["c"], names, then_branch=then, else_branch=other)]
    else:
        functions = [helper.make_function("local", "Cut", ["x"], names, [split(names)], OPSETS)]
        nodes = [helper.make_node("Cut", ["x"], names, domain="local")]
    graph = helper.make_graph(
        nodes, "main", [info("x", [length])], [info(name, [None]) for name in names]
    )
    opsets = [*OPSETS, helper.make_opsetid("local", 1)]
    return helper.make_model(graph, opset_imports=opsets, functions=functions, ir_version=10)


def sizes_from(path, length):
    runtime = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return [len(piece) for piece in runtime.run(None, {"x": np.zeros(length, np.float32)})]


@pytest.mark.parametrize("place", ["graph", "subgraph", "function"])
def test_a_legal_uneven_count_is_fixed_safely(place, tmp_path):
    onnx.save(model_of(10, 4, place), path := tmp_path / "model.onnx")
    (finding,) = check_json(path, cwd=tmp_path)
    assert (finding["code"], finding["fix"]["applicability"]) == ("SPL218", "safe")
    assert "node `cut`" in finding["message"]
    assert sizes_from(path, 10) == [3, 3, 3, 1]
    assert cli("check", "--fix", path, cwd=tmp_path).returncode == 0
    onnx.checker.check_model(path, full_check=True)
    assert sizes_from(path, 10) == [3, 3, 3, 1]
    assert b"num_outputs" not in path.read_bytes()


@pytest.mark.parametrize("place", ["graph", "subgraph", "function"])
def test_an_illegal_count_needs_an_unsafe_fix(place, tmp_path):
    onnx.save(model_of(5, 4, place), path := tmp_path / "model.onnx")
    before = path.read_bytes()
    assert [finding["code"] for finding in check_json("--fix", path, cwd=tmp_path)] == ["SPL108"]
    assert path.read_bytes() == before
    assert cli("check", "--fix", "--unsafe-fixes", path, cwd=tmp_path).returncode == 0
    assert sizes_from(path, 5) == [2, 1, 1, 1]


def test_lengths_are_checked_and_external_weights_stay_unread(tmp_path):
    nodes = [
        helper.make_node("Split", ["w", "sizes"], ["a", "b"]),
        helper.make_node("SplitToSequence", ["w", "sizes"], ["s"]),
    ]
    constants = [
        onnx.numpy_helper.from_array(np.zeros(900, np.float32), "w"),
        helper.make_tensor("sizes", TensorProto.INT64, [2], [4, 4]),
    ]
    model = helper.make_model(
        helper.make_graph(nodes, "main", [], [info("a")], constants), opset_imports=OPSETS
    )
    onnx.save(
        model, path := tmp_path / "model.onnx", save_as_external_data=True, location="weights"
    )
    (tmp_path / "weights").unlink()
    assert [finding["code"] for finding in check_json(path, cwd=tmp_path)] == ["SPL109", "SPL109"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [True, False])
def test_a_torch_export_has_no_false_finding(dynamo, tmp_path):
    class Module(torch.nn.Module):
        def forward(self, x):
            return (
                *x.split(4, 1),
                *x.split([3, 7], 1),
                *x.chunk(2, 1),
                *x.chunk(4, 1),
                *x.split(3, 1),
            )

    torch.onnx.export(
        Module().eval(), (torch.ones(2, 10),), path := tmp_path / "model.onnx", dynamo=dynamo
    )
    assert "onnx Split" in cli("list", path, cwd=tmp_path).stdout
    assert check_json(path, cwd=tmp_path) == []


@pytest.mark.parametrize(
    "data", [b"", b"not a model", model_of(10, 4, "graph").SerializeToString()[:40]]
)
def test_a_corrupt_model_is_an_error(data, tmp_path):
    (tmp_path / "model.onnx").write_bytes(data)
    (finding,) = check_json("model.onnx", cwd=tmp_path)
    assert finding["code"] == "SPL001"
    assert "not a valid ONNX model" in finding["message"]


HEAD = '<ir_version: {}, opset_import: ["": 18, "local": 1]>\n'
LOCAL = '<domain: "local", opset_import: ["": 18, "local": 1]>'
LAST = f"{LOCAL} Last (x) => (d) {{ a, b, c, d = Split<num_outputs=4>(x) }}"
OUTER = f"{LOCAL} Outer (x) => (y) {{ twice = Concat<axis=0>(x, x)\n y = local.Last(twice) }}"
BOTH = "g (float[10] x) => (float[A] y, float[B] z) { y = local.Last(x)\n z = local.Outer(x) }"
STALE = """g (float[N] x) => (float[M] c) <float[7] same> {
    same = Identity(x)
    a, b, c = Split<num_outputs=3>(same)
}"""


@pytest.mark.parametrize(
    ("version", "text", "is_fixed"),
    [
        (9, f"{BOTH} {LAST} {OUTER}", False),
        (9, f"{BOTH} {OUTER} {LAST}", False),
        (9, STALE, False),
        (3, "g (float[10] x) => (float[1] d) { a, b, c, d = Split<num_outputs=4>(x) }", True),
    ],
)
def test_a_fix_leaves_a_model_valid_and_alike(version, text, is_fixed, tmp_path):
    onnx.save(onnx.parser.parse_model(HEAD.format(version) + text), path := tmp_path / "m.onnx")
    before = sizes_from(path, 10)
    cli("check", "--fix", path, cwd=tmp_path)
    onnx.checker.check_model(path, full_check=True)
    assert sizes_from(path, 10) == before
    assert (b"num_outputs" not in path.read_bytes()) == is_fixed


@pytest.mark.parametrize(
    ("length", "piece", "node", "is_frozen"),
    [
        ("batch", "3", "Split<axis=0>(y, lengths)", True),
        ("batch", "3", "Split<axis=0, num_outputs=2>(y)", True),
        ("batch", "half", "Split<axis=0, num_outputs=2>(y)", False),
        ("batch", "batch", "Split<axis=1>(y, lengths)", False),
        ("6", "3", "Split<axis=0>(y, lengths)", False),
    ],
)
def test_a_split_that_is_frozen_on_a_dynamic_axis(length, piece, node, is_frozen, tmp_path):
    text = f"""<ir_version: 9, opset_import: ["": 18]>
    g (float[{length}, 6] x) => (float[{piece}, ?] a, float[{piece}, ?] b)
    <int64[2] lengths = {{3, 3}}> {{ y = Relu(x) a, b = {node} }}"""
    onnx.save(onnx.parser.parse_model(text), tmp_path / "m.onnx")
    assert len(check_json("--select", "SPL236", "m.onnx", cwd=tmp_path)) == is_frozen
