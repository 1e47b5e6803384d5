"""A copy of the API for some libraries gives the whole API's pieces."""

import runpy

import pytest
from libraries import NAMES, converter, grid, plain
from test_api_pieces import CASES, module_of

from split_lint.vendoring.copies import api_source
from support import ROOT, cli, program, write


def outcome(function, *arguments, **options):
    try:
        pieces = function(*arguments, **options)
    except ValueError:
        return None
    return type(pieces), plain(pieces), {type(piece) for piece in pieces}


@pytest.mark.parametrize("others", [[], ["cupy"]], ids=["alone", "with another"])
@pytest.mark.parametrize("library", NAMES)
def test_the_pieces_are_the_apis(library, others, tmp_path):
    (tmp_path / "copy.py").write_text(api_source([library, *others]))
    copy = runpy.run_path(str(tmp_path / "copy.py"))
    for length, axis in ((6, -1), (7, 0)):
        x = converter(library)(grid(length, axis))
        for function, options, _, amount in CASES:
            options = {"axis": axis, **options, **module_of(library)}
            ours = outcome(copy[function.__name__], x, amount, **options)
            assert ours == outcome(function, x, amount, **options), (function, amount, options)


@pytest.mark.parametrize("library", ["torch", "tensorflow"])
def test_one_library_is_short_formatted_and_typed(library, tmp_path):
    write(tmp_path, {"pyproject.toml": '[tool.ruff.lint]\nextend-select = ["ANN", "Q"]\n'})
    cli("vendor", "splits.py", "--only", library, cwd=tmp_path, with_ruff=True)
    assert len((tmp_path / "splits.py").read_text().splitlines()) <= 150
    mypy = ("mypy", "--strict", "--cache-dir", ROOT / ".mypy_cache", "splits.py")
    for command in (("ruff", "check"), ("ruff", "format", "--check"), mypy):
        done = program(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stdout


@pytest.mark.filterwarnings("ignore")
def test_a_torch_copy_serves_torchscript_and_no_other_library(tmp_path, monkeypatch):
    source = (
        "import numpy as np\nimport torch\n\n\n@torch.jit.script\ndef cut(x: torch.Tensor):\n"
        "    return x.chunk(3), x.split(3), x.split([3, 4]), x.tensor_split([2])\n\n\n"
        "RESULT = [*cut(torch.arange(7)), np.array_split(np.arange(7), 3)]\n"
    )
    write(tmp_path, {"pyproject.toml": "", "before.py": source, "after.py": source})
    for flags in (["--only", "torch"], []):
        cli("vendor", "torch_splits.py", *flags, cwd=tmp_path)
    assert "Fixed 4 calls" in cli("check", "--fix", "after.py", cwd=tmp_path).stdout
    monkeypatch.syspath_prepend(tmp_path)
    assert list(map(plain, __import__("after").RESULT)) == list(
        map(plain, __import__("before").RESULT)
    )
