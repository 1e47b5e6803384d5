"""The environment in which each Python process records."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator

from split_lint.finding import UsageError
from split_lint.record.arguments import Target
from split_lint.record.hooks import VARIABLE
from split_lint.semantics.catalog import FUNCTIONS

DEFAULT_FILE = ".split_lint_record.jsonl"
# A baseline has a line break after its brace.
_START = b'{"version"'
_ARRAY_CLASSES = {
    "torch": ("torch", "Tensor"),
    "paddle": ("paddle", "Tensor"),
    "mlx": ("mlx.core", "array"),
}
_UNSTACKERS = (
    ("numpy", "numpy", "", "unstack"),
    ("torch", "torch", "", "unbind"),
    ("torch", "torch", "Tensor", "unbind"),
    ("tensorflow", "tensorflow", "", "unstack"),
    ("jax", "jax.numpy", "", "unstack"),
    ("keras", "keras.ops", "", "unstack"),
    ("mlx", "mlx.core", "", "unstack"),
    *(
        ("paddle", "paddle", owner, name)
        for owner in ("", "Tensor")
        for name in ("unbind", "unstack")
    ),
)


def open_record(path: str) -> int:
    """Make the record ready to be added to, and give its size."""
    try:
        with open(path, "ab+") as file:
            file.seek(0)
            if not _START.startswith(file.read(len(_START))):
                raise UsageError(f"{path} is not a split-lint record, so it is not overwritten")
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            # A kill may have cut the last line short.
            file.write(b"" if file.read(1) in (b"", b"\n") else b"\n")
            return file.seek(0, os.SEEK_END)
    except OSError as error:
        raise UsageError(f"cannot write the record {path}: {error.strerror}") from None


def variables(path: str, root: str, copies: list[str], **more: object) -> dict[str, str]:
    """What to add to the environment."""
    plan = {"path": os.path.realpath(path), "root": os.path.realpath(root), "copies": copies}
    startup = os.path.join(os.path.dirname(__file__), "startup")
    return {
        VARIABLE: json.dumps({**plan, "targets": list(targets()), **more}),
        "PYTHONPATH": os.pathsep.join(filter(None, [startup, os.environ.get("PYTHONPATH")])),
    }


def unstacking_targets() -> Iterator[Target]:
    """These cut an axis too, and `diagnose` watches them."""
    for library, module, owner, name in _UNSTACKERS:
        yield Target(
            library, module, owner, name, ["input", "value", "x"], [], ["axis", "dim"], None
        )


def targets() -> Iterator[Target]:
    for row in FUNCTIONS:
        places = [_ARRAY_CLASSES[row.library]] if row.is_method else [(m, "") for m in row.modules]
        keywords = row.array_keywords, row.argument_keywords, row.axis_keywords
        for module, owner in places:
            # An operator of `torch.ops` is an object that its compilers take apart.
            if module != "torch.ops.aten":
                yield Target(row.library, module, owner, row.name, *keywords, row.fixed_axis)
