"""Recording on every real library, under their compilers, and what SPL225 makes of a run."""

import re

import pytest
from libraries import CONVERTERS, IMPORTS, SPELLINGS

from support import BIN, RECORD, check_json, clean, cli, program, record, record_lines, write


@pytest.mark.parametrize("library", SPELLINGS)
def test_every_spelling_is_recorded(tmp_path, library):
    texts = [
        f"{start}{3 if kind == 'int' else [2, 4]}, {axis}=1)"
        for start, kinds, axis in SPELLINGS[library]
        for kind in kinds.split()
    ]
    lines = [
        "import sys, numpy as np",
        IMPORTS[library],
        f"x = {CONVERTERS[library]}(np.ones((2, 6), 'float32'))",
        *(f"print([piece.shape[1] for piece in {text}])" for text in texts),
    ]
    write(tmp_path, {"main.py": "\n".join(lines)})
    done = record(tmp_path, "main.py")
    assert done.returncode == 0, done.stderr
    recorded = record_lines(tmp_path)
    assert [(r["text"], r["library"], r["shape"], r["axis"]) for r in recorded] == [
        (f": {text}", library, [2, 6], 1) for text in texts
    ]
    pieces = [[size for size, times in r["pieces"] for _ in range(times)] for r in recorded]
    assert list(map(str, pieces)) == done.stdout.splitlines()[-len(texts) :]


# Each prints what must not change, and names a call that must be in the record.
COMPILED = {
    "torch": """
        import copy, pickle, re, torch, torch.fx
        from torch import chunk
        class Gate(torch.nn.Module):
            def forward(self, x):
                a, b = x.chunk(2, dim=1)
                c, d = torch.split(a * b, [2, 2], dim=1)
                e, f = chunk(torch.chunk(c, 1)[0], 2, dim=1)
                return d.split(1, 1)[0] * e + torch.tensor_split(f, 1)[0]
        x = torch.arange(16.0).reshape(2, 8).requires_grad_()
        for make in (
            lambda m: m,
            torch.jit.script,
            lambda m: torch.jit.trace(m, x),
            torch.fx.symbolic_trace,
            lambda m: torch.compile(m, fullgraph=True, backend="aot_eager"),
            lambda m: torch.compile(m, fullgraph=True, dynamic=True, backend="eager"),
            lambda m: torch.export.export(m, (x,)).module(),
            lambda m: pickle.loads(pickle.dumps(torch.fx.symbolic_trace(m))),
        ):
            model = make(Gate())
            operations = re.findall(r"[\\w.]+\\(", getattr(model, "code", ""))
            print(y := model(x), torch.autograd.grad(y.sum(), x), operations)
        for function in (torch.split, torch.chunk, torch.Tensor.split, torch.Tensor.chunk):
            print(pickle.loads(pickle.dumps(copy.deepcopy(function)))(x, 2))
        class Mine(torch.Tensor):
            @classmethod
            def __torch_function__(cls, function, types, args=(), kwargs=None):
                if function in (torch.chunk, torch.Tensor.chunk):
                    return "mine"
                return super().__torch_function__(function, types, args, kwargs)
        print(torch.chunk(x.as_subclass(Mine), 2), x.as_subclass(Mine).chunk(2))
        print(torch.vmap(lambda row: row.chunk(2)[1])(x), x.to("meta").split(1))
        """,
    "torch, with modes and the API": """
        import torch
        from split_lint.api import split_by_count
        def gate(x):
            a, b = torch.Tensor.chunk(x, 2, 1)
            c, d = split_by_count(a * b, 2, axis=1)
            return torch.split(c, 1, 1)[0] * torch.chunk(d, 2, 1)[0].split(1, 1)[0]
        def scripted(x):
            return split_by_count(x, 2, axis=1)[1]
        x = torch.arange(16.0).reshape(2, 8)
        class Log(torch.overrides.TorchFunctionMode):
            def __torch_function__(self, function, types, args=(), kwargs=None):
                print(function.__name__)
                return function(*args, **(kwargs or {}))
        with Log():
            gate(x)
        print(torch.jit.script(scripted)(x), torch.fx.symbolic_trace(scripted)(x))
        print(torch.compile(gate, fullgraph=True, backend="eager")(x))
        torch.set_default_device("cpu")
        print(torch.compile(gate, fullgraph=True, backend="aot_eager")(x))
        """,
    "jax": """
        import jax, jax.numpy as jnp
        def gate(x):
            a, b = jnp.split(x, 2, axis=-1)
            return (a * jax.lax.split(b, (4, 0), 1)[0]).sum()
        x = jnp.arange(16.0).reshape(2, 8)
        print(jax.jit(gate)(x), jax.grad(gate)(x), jax.vmap(gate)(x[None]), jax.make_jaxpr(gate)(x))
        print(jax.jit(jnp.split, static_argnums=1)(x, 2))
        print(jax.jit(lambda x, at: jnp.array_split(x, 2)[0] + at)(x, 1))
        """,
    "tensorflow": """
        import tensorflow as tf
        from split_lint.api import split_by_count
        def gate(x):
            a, b = tf.split(split_by_count(x, 1, axis=1)[0], 2, axis=-1)
            return tf.split(a * b, tf.stack([1, tf.shape(a)[1] - 1]), axis=1)[1]
        x = tf.reshape(tf.range(16.0), (2, 8))
        print(gate(x))
        for options in ({"jit_compile": True}, {"input_signature": [tf.TensorSpec([None, 8])]}):
            function = tf.function(gate, **options)
            with tf.GradientTape() as tape:
                tape.watch(x)
                y = function(x)
            print(y, tape.gradient(y, x))
            print([op.type for op in function.get_concrete_function(x).graph.get_operations()])
        """,
    "numba": """
        import numba, numpy as np
        def first(x):
            return np.split(x, 2)[0] + np.array_split(x, 2)[1]
        print(numba.njit(first)(np.arange(4)), first(np.arange(4)))
        """,
    "paddle": """
        import paddle
        def gate(x):
            a, b = paddle.split(x, 2, axis=1)
            return a * b.chunk(1)[0]
        x = paddle.arange(16.0).reshape([2, 8])
        for full_graph in (True, False):
            print(paddle.jit.to_static(gate, full_graph=full_graph)(x).tolist(), gate(x).tolist())
        """,
    "mlx": """
        import mlx.core as mx
        def gate(x):
            a, b = mx.split(x, 2, axis=1)
            return (a * b.split(1)[0]).sum()
        x = mx.arange(16.0).reshape(2, 8)
        print(mx.grad(gate)(x), mx.vmap(gate)(x[None]), mx.compile(lambda x: mx.split(x, 2))(x))
        """,
}


