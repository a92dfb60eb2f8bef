"""Reading a receipt from a file's bytes, in a subprocess."""

from datetime import date
from importlib.util import find_spec

from domain.receipts.model.receipts import Receipt
from domain.receipts.model.refusals import ReaderNotInstalled


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime", "pypdfium2"))


async def read_receipt(data: bytes, today: date) -> Receipt:
    """Raises a `ScanRefusal`. `today` rules out readings of the date that lie in the future."""
    raise ReaderNotInstalled
