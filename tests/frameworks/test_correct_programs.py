"""The programs that must get no error or warning do run, and give the same after a safe fix."""

import contextlib
import io
import runpy

import pytest
import torch

from support import FIXTURES, fixed


def output_of(path):
    torch.manual_seed(0)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(path), run_name="__main__")
    return output.getvalue()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("correct/*.py")), ids=lambda p: p.name)
def test_it_runs_and_survives_its_fixes(path, tmp_path):
    (tmp_path / "fixed.py").write_text(fixed(path.read_text()))
    assert output_of(tmp_path / "fixed.py") == output_of(path)
