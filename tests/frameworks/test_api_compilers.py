"""The API works wherever the native call did."""

import importlib

import jax
import numpy as np
import pytest
import tensorflow as tf
import torch
from libraries import plain

from split_lint.api import split_at, split_by_count, split_by_lengths, split_by_size
from split_lint.vendoring.copies import api_source
from support import ROOT, program


def every_call(x):
    a, b = split_by_count(x, 2, axis=1)
    c, d, e, _ = split_by_count(x, 4, axis=-1, uneven="spread")
    f, g, h = split_by_count(x, 4, axis=1, uneven="allow_fewer")
    i, _, _, j = split_by_count(x, 4, axis=1, uneven="allow_empty")
    k, m = split_by_size(x, 4, axis=1)
    n, o = split_by_lengths(x, [1, -1], axis=1)
    p, q = split_by_lengths(x, (x.shape[1] - 2, 2), axis=1)
    r, s = split_at(x, [-2], axis=1)
    t, u = split_by_size(x, x.shape[1] // 2, axis=1)
    v, w = split_at(x, [x.shape[1] - 1], axis=1)
    y, z = split_by_count(x, x.shape[1] // 3, axis=1, uneven="allow_fewer")
    return t, u, v, w, y, z, a, b, c, d, e, f, g, h, i, j, k, m, n, o, p, q, r, s


class Module(torch.nn.Module):
    def forward(self, x):
        return every_call(x)


DATA = np.arange(12, dtype=np.float32).reshape(2, 6)
EXPECTED = plain(every_call(DATA))
TORCH_COMPILERS = {
    "script": lambda x: torch.jit.script(Module()),
    "trace": lambda x: torch.jit.trace(Module(), x),
    "compile": lambda x: torch.compile(Module(), fullgraph=True, backend="aot_eager"),
    "compile-dynamic": lambda x: torch.compile(
        Module(), fullgraph=True, backend="eager", dynamic=True
    ),
    "fx": lambda x: torch.fx.symbolic_trace(Module()),
    "export": lambda x: torch.export.export(Module(), (x,)).module(),
    "export-strict": lambda x: torch.export.export(Module(), (x,), strict=True).module(),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("compiler", TORCH_COMPILERS)
@pytest.mark.parametrize("only", [None, ["torch"]], ids=["whole", "torch only"])
def test_torch_compilers(compiler, only, tmp_path, monkeypatch):
    module = tmp_path.name.replace("-", "_")
    (tmp_path / f"{module}.py").write_text(api_source(only))
    monkeypatch.syspath_prepend(tmp_path)
    copy = importlib.import_module(module)
    for name in copy.__all__:
        monkeypatch.setitem(globals(), name, getattr(copy, name))
    # TorchScript keeps what it has compiled by function and by class.
    torch.jit._state._jit_caching_layer.clear()
    torch.jit._recursive.concrete_type_store.type_store.clear()
    torch.compiler.reset()
    x = torch.tensor(DATA)
    assert plain(TORCH_COMPILERS[compiler](x)(x)) == EXPECTED


def test_data_dependent_lengths_compile_and_export():
    class Regroup(torch.nn.Module):
        def forward(self, x, counts):
            return split_by_lengths(x, counts.tolist(), axis=1)

    inputs = torch.tensor(DATA), torch.tensor([2, 4])
    for strict in (False, True):
        exported = torch.export.export(Regroup(), inputs, strict=strict).module()
        assert [piece.shape[1] for piece in exported(inputs[0], torch.tensor([5, 1]))] == [5, 1]


def test_autograd_nodes_and_exported_graphs_are_the_native_ones():
    x = torch.tensor(DATA, requires_grad=True)
    pairs = [
        (lambda t: split_by_count(t, 4, axis=1, uneven="allow_fewer"), lambda t: t.chunk(4, 1)),
        (lambda t: split_by_count(t, 4, axis=1, uneven="spread"), lambda t: t.tensor_split(4, 1)),
        (lambda t: split_by_size(t, 4, axis=1), lambda t: t.split(4, 1)),
        (lambda t: split_by_lengths(t, torch.Size([2, 4]), axis=1), lambda t: t.split([2, 4], 1)),
        (lambda t: split_at(t, [2], axis=1), lambda t: t.tensor_split([2], 1)),
    ]
    for ours, native in pairs:
        assert type(ours(x)[0].grad_fn) is type(native(x)[0].grad_fn)
        assert ours(x)[0].data_ptr() == x.data_ptr()
        modules = [
            type("Cut", (torch.nn.Module,), {"forward": lambda _, t, f=f: f(t)})()
            for f in (ours, native)
        ]
        ours_ops, native_ops = (
            [n.target for n in torch.export.export(m, (x,)).graph.nodes] for m in modules
        )
        assert ours_ops == native_ops


def test_torch_function_objects():
    class Wrapper:
        def __init__(self, tensor):
            self.tensor, self.shape = tensor, tensor.shape

        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            return tuple(map(cls, function(args[0].tensor, *args[1:], **(kwargs or {}))))

    assert plain(piece.tensor for piece in every_call(Wrapper(torch.tensor(DATA)))) == EXPECTED


def test_jax_jit_and_grad():
    assert plain(jax.jit(every_call)(DATA)) == EXPECTED
    assert jax.grad(lambda x: split_by_size(x, 4, axis=1)[1].sum())(DATA)[0].tolist() == [
        0,
        0,
        0,
        0,
        1,
        1,
    ]


def test_tf_function_with_an_unknown_batch():
    assert (
        plain(tf.function(every_call, input_signature=[tf.TensorSpec([None, 6])])(DATA)) == EXPECTED
    )


@pytest.mark.parametrize("shape", [[None, None], None])
def test_tf_function_with_an_unknown_axis(shape):
    def cuts(x):
        return [
            *split_by_count(x, 2, axis=1),
            *split_by_count(x, 4, axis=1, uneven="spread"),
            *split_by_count(x, 4, axis=-1, uneven="allow_empty"),
            *split_by_lengths(x, [1, -1, 2], axis=1),
            *split_at(x, [4, -4, 9], axis=-1),
        ]

    signature = [tf.TensorSpec(shape)]
    assert plain(tf.function(cuts, input_signature=signature)(DATA)) == plain(cuts(DATA))
    with pytest.raises(ValueError, match="length is unknown"):
        tf.function(lambda x: split_by_size(x, 2, axis=1), input_signature=signature)(DATA)


def test_xp_converts_the_input():
    assert all(tf.is_tensor(piece) for piece in split_by_count(DATA, 2, xp=tf))
    assert all(isinstance(piece, jax.Array) for piece in split_by_size(DATA, 1, xp=jax.numpy))
    assert all(
        isinstance(piece, torch.Tensor) for piece in split_at(torch.tensor(DATA), [1], xp=np)
    )


def test_a_tensor_in_gives_tensors_out_under_mypy(tmp_path):
    (tmp_path / "use.py").write_text(
        "import numpy as np\nimport torch\nfrom split_lint.api import split_at, split_by_size\n"
        "reveal_type(split_by_size(torch.ones(4), 2))\n"
        "reveal_type(split_at(np.zeros(4), [2]))\n"
        "torch.cat(split_by_size(torch.ones(4), 2))\n"
    )
    done = program(
        "mypy",
        "--strict",
        "--follow-imports=silent",
        "use.py",
        cwd=tmp_path,
        env={"MYPYPATH": str(ROOT)},
    )
    assert done.returncode == 0, done.stdout
    assert "tuple[torch._tensor.Tensor, ...]" in done.stdout
    assert "list[numpy.ndarray[" in done.stdout
