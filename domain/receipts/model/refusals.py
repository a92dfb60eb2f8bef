"""Why a file gave no receipt."""

from domain.core.model.refusals import Refusal


class ScanRefusal(Refusal):
    pass


class ReaderNotInstalled(ScanRefusal, code="receipts.reader_not_installed"):
    """The extra `receipts` is missing."""


class NotAPicture(ScanRefusal, code="receipts.not_a_picture"):
    """The file is damaged or locked, or is neither an image nor a PDF."""


class PictureTooLarge(ScanRefusal, code="receipts.picture_too_large"):
    """It is past the limit on bytes, pixels, time or memory."""


class TooManyPages(ScanRefusal, code="receipts.too_many_pages"):
    most: int


class NoReceipt(ScanRefusal, code="receipts.no_receipt"):
    """Nothing in the picture reads as a total."""


class UnreadableScript(ScanRefusal, code="receipts.unreadable_script"):
    """What looks like text is blurred, in an unknown script, or only a pattern in a photo."""
