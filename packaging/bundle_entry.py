"""Where the stand-alone bundle's programs start."""

import sys

from gmtracker.windowed import main

if __name__ == "__main__":
    sys.exit(main())
