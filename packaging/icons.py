"""Draws the program's SVG as the icon files of Windows and macOS."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_LARGEST = 1024


def draw(svg: Path, folder: Path) -> tuple[Path, Path]:
    """The .ico and the .icns. Pillow puts every size that their systems use into each."""
    image = QImage(_LARGEST, _LARGEST, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)
    folder.mkdir(parents=True, exist_ok=True)
    png, ico, icns = (folder / f"{svg.stem}.{ending}" for ending in ("png", "ico", "icns"))
    image.save(str(png))
    with Image.open(png) as picture:
        picture.save(ico)
        picture.save(icns)
    return ico, icns
