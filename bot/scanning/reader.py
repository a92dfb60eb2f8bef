"""Reading a receipt from a file's bytes, in a subprocess."""

from datetime import date
from importlib.util import find_spec

from bot.subprocesses import LimitExceeded, run_capped
from domain.core.model import limits
from domain.receipts.model.receipts import Receipt
from domain.receipts.model.refusals import PictureTooLarge, ReaderNotInstalled


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime", "pypdfium2"))


async def read_receipt(data: bytes, today: date) -> Receipt:
    """Raises a `ScanRefusal`. `today` rules out readings of the date that lie in the future."""
    if not is_installed():
        raise ReaderNotInstalled
    if len(data) > limits.RECEIPT_BYTES:
        raise PictureTooLarge
    try:
        return await run_capped(receipt_in, data, today, seconds=limits.RECEIPT_SECONDS)
    except LimitExceeded:
        raise PictureTooLarge from None


def receipt_in(data: bytes, today: date) -> Receipt:
    # Only the subprocess loads the libraries, and the models only for a page that needs them.
    from bot.scanning.pages import pages_of
    from domain.receipts.model.reading import receipt_from

    pages, recogniser = [], None
    for page in pages_of(data):
        if isinstance(page, list):
            pages.append(page)
        else:
            from bot.scanning.recognition import Recogniser

            recogniser = recogniser or Recogniser()
            pages.append(recogniser.boxes_in(page))
    return receipt_from(pages, today)
