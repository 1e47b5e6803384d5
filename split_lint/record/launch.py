"""The environment in which each Python process records."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator

from split_lint.finding import UsageError
from split_lint.record.hooks import VARIABLE
from split_lint.record.recorder import Target
from split_lint.semantics.catalog import FUNCTIONS

DEFAULT_FILE = ".split_lint_record.jsonl"
_ARRAY_CLASSES = {
    "torch": ("torch", "Tensor"),
    "paddle": ("paddle", "Tensor"),
    "mlx": ("mlx.core", "array"),
}


def prepare(path: str, root: str, append: bool) -> dict[str, str]:
    """Start the record, and give the variables to set."""
    try:
        with open(path, "ab+") as file:
            file.seek(0)
            if (start := file.read(64)) and not start.startswith(b'{"version"'):
                raise UsageError(f"{path} is not a split-lint record, so it is not overwritten")
            if not append:
                file.truncate(0)
    except OSError as error:
        raise UsageError(f"cannot write the record {path}: {error.strerror}") from None
    startup = os.path.join(os.path.dirname(__file__), "startup")
    return {
        VARIABLE: json.dumps([os.path.realpath(path), os.path.realpath(root), list(_targets())]),
        "PYTHONPATH": os.pathsep.join(filter(None, [startup, os.environ.get("PYTHONPATH")])),
    }


def _targets() -> Iterator[Target]:
    for row in FUNCTIONS:
        places = [_ARRAY_CLASSES[row.library]] if row.is_method else [(m, "") for m in row.modules]
        keywords = map(list, (row.array_keywords, row.argument_keywords, row.axis_keywords))
        array, argument, axis = keywords
        for module, owner in places:
            # An operator of `torch.ops` is an object that its compilers take apart.
            if row.library != "api" and module != "torch.ops.aten":
                yield Target(
                    row.library, module, owner, row.name, array, argument, axis, row.fixed_axis
                )
