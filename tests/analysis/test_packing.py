"""The packing of an axis says where each item went. NumPy, on arrays of labels, is the judge."""

import itertools
import math
import random

import einops
import numpy as np
import pytest

from split_lint.analysis.operations.layouts import Layout
from support import calls, codes, value_of

# Every factor has a prime length of its own, so its length tells which one it is.
SHAPE, COPIES = (2, 3, 5), (7, 11)


def some_step(chance, rank, copies):
    axis, order = chance.randrange(rank), chance.sample(range(rank), rank)
    names = "abcdefg"[:rank]
    shuffled = [names[i] for i in order]
    sizes = [f"x.shape[{i}]" for i in range(rank)]
    steps = [f"np.transpose(x, {order})", "np.abs(x + 0)", f"np.expand_dims(x, {axis})"]
    if axis + 1 < rank:
        for merged in ("-1", f"{sizes[axis + 1]} * {sizes[axis]}"):
            steps.append(f"x.reshape({', '.join([*sizes[:axis], merged, *sizes[axis + 2 :]])})")
        grouped = f"({' '.join(shuffled[:2])}) {' '.join(shuffled[2:])}"
        steps.append(f"einops.rearrange(x, '{' '.join(names)} -> {grouped}')")
    if copies:
        times = tuple(copies[0] if i == axis else 1 for i in range(rank))
        pair = chance.choice([f"(n {names[0]})", f"({names[0]} n)"])
        steps += [
            f"np.tile(x, {times})",
            f"np.repeat(x, {copies[0]}, axis={axis})",
            f"np.concatenate([x] * {copies[0]}, axis={axis})",
            f"np.stack([x] * {copies[0]}, axis={axis})",
            f"einops.repeat(x, '{' '.join(names)} -> {pair} {' '.join(names[1:])}', n={copies[0]})",
        ]
    return chance.choice(steps)


def claims(seed):
    """Each packing that the evaluator claims, with the labels along that axis."""
    chance, copies = random.Random(seed), list(COPIES)
    x, lines = np.arange(math.prod(SHAPE)).reshape(SHAPE), [f"x = np.zeros({SHAPE})"]
    for _ in range(4):
        step, size = some_step(chance, x.ndim, copies), x.size
        x = eval(step, {"np": np, "einops": einops, "x": x})
        lines.append(f"x = {step}")
        copies = copies[x.size != size :]
    trail = Layout.of(value_of("\n".join([*lines, "x"]))).trail
    for axis, packing in trail.axes.items():
        if all(factor.length.value for factor in packing):
            yield lines, packing, np.moveaxis(x, axis, 0).reshape(x.shape[axis], -1)[:, 0]


def test_factors_are_in_numpys_order():
    strides = {2: 15, 3: 5, 5: 1}
    checked = 0
    for lines, packing, labels in itertools.chain(*map(claims, range(200))):
        steps = [
            0 if factor.is_copies else strides.get(factor.length.value, 0) for factor in packing
        ]
        places = itertools.product(*(range(factor.length.value) for factor in packing))
        assert [np.dot(place, steps) for place in places] == list(labels), lines
        checked += len(packing) > 1
    assert checked > 100


@pytest.mark.parametrize(
    "joined",
    [
        "np.concatenate([a, b])",
        "np.tile(np.concatenate([a, b]), (3, 1))",
        "np.repeat(np.concatenate([a, b]), 3, axis=0)",
        "np.stack([a, b], axis=0).reshape(-1, 5)",
        "np.stack([a, b], axis=1).reshape(-1, 5)",
        "einops.rearrange([a, b], 'p n c -> (n p) c')",
        "np.concatenate([a.T, b.T], axis=1).T",
    ],
)
def test_halves_are_reported_where_numpy_mixes_the_parts(joined):
    source = f"a, b = np.zeros((3, 5)), np.ones((3, 5))\nhalves = np.split({joined}, 2)\n"
    exec(source, names := {"np": np, "einops": einops})
    source = f"import einops\nimport numpy as np\n{source}"
    assert any(factor.parts for factor in calls(source)[0].packing)
    assert ("SPL226" in codes(source)) == bool(names["halves"][0].any())
