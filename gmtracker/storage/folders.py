"""Where the app keeps what is its own."""

import os
import time
from pathlib import Path

from platformdirs import user_data_path

from gmtracker.core.model.encounter import new_id
from gmtracker.storage import files


def data_folder() -> Path:
    return Path(os.environ.get("GMTRACKER_DATA") or user_data_path("gmtracker", appauthor=False))


def set_aside(path: Path) -> Path:
    """Move a damaged file, with any database journal beside it, to where it does no harm. Returns its new path."""
    folder = data_folder() / "damaged"
    folder.mkdir(parents=True, exist_ok=True)
    prefix = f"{time.strftime('%Y-%m-%d')}-{new_id()}"
    for ending in ("", "-journal", "-wal", "-shm"):
        part = path.with_name(path.name + ending)
        if part.exists():
            files.swap(part, folder / f"{prefix}-{part.name}")
    return folder / f"{prefix}-{path.name}"
