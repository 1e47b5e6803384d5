"""`pytest --split-lint-record`. Without the flag it imports nothing more."""

from __future__ import annotations

import os
from typing import Any


def pytest_addoption(parser: Any) -> None:
    parser.getgroup("split-lint").addoption(
        "--split-lint-record",
        action="store_true",
        help="note the shapes that the tests split, in .split_lint_record.jsonl",
    )


def pytest_load_initial_conftests(early_config: Any) -> None:
    """This early, because a `conftest.py` may import a split function by name."""
    if not early_config.known_args_namespace.split_lint_record:
        return
    from split_lint.record import hooks, launch

    # A worker of pytest-xdist inherits the recording.
    if hooks.VARIABLE not in os.environ:
        root = str(early_config.rootpath)
        os.environ.update(launch.prepare(os.path.join(root, launch.DEFAULT_FILE), root, False))
    hooks.install()
