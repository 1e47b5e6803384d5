"""Writing a file so that it is always whole, either old or new."""

import contextlib
import errno
import os
import stat
import tempfile


def write_atomically(path: str, data: bytes) -> None:
    """Replace or create a file, keeping its mode and owner, and following symlinks."""
    target = os.path.realpath(path)
    old = os.stat(target) if os.path.exists(target) else None
    # A rename would succeed on a read-only file, and so would anything that root does.
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only", path)
    folder, name = os.path.split(target)
    descriptor, scratch = tempfile.mkstemp(prefix=f".{name[:100]}.", suffix=".tmp", dir=folder)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
        if old and hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(scratch, old.st_uid, old.st_gid)
        os.chmod(scratch, stat.S_IMODE(old.st_mode) if old else 0o666 & ~_umask())
        os.replace(scratch, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(scratch)
        raise


def _umask() -> int:
    mask = os.umask(0)
    os.umask(mask)
    return mask
