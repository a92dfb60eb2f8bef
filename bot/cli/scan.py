"""`quits scan`: what the reader makes of each file, as a line of JSON."""

import json
from datetime import UTC, datetime
from pathlib import Path

import typer

from bot.errors import CannotContinue
from bot.scanning.reader import is_installed, read_receipt
from domain.core.model import limits
from domain.receipts.model import refusals
from domain.receipts.model.receipts import Receipt

NOT_INSTALLED = "Reading receipts needs the extra `receipts`: install quits-bot[receipts]."
_REASONS: dict[type[refusals.ScanRefusal], str] = {
    refusals.NotAPicture: "It is not an image or a PDF that can be opened.",
    refusals.PictureTooLarge: "It is too large to read.",
    refusals.TooManyPages: f"It has more than {limits.RECEIPT_PAGES} pages.",
    refusals.NoReceipt: "No total was found, so it does not look like a receipt.",
    refusals.UnreadableScript: "It is no receipt, or is blurred or in an unknown script.",
}
_NOTHING_READ: dict[str, object] = {
    **dict.fromkeys(("total", "currency", "date", "merchant")),
    "sure": False,
    "items": [],
}


async def scan_files(files: list[str]) -> bool:
    """False if a file could not be opened. A picture that shows no receipt is no failure."""
    if not is_installed():
        raise CannotContinue(NOT_INSTALLED)
    all_opened = True
    for file in files:
        try:
            fields = _fields(await read_receipt(_start_of(file), datetime.now(UTC).date()))
        except (OSError, refusals.ScanRefusal) as error:
            reason = error.strerror if isinstance(error, OSError) else _REASONS[type(error)]
            fields = _NOTHING_READ | {"error": reason or str(error)}
            all_opened &= isinstance(error, refusals.NoReceipt | refusals.UnreadableScript)
        typer.echo(json.dumps({"file": file} | fields))
    return all_opened


def _start_of(file: str) -> bytes:
    with Path(file).open("rb") as opened:
        return opened.read(limits.RECEIPT_BYTES + 1)


def _fields(receipt: Receipt) -> dict[str, object]:
    return {
        "total": str(receipt.total),
        "currency": receipt.currency,
        "date": receipt.day and receipt.day.isoformat(),
        "merchant": receipt.merchant,
        "sure": receipt.sure,
        "items": [
            {"title": item.title, "amount": str(item.amount), "quantity": item.quantity}
            for item in receipt.items
        ],
        "charges": {charge.kind.value: str(charge.amount) for charge in receipt.charges},
        "gap": str(receipt.gap),
        "other_totals": [str(total) for total in receipt.other_totals],
    }
