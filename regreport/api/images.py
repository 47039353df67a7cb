"""A user's logo or figure, as an SVG that a report can store."""

from __future__ import annotations

import base64
import io
import os
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from regreport.document.plots import Picture
from regreport.errors import UsageError
from regreport.render.sheets import svg_of
from regreport.results.style import Image

MOST_BYTES = 20 * 2**20
# The most width and height, in inches.
LOGO, FIGURE = (2.6, 0.6), (6.4, 7.6)
_PIXELS_PER_INCH = 96
_TEXT = re.compile(rb"<(\w+:)?text\b")
_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "in": 96, "mm": 96 / 25.4, "cm": 96 / 2.54}


def from_file(path: object, room: tuple[float, float]) -> Image:
    """Held as data within an SVG of ours, where no script or link in it can act."""
    if not isinstance(path, str | os.PathLike):
        raise UsageError(
            f"An image is the path of a PNG, JPEG or SVG file, not {type(path).__name__}."
        )
    try:
        with Path(path).expanduser().open("rb") as file:
            content = _within_limit(file.read(MOST_BYTES + 1), f"The image {path}")
    except OSError as error:
        raise UsageError(
            f"Cannot read the image {path}: {error.strerror}. Check the path."
        ) from None
    try:
        measure = _vector if Path(path).suffix.lower() == ".svg" else _raster
        image = _wrapped(*measure(content), room)
    except (OSError, ValueError, SyntaxError, ZeroDivisionError):
        raise UsageError(f"{path} is not a whole PNG, JPEG or SVG image. Save it as one.") from None
    return _lettered(image, room) if measure is _vector and _TEXT.search(content) else image


def from_figure(figure: Any) -> Image:
    """With its letters as outlines, so that it looks the same wherever it is opened."""
    import matplotlib

    with matplotlib.rc_context(
        {"svg.fonttype": "path", "svg.hashsalt": "regreport", "svg.image_inline": True}
    ):
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(
            saved := io.BytesIO(), format="svg", dpi=200, bbox_inches="tight", metadata=metadata
        )
    content = _within_limit(
        saved.getvalue(), "The figure", " Draw its points with rasterized=True."
    )
    return _wrapped(*_vector(content), FIGURE)


def _lettered(image: Image, room: tuple[float, float]) -> Image:
    """As pixels, since Typst leaves the text of an SVG within an SVG out of a PDF."""
    from regreport.render import typesetter

    ppi = typesetter.FOR_LOGOS if room is LOGO else typesetter.FOR_PRINT
    png = typesetter.png(Picture("", image.svg.encode(), image.width, image.height), ppi)
    return _wrapped(
        "png", png, image.width * _PIXELS_PER_INCH, image.height * _PIXELS_PER_INCH, room
    )


def _within_limit(content: bytes, what: str, remedy: str = " Use a smaller one.") -> bytes:
    if len(content) > MOST_BYTES:
        raise UsageError(f"{what} has over {MOST_BYTES // 2**20} MiB.{remedy}")
    return content


def _wrapped(
    kind: str, content: bytes, width: float, height: float, room: tuple[float, float]
) -> Image:
    """A logo fills its room, and a figure only shrinks to it."""
    scale = min(room[0] / width, room[1] / height, 1.0 if room is LOGO else 1 / _PIXELS_PER_INCH)
    width, height = width * scale, height * scale
    address = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    image = f'<image width="{72 * width:.2f}" height="{72 * height:.2f}" xlink:href="{address}"/>'
    return Image(svg_of(image.encode(), width, height).decode(), width, height)


def _vector(content: bytes) -> tuple[str, bytes, float, float]:
    root = ElementTree.fromstring(content)
    lengths = [
        re.fullmatch(r"([\d.]+)(|px|pt|in|mm|cm)", root.get(k, "")) for k in ("width", "height")
    ]
    sizes = [float(length[1]) * _UNITS[length[2]] for length in lengths if length]
    box = root.get("viewBox", "").replace(",", " ").split()[2:]
    width, height = sizes if len(sizes) == 2 else map(float, box)
    return "svg+xml", content, width, height


def _raster(content: bytes) -> tuple[str, bytes, float, float]:
    """Saved again upright and without its metadata, which may say where it was made."""
    from PIL import Image as Raster
    from PIL import ImageOps

    with Raster.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as image:
        kind = "png" if image.format == "PNG" else "jpeg"
        upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to 8.
        upright = upright.convert("I").point(lambda grey: grey / 256).convert("L")
    upright = upright.convert("RGBA" if kind == "png" else "RGB")
    upright.info.clear()
    upright.save(saved := io.BytesIO(), kind, quality=95)
    return kind, saved.getvalue(), *upright.size
