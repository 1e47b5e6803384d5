"""`diagnose` on each real library, compiled where it has a switch, and on the manual's port."""

import json
import shutil

import pytest
from libraries import CONVERTERS, IMPORTS

from support import BIN, ROOT, cli, replay, write

OLD = "import numpy as np\ndef model(x):\n    a, b = np.split(x, 2, 1)\n    return a * a + b\n"
# A decorator, and a call that takes interleaved pieces where the original takes halves.
PORTS = {
    "torch": ("@torch.compile", "x.reshape(3, 4, 2).unbind(2)"),
    "tensorflow": ("@tf.function", "tf.unstack(tf.reshape(x, [3, 4, 2]), axis=2)"),
    "jax": ("@jax.jit", "jnp.unstack(x.reshape(3, 4, 2), axis=2)"),
    "keras": ("", "ops.unstack(ops.reshape(x, [3, 4, 2]), axis=2)"),
    "mlx": ("@mx.compile", "[p[..., 0] for p in mx.split(x.reshape(3, 4, 2), 2, 2)]"),
    "paddle": ("@paddle.jit.to_static", "paddle.unbind(x.reshape([3, 4, 2]), 2)"),
}


def diagnose(folder, library, decorator, call):
    body = f"    a, b = {call}\n    return a * a + b\n"
    new = f"{IMPORTS[library]}\n{decorator}\ndef model(x):\n{body}"
    parity = (
        f"{IMPORTS[library]}\nimport numpy as np, old, new\n"
        "x = np.random.default_rng(0).normal(size=(3, 8)).astype('float32')\n"
        f"got = new.model({CONVERTERS[library]}(x))\n"
        "assert np.allclose(old.model(x), np.array(got), atol=1e-5)"
    )
    write(folder, {"old.py": OLD, "new.py": new, "parity.py": parity})
    test = ["--", BIN / "python", "parity.py"]
    done = cli("diagnose", "--output-format", "json", "old.py", "new.py", *test, cwd=folder)
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize("library", PORTS)
def test_a_wrong_cut_is_found_and_cured(tmp_path, library):
    (item,), _ = diagnose(tmp_path, library, *PORTS[library])
    assert item["verdict"] == "culprit" and item["filename"].endswith("new.py")
    assert "they are blocks; the test passes with" in item["message"]


def test_a_call_that_cannot_be_read_is_named(tmp_path):
    items, said = diagnose(tmp_path, "jax", "@jax.vmap", "jnp.split(x, 2)[::-1]")
    assert items == [] and "new.py:5:12: its values could not be read" in said


@pytest.mark.parametrize("page", ["README.md", "docs/porting.md"])
def test_the_manuals_port(tmp_path, page):
    folder = shutil.copytree(ROOT / "examples" / "port", tmp_path / "port")
    replay(page, folder, only="diagnose")
    port = folder / "new" / "model.py"
    port.write_text(port.read_text().replace("up, gate =", "gate, up ="))
    assert (
        cli("diagnose", "old", "new", "--", BIN / "python", "parity.py", cwd=folder).returncode == 0
    )
