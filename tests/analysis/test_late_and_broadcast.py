"""Correct programs whose lengths are not the ones that they seem to be."""

import pytest

from support import codes

HEAD = "import numpy as np, tensorflow as tf, mlx.core as mx, keras, pytest\n"


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n n = 4\n g = (np.split(np.ones(6), n) for _ in 'a')\n n -= 1\n return list(g)",
        "x = np.ones(7)\ng = zip(np.split(x, 2) for _ in 'a')\nx = np.ones(8)\nlist(g)",
        "s = [1]\ng = (tf.split(tf.ones(3), s) for _ in 'a')\ns.append(2)\nlist(g)",
        "tf.split(tf.random.normal([1], mean=tf.zeros(4)), 2)",
        "tf.split(tf.random.uniform([1], tf.zeros(4)), 2)",
        "def f(top):\n return tf.split(tf.random.uniform([1], maxval=top), 2)",
        "mx.split(mx.random.normal([1], loc=mx.zeros(4)), 2)",
        "keras.ops.split(keras.random.normal([1], stddev=keras.ops.ones(4)), 2)",
        "def f(x, n=0):\n return np.split(x, n)",
        "def f(x, n=-1):\n return np.array_split(x, n)",
    ],
)
def test_no_error_and_no_warning(source):
    assert [code for code in codes(HEAD + source) if code < "SPL3"] == []


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("n = 4\nlist(np.split(np.ones(6), n) for _ in 'a')\nn = 3", "SPL108"),
        ("g = (np.split(np.ones(7), 2) for _ in 'a')", "SPL220"),
        ("tf.split(tf.random.normal([3], mean=1.0), 2)", "SPL108"),
        ("def f(axis=0):\n return np.split(np.ones((3, 4)), 2, axis)", "SPL220"),
    ],
)
def test_their_look_alikes_are_still_found(source, code):
    assert codes(HEAD + source) == [code]
