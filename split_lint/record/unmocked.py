"""Files, as they were before the program started. Its mocks must see nothing of the recorder."""

from __future__ import annotations

import importlib.util
import io
import json
import os
import types
from typing import Any

_FileIO, _open = io.FileIO, os.open
as_json = json.JSONEncoder().encode


def _private_paths() -> Any:
    """A second `os.path`, over a copy of `os`."""
    spec: Any = importlib.util.find_spec(os.path.__name__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    vars(module)["os"] = types.SimpleNamespace(**vars(os))
    return module


paths = _private_paths()


def read(path: str) -> bytes:
    with _FileIO(path) as file:
        return file.readall()


def append(path: str, text: str) -> None:
    """One `write` to a file that exists, so that processes can share it."""
    with _FileIO(path, "a", opener=lambda name, flags: _open(name, flags & ~os.O_CREAT)) as file:
        file.write(text.encode())
