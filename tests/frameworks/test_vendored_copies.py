"""A copy of the API for some libraries gives the whole API's pieces."""

import ast
import importlib
import sys

import pytest
import test_api_pieces as pieces
from libraries import NAMES, converter, grid, plain

from split_lint.vendoring.copies import api_source
from support import ROOT, cli, program, write


def imported_copy(library, folder, monkeypatch):
    (folder / f"only_{library}.py").write_text(api_source([library]))
    monkeypatch.syspath_prepend(folder)
    return importlib.import_module(f"only_{library}")


@pytest.mark.parametrize("library", NAMES)
def test_a_copy_passes_the_apis_own_tests(library, tmp_path, monkeypatch):
    copy = imported_copy(library, tmp_path, monkeypatch)
    for name in copy.__all__:
        monkeypatch.setattr(pieces, name, getattr(copy, name))
    cases = [(getattr(copy, function.__name__), *rest) for function, *rest in pieces.CASES]
    monkeypatch.setattr(pieces, "CASES", cases)
    for length, axis in ((0, 0), (6, -1), (7, 0)):
        pieces.test_pieces_match_the_model(library, length, axis)
    pieces.test_errors_name_the_cause(library)
    pieces.test_the_librarys_own_error_is_still_caught(library)
    pieces.test_arrays_and_numpy_ints_serve_as_arguments(library)


@pytest.mark.parametrize("library", NAMES)
def test_a_copy_is_the_apis_own_text_and_imports_no_library(library):
    def statements(source):
        return {ast.dump(node) for node in ast.parse(source).body}

    source = api_source([library])
    extra = statements(source) - statements(api_source(None))
    assert all("_LeftOut" in statement for statement in extra)
    imports = (node for node in ast.parse(source).body if isinstance(node, ast.Import))
    assert {node.names[0].name for node in imports} <= sys.stdlib_module_names


@pytest.mark.parametrize("library", ["torch", "mlx", "tensorflow"])
def test_a_copy_refuses_another_librarys_array(library, tmp_path, monkeypatch):
    copy = imported_copy("jax", tmp_path, monkeypatch)
    with pytest.raises(TypeError, match="--only all"):
        copy.split_by_size(converter(library)(grid(6, 0)), 2)


@pytest.mark.parametrize("library", ["torch", "tensorflow"])
def test_one_library_is_formatted_and_typed(library, tmp_path):
    write(tmp_path, {"pyproject.toml": '[tool.ruff.lint]\nextend-select = ["ANN", "Q"]\n'})
    cli("vendor", "splits.py", "--only", library, cwd=tmp_path, with_ruff=True)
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
