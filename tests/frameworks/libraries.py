"""The real libraries. One that is missing fails the tests; none is skipped."""

import os

# torch is the Keras backend that refuses the most. test_keras_backends.py runs the other three.
os.environ.setdefault("KERAS_BACKEND", "torch")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

from functools import cache

import numpy as np

IMPORTS = {
    "numpy": "import numpy as np",
    "torch": "import torch",
    "tensorflow": "import tensorflow as tf",
    "jax": "import jax\nimport jax.numpy as jnp",
    "keras": "from keras import ops",
    "mlx": "import mlx.core as mx",
    "paddle": "import paddle",
}
CONVERTERS = {
    "numpy": "np.asarray",
    "torch": "torch.tensor",
    "tensorflow": "tf.constant",
    "jax": "jnp.asarray",
    "keras": "ops.convert_to_tensor",
    "mlx": "mx.array",
    "paddle": "paddle.to_tensor",
}
NAMES = list(IMPORTS)
# Each library's split calls, with the kinds of argument that they take and their axis keyword.
SPELLINGS = {
    "numpy": [("np.split(x, ", "int list", "axis"), ("np.array_split(x, ", "int list", "axis")],
    "torch": [
        ("torch.split(x, ", "int list", "dim"),
        ("x.split(", "int list", "dim"),
        ("torch.chunk(x, ", "int", "dim"),
        ("x.chunk(", "int", "dim"),
        ("torch.tensor_split(x, ", "int list", "dim"),
        ("x.tensor_split(", "int list", "dim"),
    ],
    "tensorflow": [
        ("tf.split(x, ", "int list", "axis"),
        ("tf.experimental.numpy.split(x, ", "int list", "axis"),
    ],
    "jax": [
        ("jnp.split(x, ", "int list", "axis"),
        ("jnp.array_split(x, ", "int list", "axis"),
        ("jax.lax.split(x, ", "list", "axis"),
    ],
    "keras": [("ops.split(x, ", "int list", "axis"), ("ops.array_split(x, ", "int", "axis")],
    "mlx": [("mx.split(x, ", "int list", "axis"), ("x.split(", "int list", "axis")],
    "paddle": [
        ("paddle.split(x, ", "int list", "axis"),
        ("x.split(", "int list", "axis"),
        ("paddle.chunk(x, ", "int", "axis"),
        ("paddle.tensor_split(x, ", "int list", "axis"),
        ("paddle.compat.split(x, ", "int list", "dim"),
    ],
}


def run(source):
    namespace = {}
    exec(compile(source, "<generated>", "exec"), namespace)
    return namespace


@cache
def converter(library):
    return eval(CONVERTERS[library], run(IMPORTS[library]))


def grid(length, axis):
    """A 2-d array of distinct values, with `length` along `axis`."""
    shape = (length, 2) if axis in (0, -2) else (2, length)
    return np.arange(2 * length, dtype=np.int32).reshape(shape)


def plain(pieces):
    return [(tuple(piece.shape), np.asarray(piece).ravel().tolist()) for piece in pieces]
