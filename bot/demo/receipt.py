"""The picture of a receipt that the demo offers to try."""

from datetime import date
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

_WIDTH, _MARGIN, _LINE_HEIGHT, _FONT_SIZE = 560, 40, 42, 26
_PAPER, _INK, _TABLE = "#fbfaf5", "#26241f", "#8a6a4a"
_TILT_DEGREES = 2


def draw_receipt(day: date) -> bytes:
    """A PNG of a lunch for 66.00 EUR, lying slightly askew on a table."""
    rows = [
        ("TASCA DA GRACA", ""),
        ("Lisboa", ""),
        (day.isoformat(), "13:42"),
        ("", ""),
        ("Grilled sardines", "14.50"),
        ("Octopus rice", "18.00"),
        ("Cod cakes", "9.50"),
        ("6 x Beer", "18.00"),
        ("", ""),
        ("Subtotal", "60.00"),
        ("Service 10%", "6.00"),
        ("TOTAL EUR", "66.00"),
        ("Cash", "70.00"),
        ("Change", "4.00"),
    ]
    paper = Image.new("RGB", (_WIDTH, 2 * _MARGIN + _LINE_HEIGHT * len(rows)), _PAPER)
    pen, font = ImageDraw.Draw(paper), ImageFont.load_default(_FONT_SIZE)
    for place, (left, right) in enumerate(rows):
        top = _MARGIN + place * _LINE_HEIGHT
        pen.text((_MARGIN, top), left, _INK, font)
        pen.text((_WIDTH - _MARGIN, top), right, _INK, font, anchor="ra")
    photo = paper.rotate(_TILT_DEGREES, Image.Resampling.BICUBIC, expand=True, fillcolor=_TABLE)
    photo.save(png := BytesIO(), "PNG")
    return png.getvalue()
