"""Where the stand-alone bundle starts."""

import multiprocessing
import sys

from gmtracker.cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # a forecast's workers are this same program, started again
    sys.exit(main())
