"""Each row of the shape tables, with generated arguments, beside the real libraries."""

import itertools
import random
import re
import warnings

import pytest
from hypothesis import settings
from libraries import IMPORTS, converter, np, run

from split_lint.analysis.domain.values import Array, Int, Items
from split_lint.analysis.operations.array_operations import OPERATIONS
from split_lint.analysis.operations.constructors import CONSTRUCTOR_NAMES
from support import calls

MODULES = {
    "numpy": ["np", "np.linalg", "np.random"],
    "torch": ["torch", "torch.nn.functional", "torch.linalg"],
    "tensorflow": ["tf", "tf.math", "tf.nn", "tf.linalg", "tf.random"],
    "jax": ["jnp", "jax.nn"],
    "keras": ["ops"],
    "mlx": ["mx", "mx.random"],
    "paddle": ["paddle", "paddle.nn.functional"],
}
SHAPES = {"x": (2, 3), "y": (3, 2), "z": (2, 1, 3), "v": (3,)}
FIRST = ["x", "z", "v", "[x, x]", "[v, v]", "(2, 3)", "3", "[[1., 2.]]"]
LATER = ["0", "1", "-1", "2", "3", "None", "True", "(1, 0)", "[3, 2]", "(2, 2, 3)", "x", "y", "v"]
KEYWORDS = [
    *(f"{name}={value}" for name in ("axis", "dim") for value in ("0", "-1", "(0, 1)", "None")),
    *("keepdims=True", "keepdim=True", "ndmin=3", "shape=(6,)", "size=(6,)", "order='F'"),
    *("transpose_b=True", "return_counts=True", "as_tuple=True", "retstep=True", "num=4"),
    *("minlength=9", "prepend=v", "include_initial=True", "batch_shape=[2]", "dtype=None"),
]


# Wrong arguments on which the library kills the process.
ABORTS = {"mlx": r".\.reshape\(\)", "paddle": r"[\w.]+\.sum\(.*,"}


def argument_lists(chooser, firsts, count):
    tails = [[], *([one] for one in LATER + KEYWORDS)]
    pairs = [list(pair) for pair in itertools.product(LATER, LATER + KEYWORDS)]
    lists = [[*first, *tail] for first in firsts for tail in tails]
    lists = [[*first] for first in firsts] + chooser.sample(lists, min(count, len(lists)))
    return lists + [[*chooser.choice(firsts), *tail] for tail in chooser.sample(pairs, count // 2)]


def working_calls(library, names):
    chooser, count = random.Random(0), min(settings().max_examples // 5, 400)
    for name in sorted({*OPERATIONS, *CONSTRUCTOR_NAMES}):
        owners = [(module, [[first] for first in FIRST]) for module in MODULES[library]]
        for owner, firsts in (*owners, *((array, [[]]) for array in ("x", "z"))):
            # These change their receiver, or build something that is not an array.
            if name.endswith("_") or name in ("Input", "TensorSpec", "sort", "fill"):
                continue
            if hasattr(eval(owner, names), name):
                for arguments in argument_lists(chooser, firsts, count):
                    call = f"{owner}.{name}({', '.join(arguments)})"
                    if re.match(ABORTS.get(library, "$"), call):
                        continue
                    try:
                        yield call, eval(call, names)
                    except Exception:
                        continue


def contradicts(claim, real):
    if isinstance(claim, Int):
        return claim.expr.value is not None and claim.expr.value != real
    if isinstance(claim, Items):
        return claim.size.value is not None and claim.size.value != len(real)
    if not isinstance(claim, Array) or (claim.shape.rank is None and not claim.shape.dims):
        return False
    if not hasattr(real, "shape") or claim.shape.rank not in (None, len(real.shape)):
        return True
    pairs = itertools.zip_longest(claim.shape.dims[::-1], list(real.shape)[::-1])
    return any(dim is not None and dim.value not in (None, size) for dim, size in pairs)


@pytest.mark.parametrize("library", MODULES)
def test_no_row_claims_a_wrong_shape(library):
    names = run(IMPORTS[library])
    names |= {n: converter(library)(np.ones(shape, "float32")) for n, shape in SHAPES.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = dict(working_calls(library, names))
    lines = [f"{n} = {MODULES[library][0]}.ones({shape})" for n, shape in SHAPES.items()]
    lines += [f"np.split({call}, 1)" for call in cases]
    found = calls("\n".join(["import numpy as np", IMPORTS[library], *lines]))
    claims = [call.array_value for call in found]
    assert sum(isinstance(claim, Array) and claim.shape.rank is not None for claim in claims) > 100
    pairs = zip(cases.items(), claims, strict=True)
    assert [call for (call, real), claim in pairs if contradicts(claim, real)] == []