@pytest.mark.parametrize("name", COMPILED)
def test_compilers_give_what_they_gave(tmp_path, name):
    write(tmp_path, {"main.py": COMPILED[name]})
    plain, recorded = program("python", "main.py", cwd=tmp_path), record(tmp_path, "main.py")
    assert (plain.returncode, recorded.returncode) == (0, 0), plain.stderr + recorded.stderr
    assert recorded.stdout == plain.stdout
    assert recorded.stderr.lower().count("warn") == plain.stderr.lower().count("warn")
    assert record_lines(tmp_path)
    assert check_json("--record", RECORD, "--select", "SPL1,SPL2", cwd=tmp_path) == []


def test_torchrun_and_loader_workers_share_a_record(tmp_path):
    source = """
        import os, torch
        def collate(rows):
            return torch.ones(10 * int(os.environ["RANK"]) + rows[0] + 1).chunk(1)
        list(torch.utils.data.DataLoader(range(2), num_workers=2, collate_fn=collate))
        """
    write(tmp_path, {"main.py": source})
    launch = [BIN / "torchrun", "--nproc-per-node", "2", "--master-addr", "127.0.0.1", "main.py"]
    done = cli("record", "--", *launch, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert sorted(line["shape"] for line in record_lines(tmp_path)) == [[1], [2], [11], [12]]


RUNS = """
    import json, numpy as np, torch
    def unseen(value):
        return json.loads(json.dumps(value))
    def rows(*shape):
        return torch.ones(unseen(shape))
    def attempt(function):
        try:
            function()
        except Exception:
            pass

    def fewer_chunks():
        for rank, share in enumerate(rows(20).chunk(unseen(8))):  # 7 pieces
            print(rank)
    def stacked():
        torch.stack(rows(7).split(unseen(3)))  # the last piece is shorter
    def folded():
        torch.cat(rows(1, 7).split(unseen(3), dim=1), dim=0)  # joined along axis 0
    def zipped():
        list(zip(range(3), rows(7).split(unseen(2))))  # `zip` drops
    def empty():
        return [part.mean() for part in rows(2).tensor_split(unseen(3))]  # a piece is empty
    def lengths_as_cuts():
        return np.split(rows(9).numpy(), unseen([2, 3, 4]))  # lengths
    def size_as_count():
        num_shards = unseen(4)
        return rows(2000).split(num_shards)  # meant as a count
    def raises():
        np.split(rows(7).numpy(), unseen(3))  # needs 3 equal pieces

    def batches():
        return [batch.sum() for batch in rows(1001).split(unseen(4))]
    def rejoined():
        return torch.cat([part * 2 for part in rows(7).split(unseen(3))])
    def spread():
        return [part.sum() for part in np.array_split(rows(7).numpy(), unseen(3))]
    def filtered():
        return [part for part in rows(2).tensor_split(unseen(3)) if len(part)]
    def empty_expert():
        return rows(5).split(unseen([2, 0, 3]))
    def in_step():
        return list(zip(rows(7).split(unseen(3)), rows(7).split(unseen(3))))
    def expected():
        try:
            np.split(rows(7).numpy(), unseen(3))
        except ValueError:
            pass

    for function in list(globals().values()):
        attempt(function)
    """


def test_what_a_run_shows_and_what_is_ordinary(tmp_path):
    write(tmp_path, {"main.py": RUNS})
    assert record(tmp_path, "main.py").returncode == 0
    found = check_json("--record", RECORD, "--select", "SPL1,SPL2", cwd=tmp_path)
    messages = {item["location"]["row"]: item["message"] for item in found}
    lines = enumerate(clean(RUNS).splitlines(), 1)
    expected = {row: match[1] for row, line in lines if (match := re.search("# (.*)", line))}
    assert messages.keys() == expected.keys()
    for row, words in expected.items():
        assert words in messages[row] and "recorded run" in messages[row]
    size_as_count, raised = (item["help"] for item in found[-2:])
    assert "500 pieces" in size_as_count and "`np.array_split` would give" in raised
    assert {item["severity"] for item in found} == {"warning"}
