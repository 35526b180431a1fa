# PyInstaller's recipe; packaging/bundle.py runs it.
from pathlib import Path

root = Path(SPECPATH).parent
# These two packages live outside gmtracker/ in the checkout, so they go in as plain folders.
data = [(root / "resources", "gmtracker/resources"), (root / "docs" / "rules", "gmtracker/rules_pages")]

analysis = Analysis(
    [str(root / "packaging" / "bundle_entry.py")],
    pathex=[str(root)],
    datas=[(str(source), target) for source, target in data],
    hiddenimports=["PySide6.QtSvg", "tomllib"],
    excludes=["tkinter", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtNetwork"],
)
# With a console, so that the sub-commands can print; Windows hides it when the program is started by a click.
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="gmtracker", hide_console="hide-early")
COLLECT(program, analysis.binaries, analysis.datas, name="gmtracker")
