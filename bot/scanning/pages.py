"""Opening a file as pages, within the limits. A PDF's own text is taken as it is."""

import io
import math
import warnings
from collections.abc import Iterator

import pypdfium2
from PIL import Image, ImageOps

from domain.core.model import limits
from domain.receipts.model.layout import TextBox
from domain.receipts.model.refusals import NotAPicture, PictureTooLarge, TooManyPages

# Pillow would hand some other formats, such as EPS, to outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF")
# More than this shows no more letters.
_KEPT_PIXELS = 5_000_000
_MOST_PDF_SCALE = 4
_MOST_PDF_BOXES = 3000
# A scanned page may carry a few words, such as the scanner's name.
_FEWEST_PDF_DIGITS = 12

Page = Image.Image | list[TextBox]


def pages_of(data: bytes) -> Iterator[Page]:
    if b"%PDF-" in data[:1024]:
        yield from _pdf_pages(data)
    else:
        yield _picture(data)


def _picture(data: bytes) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = limits.RECEIPT_PIXELS
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            opened = Image.open(io.BytesIO(data), formats=_FORMATS)
        scale = math.sqrt(_KEPT_PIXELS / (opened.width * opened.height))
        opened.thumbnail((max(1, opened.width * scale), max(1, opened.height * scale)))
        upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise PictureTooLarge from None
    except (OSError, ValueError, SyntaxError):
        raise NotAPicture from None
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def _pdf_pages(data: bytes) -> Iterator[Page]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > limits.RECEIPT_PAGES:
                raise TooManyPages(limits.RECEIPT_PAGES)
            for page in document:
                boxes = _text_of(page)
                digits = sum(letter.isdigit() for box in boxes for letter in box.text)
                yield boxes if digits >= _FEWEST_PDF_DIGITS else _rendered(page)
    except pypdfium2.PdfiumError:
        raise NotAPicture from None


def _rendered(page: pypdfium2.PdfPage) -> Image.Image:
    scale = min(math.sqrt(_KEPT_PIXELS / math.prod(page.get_size())), _MOST_PDF_SCALE)
    picture: Image.Image = page.render(scale=scale).to_pil().convert("RGB")
    return picture


def _text_of(page: pypdfium2.PdfPage) -> list[TextBox]:
    """A box for each word. There are none for a page whose text does not run from left to right."""
    text = page.get_textpage()
    words: list[TextBox] = []
    is_open = False
    for at in range(text.count_chars()):
        letter = chr(pypdfium2.raw.FPDFText_GetUnicode(text, at))
        if letter.isspace() or not letter.isprintable():
            is_open = False
            continue
        left, bottom, right, top = text.get_charbox(at, loose=True)
        if is_open and abs(left - words[-1].right) < (top - bottom) / 2:
            start = words.pop()
            letter, left = start.text + letter, start.left
        is_open = True
        height = max(top - bottom, 1)
        words.append(TextBox(letter, (left + right) / 2, -(top + bottom) / 2, right - left, height))
        if len(words) > _MOST_PDF_BOXES:
            raise PictureTooLarge
    is_level = not words or math.cos(pypdfium2.raw.FPDFText_GetCharAngle(text, 0)) > 0.99
    return words if is_level else []
