"""Keras picks its backend on import, so each of the others needs a process of its own."""

from pathlib import Path

import pytest

from support import ROOT, program

HERE = Path(__file__).parent


@pytest.mark.parametrize("backend", ["numpy", "jax", "tensorflow"])
def test_api_and_fixes_on_backend(backend):
    files = [HERE / "test_api_pieces.py", HERE / "test_safe_fixes.py"]
    done = program("pytest", "-q", "-k", "keras", *files, cwd=ROOT, env={"KERAS_BACKEND": backend})
    assert done.returncode == 0, done.stdout[-3000:]
