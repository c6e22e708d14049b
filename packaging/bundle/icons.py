"""The app's icon, drawn from its one SVG in the forms that each system wants."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIZES = (16, 24, 32, 48, 64, 128, 256, 512)


def draw(svg: Path, folder: Path) -> None:
    """Write SIZE.png for each size, petmemory.ico and petmemory.icns."""
    renderer = QSvgRenderer(str(svg))
    if not renderer.isValid():
        raise SystemExit(f"{svg} cannot be drawn.")
    folder.mkdir(parents=True, exist_ok=True)
    for size in SIZES:
        picture = QImage(size, size, QImage.Format.Format_ARGB32)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            renderer.render(painter)
        picture.save(str(folder / f"{size}.png"))
    *smaller, largest = (Image.open(folder / f"{size}.png") for size in SIZES)
    largest.save(folder / "petmemory.ico", append_images=smaller)
    largest.save(folder / "petmemory.icns", append_images=smaller)
