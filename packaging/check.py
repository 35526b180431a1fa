"""Sets up whatever is missing, and runs the linters, the type checker and all tests. Arguments go to pytest."""

import os
import subprocess
import sys

from environment import PYTHON, ROOT, SCRIPTS, prepare

CHECKS = (
    [PYTHON, "-m", "ruff", "check", "."],
    [PYTHON, "-m", "ruff", "format", "--check", "."],
    [PYTHON, "-m", "mypy"],
    [SCRIPTS / "lint-imports"],
    [PYTHON, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", *sys.argv[1:]],
)

if __name__ == "__main__":
    prepare("dev")
    headless = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    results = [subprocess.call(check, cwd=ROOT, env=headless) for check in CHECKS]
    sys.exit(any(results))
