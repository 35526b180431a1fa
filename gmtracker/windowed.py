"""Starts a program that may have no console: `gmtracker-window`, and those of the stand-alone bundle."""

import multiprocessing
import os
import sys
from pathlib import Path

from gmtracker import cli


def main() -> int:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # as on Windows without a console, where writing to it would fail
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8", errors="replace"))  # noqa: SIM115
    multiprocessing.freeze_support()  # in a bundle, a forecast's workers are this same program, started again
    return cli.main()
