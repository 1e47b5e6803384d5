"""The API's source for some libraries. One library gets a short file of its own."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from importlib import resources

from split_lint.semantics.names import API_MARKER

# For `one_library.py`: the module, its converter, and its function for each meaning.
_NUMPY = {"error": "split", "spread": "array_split", "indices": "split"}
_ONE_LIBRARY = {
    "numpy": ("numpy", "asanyarray", _NUMPY),
    "cupy": ("cupy", "asarray", _NUMPY),
    "jax": ("jax.numpy", "asarray", _NUMPY),
    "keras": ("keras.ops", "convert_to_tensor", _NUMPY),
    "mlx": ("mlx.core", "array", {"error": "split", "indices": "split"}),
    "tensorflow": ("tensorflow", "convert_to_tensor", {"error": "split", "lengths": "split"}),
    "paddle": ("paddle", "to_tensor", {"error": "split", "lengths": "split"}),
}
# For `api.py`: the definitions that only one library needs.
_OWN_PARTS = {
    "torch": ("_Torch", "_scriptable", "_is_proxy"),
    "jax": ("_Jax",),
    "keras": ("_Keras",),
    "mlx": ("_Mlx",),
    "paddle": ("_Paddle", "_NotToStatic"),
    "tensorflow": ("_TensorFlow",),
}
LIBRARIES = sorted({*_ONE_LIBRARY, *_OWN_PARTS})


def api_source(libraries: Sequence[str] | None) -> str:
    """None stands for all of them."""
    if libraries is None:
        mark = f"{API_MARKER} Written by `split-lint vendor`; run that again to update it.\n"
        return mark + _text("split_lint", "api.py")
    mark = f"{API_MARKER}\n# Written by `split-lint vendor --only {','.join(libraries)}`.\n"
    if len(libraries) > 1:
        return mark + _without(_text("split_lint", "api.py"), _OWN_PARTS.keys() - {*libraries})
    if libraries[0] == "torch":
        return mark + _text(__package__, "torch_only.py")
    module, convert, native = _ONE_LIBRARY[libraries[0]]
    table = f"_MODULE, _CONVERT = {module!r}, {convert!r}\n_NATIVE = {native}\n".replace("'", '"')
    text = re.sub(r"_MODULE, _CONVERT = .*\n.*\n", table, _text(__package__, "one_library.py"))
    if libraries[0] == "paddle":
        api = _text("split_lint", "api.py")
        text += "\n\n" + api[api.index("class _NotToStatic") :]
    return mark + text


def _text(package: str, name: str) -> str:
    """A file, less its first line, which is the mark."""
    return resources.files(package).joinpath(name).read_text(encoding="utf-8").partition("\n")[2]


def _without(source: str, libraries: set[str]) -> str:
    names = {name for library in libraries for name in _OWN_PARTS[library]}
    lines = source.splitlines(keepends=True)
    for node in reversed(ast.parse(source).body):
        is_hook = isinstance(node, ast.For) and any(
            isinstance(part, ast.Name) and part.id in names for part in ast.walk(node)
        )
        if is_hook or getattr(node, "name", None) in names:
            del lines[node.lineno - 3 : node.end_lineno]
    text = "".join(lines)
    for name in names:
        text = re.sub(rf'    "\w+": {name},\n|_TORCH = {name}\(\)\n', "", text)
    return re.sub(r".*\n +return _TORCH\n", "", text) if "torch" in libraries else text
