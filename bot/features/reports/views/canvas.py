"""A picture as wide as a phone, drawn from the top down in points.

Importing this loads matplotlib. It keeps no shared state, so any thread may draw.
"""

import unicodedata
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Literal

import matplotlib
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from domain.core.model.text import one_line

_WIDTH = 360
_POINTS_PER_INCH = 72
_PIXELS_PER_POINT = 3
_EMOJI_JOINERS = "\u200d\ufe0f"
# The fonts that ship with matplotlib, so that a picture is the same on every machine.
_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
_REGULAR, _BOLD = _FONTS / "DejaVuSans.ttf", _FONTS / "DejaVuSans-Bold.ttf"


class Canvas:
    def __init__(self) -> None:
        self._figure = Figure(dpi=_POINTS_PER_INCH * _PIXELS_PER_POINT, facecolor="white")
        self._to_pixels = Affine2D().scale(_PIXELS_PER_POINT, -_PIXELS_PER_POINT)
        self._renderer = RendererAgg(1, 1, self._figure.dpi)  # type: ignore[no-untyped-call]

    def legible(self, text: str) -> str:
        """`text` without the emoji and signs that the font lacks; empty if it lacks a letter."""
        text = unicodedata.normalize("NFKC", one_line(text))
        missing = {character for character in text if ord(character) not in _glyphs()}
        if any(character.isalnum() for character in missing):
            return ""
        kept = (c for c in text if c not in missing and c not in _EMOJI_JOINERS)
        return one_line("".join(kept))

    def width_of(self, text: str, size: float, *, bold: bool = False) -> float:
        pixels, _, _ = self._renderer.get_text_width_height_descent(  # type: ignore[no-untyped-call]
            text, _font(size, bold), ismath=False
        )
        return float(pixels) / _PIXELS_PER_POINT

    def shortened(self, text: str, size: float, width: float, *, bold: bool = False) -> str:
        while len(text) > 1 and self.width_of(text, size, bold=bold) > width:
            text = text[:-2].rstrip() + "…"
        return text

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        size: float,
        colour: str,
        *,
        bold: bool = False,
        align: Literal["left", "center", "right"] = "left",
        width: float = _WIDTH,
    ) -> None:
        """Text that is wider than `width` is set smaller: a figure must not lose digits."""
        while self.width_of(text, size, bold=bold) > width:
            size *= 0.96
        self._figure.text(
            x,
            baseline,
            text,
            color=colour,
            fontproperties=_font(size, bold),
            horizontalalignment=align,
            parse_math=False,
            transform=self._to_pixels,
        )

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self._figure.add_artist(
            Rectangle((x, y), width, height, color=colour, linewidth=0, transform=self._to_pixels)
        )

    def png(self, height: float) -> bytes:
        """Ends the drawing."""
        self._figure.set_size_inches(_WIDTH / _POINTS_PER_INCH, height / _POINTS_PER_INCH)
        self._to_pixels.translate(0, height * _PIXELS_PER_POINT)
        picture = BytesIO()
        self._figure.savefig(picture, format="png")
        return picture.getvalue()


@cache
def _glyphs() -> frozenset[int]:
    regular, bold = (frozenset(FT2Font(str(path)).get_charmap()) for path in (_REGULAR, _BOLD))
    return regular & bold


def _font(size: float, bold: bool) -> FontProperties:
    return FontProperties(fname=_BOLD if bold else _REGULAR, size=size)
