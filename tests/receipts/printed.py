"""Made-up receipts as a till prints them. ` | ` sends the rest of a line to the right edge."""

import cmath
import io
import math
import re
from datetime import date
from pathlib import Path

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from domain.receipts.model.layout import TextBox
from domain.receipts.model.reading import receipt_from

TODAY = date(2026, 6, 1)
COLUMNS, LETTER_WIDTH, LINE_HEIGHT = 36, 12, 28
FONT = Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSansMono.ttf"


def cells(text):
    """Each run of words, with its row and its column. A semicolon also ends a line."""
    for row, line in enumerate(re.split(r"\n|; ", text.strip())):
        left, _, right = line.strip().partition(" | ")
        for found in re.finditer(r"\S+(?: \S+)*", f"{left:<{COLUMNS - len(right) - 2}}  {right}"):
            yield found[0], row, found.start()


def boxes(text, degrees=0):
    angle = math.radians(degrees)
    found = []
    for words, row, column in cells(text):
        width = len(words) * LETTER_WIDTH
        at = complex(column * LETTER_WIDTH + width / 2, row * LINE_HEIGHT) * cmath.rect(1, angle)
        found.append(TextBox(words, at.real, at.imag, width, LINE_HEIGHT - 4, angle))
    return found


def read(text, degrees=0):
    return receipt_from([boxes(text, degrees)], TODAY)


def picture(text):
    rows = max(row for _, row, _ in cells(text)) + 3
    paper = Image.new("RGB", ((COLUMNS + 4) * LETTER_WIDTH, rows * LINE_HEIGHT), "white")
    font = ImageFont.truetype(FONT, 20)
    for words, row, column in cells(text):
        at = (column + 2) * LETTER_WIDTH, (row + 1) * LINE_HEIGHT
        ImageDraw.Draw(paper).text(at, words, fill=(40, 40, 40), font=font)
    return paper


def saved(image, file_format="JPEG", **options):
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def pdf(*pages):
    """With its text as text, as a shop would send it."""
    file = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(file) as document:
        for text in pages:
            page = Figure(figsize=(4, 6))
            for words, row, column in cells(text):
                page.text(0.05 + column / 44, 0.9 - row / 30, words, font=FONT, size=11)
            document.savefig(page)
    return file.getvalue()
