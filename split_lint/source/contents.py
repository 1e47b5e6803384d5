"""Telling whether a file has changed, by its content. A time and a size can stay the same."""

import os
import zlib

_digests: dict[str, str] = {}


def read(file: str) -> bytes:
    """Empty where there is no such file."""
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read()
    except (OSError, ValueError):
        return b""


def text(file: str) -> str:
    return read(file).decode("utf-8-sig", "replace")


def digest_of(data: bytes) -> str:
    return f"{zlib.crc32(data)} {len(data)}"


def present_digest(file: str) -> str:
    """Empty where there is no such file."""
    return digest_of(read(file)) if os.path.isfile(file) else ""


def digest(file: str) -> str:
    """As the file was when this run first saw it."""
    if file not in _digests:
        _digests[file] = present_digest(file)
    return _digests[file]


def remember(file: str, data: bytes) -> None:
    """Spares `digest` a second reading."""
    _digests[file] = digest_of(data)
