"""Builds dist/gmtracker/, which runs without Python, for the system that this is run on."""

import shutil
import subprocess
import sys

from environment import PYTHON, ROOT, prepare

if __name__ == "__main__":
    prepare("bundle")
    subprocess.run([PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/gmtracker.spec"], cwd=ROOT, check=True)
    if sys.platform == "linux":
        for extra in (*(ROOT / "packaging" / "linux").iterdir(), ROOT / "resources" / "icons" / "gmtracker.svg"):
            shutil.copy(extra, ROOT / "dist" / "gmtracker")
    print(f"Built {ROOT / 'dist' / 'gmtracker'}")
