"""Reading within the size limit, and writing so that a failure leaves the old file whole."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from gmtracker.core.bundled import bundled
from gmtracker.core.model.encounter import new_id
from gmtracker.core.model.limits import MAX_FILE_BYTES, Refused

TOO_BIG = f"past the limit of {MAX_FILE_BYTES // 1_000_000} MB"


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_bundled(path: Path) -> bool:
    return real(path).is_relative_to(real(bundled()))


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refused(f"it is {TOO_BIG}")
        if not path.is_file():  # a pipe or a device would never end
            raise Refused("it is not a file")
        return path.read_bytes()
    except OSError as error:
        raise Refused(cause(error)) from None


def write_file(path: Path, data: bytes) -> None:
    """Write beside the file and swap. A symbolic link is followed, and permissions are kept."""
    target = real(path)
    spare = target.with_name(f".gmtracker-{new_id()}.tmp")
    try:
        if is_bundled(target):
            raise Refused(f"{path.name} was not saved: that folder is part of the program. Choose another.")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refused(f"{path.name} was not saved: it is read-only, or not a file.")
        with spare.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, spare)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        spare.replace(target)
    except OSError as error:
        with suppress(OSError):
            spare.unlink()
        raise Refused(f"{path.name} was not saved: {cause(error)}.") from None
    with suppress(OSError):  # makes the swap survive a power cut, where the system can open a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
