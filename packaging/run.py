"""Sets up whatever is missing, and runs `gmtracker` with the arguments given."""

import os
import subprocess
import sys

from environment import PYTHON, prepare

if __name__ == "__main__":
    prepare()
    command = [str(PYTHON), "-P", "-m", "gmtracker", *sys.argv[1:]]
    if os.name == "nt":  # there, exec returns to the shell at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
