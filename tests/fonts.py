"""Gives Qt's offscreen platform the system's fonts, which it finds by itself only on Linux."""

import os
import statistics
import sys
from pathlib import Path

from PySide6.QtGui import QFont

_WINDOWS_FONTS = r"Software\Microsoft\Windows NT\CurrentVersion\Fonts"


def _folder_on_windows():
    """Where most of the registered fonts are. Under Wine that is not the Windows folder."""
    import winreg

    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _WINDOWS_FONTS) as key:
        names = [winreg.EnumValue(key, place)[1] for place in range(winreg.QueryInfoKey(key)[1])]
    files = [Path(os.environ["WINDIR"], "Fonts", name) for name in names]
    return statistics.mode(file.parent for file in files if file.suffix.lower() == ".ttf")


def find_fonts():
    if sys.platform == "win32":
        os.environ.setdefault("QT_QPA_FONTDIR", str(_folder_on_windows()))
    if sys.platform != "linux":  # only fontconfig knows the name that the offscreen platform asks for
        QFont.insertSubstitutions("Sans Serif", ["Segoe UI", "Helvetica Neue", "DejaVu Sans"])
