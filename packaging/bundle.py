"""Builds dist/gmtracker/, which runs without Python, for the system that this is run on."""

import argparse
import shutil
import subprocess
import sys

import downloads
from environment import PYTHON, prepare
from product import FOLDER, ICON, ROOT

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--download", action="store_true", help="also pack it as this system's installer")
    arguments = parser.parse_args()
    prepare("bundle")
    if subprocess.call([PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/gmtracker.spec"], cwd=ROOT):
        sys.exit("The bundle could not be built; see above.")
    if sys.platform == "linux":
        for extra in (*(ROOT / "packaging" / "linux").iterdir(), ICON):
            shutil.copy(extra, FOLDER)
    print(f"Built {FOLDER}")
    if arguments.download:
        for download in downloads.pack():
            print(f"Built {download}")
