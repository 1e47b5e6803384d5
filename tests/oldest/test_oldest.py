"""The API on the oldest supported version of each library. `make test-oldest` runs these."""

import itertools
import json
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from split_lint import api
from support import ROOT, codes

# For each library: what to install, its import, and the function that makes an array.
OLDEST = {
    "numpy": ("numpy==1.19.3", "", "np.asarray"),
    "torch": ("torch==1.8.0 numpy==1.19.3", "import torch", "torch.tensor"),
    "tensorflow": ("tensorflow-cpu==2.5.0", "import tensorflow as tf", "tf.constant"),
    "jax": (
        "jax==0.4.13 jaxlib==0.4.13 numpy<2 scipy<1.13",
        "import jax.numpy as jnp",
        "jnp.array",
    ),
    "keras": ("keras==3.0.0 tensorflow-cpu==2.16.1", "from keras import ops", "ops.array"),
    "mlx": ("mlx[cpu]==0.26.5 numpy", "import mlx.core as mx", "mx.array"),
    "paddle": ("paddlepaddle==2.6.2 numpy<2", "import paddle", "paddle.to_tensor"),
}
POLICIES = ("error", "spread", "allow_fewer", "allow_empty")
CALLS = [
    *(f"split_by_count(x, {n}, uneven='{u}'" for n in (1, 2, 4, 5) for u in POLICIES),
    *(f"split_by_size(x, {n}" for n in (-1, 1, 4, 9, "np.int64(2)")),
    *(f"split_by_lengths(x, {n}" for n in ([2, 4], [2, -1], [1, 1], "np.array([1, 5])")),
    *(f"split_at(x, {n}" for n in ([], [2], [0, 6], [-1], [4, 2], [2, 20], "np.array([1, 5])")),
]


@cache
def python_for(library):
    folder = ROOT / ".venv-oldest" / library
    subprocess.run([os.environ.get("OLDEST_PYTHON", "python3.9"), "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-q", *OLDEST[library][0].split()], check=True)
    return folder / "bin/python"


def setup_for(library):
    _, imports, convert = OLDEST[library]
    grid = "np.arange(36, dtype='int32').reshape(6, 6)"
    return f"import numpy as np\n{imports}\nx = {convert}({grid})\n"


def outcomes(library, calls):
    request = {"api": api.__file__, "setup": setup_for(library), "calls": calls}
    line = [python_for(library), Path(__file__).with_name("worker.py")]
    environment = os.environ | {"KERAS_BACKEND": "tensorflow"}
    done = subprocess.run(
        line, input=json.dumps(request), capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize("library", OLDEST)
def test_the_api_gives_todays_pieces(library):
    calls = [f"{call}, axis={axis}" for call, axis in itertools.product(CALLS, (0, -1))]
    names = vars(api) | {"np": np, "x": np.arange(36).reshape(6, 6)}

    def today(call):
        try:
            return [piece.tolist() for piece in eval(f"{call})", names)]
        except ValueError:
            return "ValueError"

    end = ", xp=ops)" if library == "keras" else ")"
    old = outcomes(library, [call + end for call in calls])
    assert [(call, got) for call, got in zip(calls, old, strict=True) if got != today(call)] == []


@pytest.mark.parametrize(
    ("library", "call"),
    [
        ("jax", "x.split(2)"),
        ("jax", "jnp.split(x, [2.0, 4.0])"),
        ("jax", "jnp.array_split(x, [2.0, 4.0])"),
        ("keras", "ops.split(x, iter([2, 4]))"),
        ("mlx", "mx.split(x, n)"),
        ("paddle", "paddle.chunk(x, [2, 4])"),
        ("paddle", "x.chunk([2, 4])"),
    ],
)
def test_what_an_old_version_accepts_is_no_error(library, call):
    (pieces,) = outcomes(library, [call.replace(" n)", " '2')")])
    assert isinstance(pieces, list)
    assert codes(f"{setup_for(library)}n = '2'\n{call}") == ["SPL221"]
