"""Telling cheaply whether a file has changed."""

import os
import stat


def stamp(file: str) -> str:
    """Empty where there is no such file."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns} {status.st_size}" if stat.S_ISREG(status.st_mode) else ""
