"""Payment details as a link or a QR code, with the amount filled in.

An amount is filled in only where the scheme carries its currency: an app would take 20 euros
for 20 rupees.
"""

import binascii
from dataclasses import dataclass, replace
from io import BytesIO
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from domain.core.model import limits
from domain.core.model.money import Money
from domain.core.model.text import folded, one_line
from domain.payments.model.payto import PayTo, Scheme

if TYPE_CHECKING:
    from segno import QRCode

# The largest amount that a SEPA or a Pix code can hold.
_QR_AMOUNT_MINOR = 999_999_999_99
_PAYPAL_CURRENCIES = {
    "AUD", "BRL", "CAD", "CHF", "CZK", "DKK", "EUR", "GBP", "HKD", "HUF", "ILS", "JPY",
    "MXN", "NOK", "NZD", "PHP", "PLN", "SEK", "SGD", "THB", "TWD", "USD",
}  # fmt: skip
_PAYPAL_WHOLE_CURRENCIES = {"HUF", "JPY", "TWD"}


@dataclass(frozen=True, slots=True)
class PayLink:
    """Some apps ignore links, so `address` is always there to copy."""

    address: str
    url: str | None = None
    qr_png: bytes | None = None
    # Pix's "copia e cola": the text of the QR code, for a payer who cannot scan their own screen.
    code: str | None = None
    has_amount: bool = False


def pay_link(details: PayTo, amount: Money, note: str) -> PayLink:
    amount.require_payable()
    bare = PayLink(details.address)
    name, note = one_line(details.holder or ""), one_line(note)
    match details.scheme:
        case Scheme.IBAN:
            return _sepa(bare, details, amount, name, note)
        case Scheme.UPI:
            return _upi(bare, amount, name, note)
        case Scheme.PIX:
            return _pix(bare, amount, name)
        case Scheme.PAYPAL if details.has_handle:
            return _paypal(bare, amount)
        case Scheme.VENMO if details.has_handle:
            return _venmo(bare, amount, note)
        case Scheme.REVOLUT if details.has_handle:
            # Revolut's page does not reliably take an amount.
            return replace(bare, url=f"https://revolut.me/{details.address}")
    return bare


def _sepa(bare: PayLink, details: PayTo, amount: Money, name: str, note: str) -> PayLink:
    """Banks check the name against the account, so only the holder's own will do."""
    from segno.helpers import make_epc_qr

    if details.missing or not (details.takes_sepa and _fits_qr(amount, "EUR")):
        return bare
    # The whole code may take 331 bytes, and must carry a note.
    name = _cut(name[: limits.HOLDER_CHARACTERS], 140)
    note, bic = _cut(note, 100) or "Quits", details.sepa_bic
    qr = make_epc_qr(name, bare.address, amount.major, text=note, bic=bic, encoding="utf-8")
    return replace(bare, qr_png=_png(qr), has_amount=True)


def _upi(bare: PayLink, amount: Money, name: str, note: str) -> PayLink:
    """Telegram refuses `upi://` in a button, so there is only the code."""
    if not _fits_qr(amount, "INR"):
        return bare
    # A name is required, but the payer's app shows the one that the bank has.
    payee = name or bare.address
    query = _query(pa=bare.address, pn=payee, am=f"{amount.major:f}", cu="INR", tn=note[:50])
    return replace(bare, qr_png=_png_of(f"upi://pay?{query}"), has_amount=True)


def _pix(bare: PayLink, amount: Money, name: str) -> PayLink:
    if not _fits_qr(amount, "BRL"):
        return bare
    # The name and the city are required, but the payer's bank shows those of the key.
    latin_name = folded(name).encode("ascii", "ignore").decode().upper().strip()
    fields = {
        0: "01",
        26: _pix_fields({0: "br.gov.bcb.pix", 1: bare.address}),
        52: "0000",
        53: "986",
        54: f"{amount.major:f}",
        58: "BR",
        59: latin_name[:25].rstrip() or "PIX",
        60: "BRASILIA",
        62: _pix_fields({5: "***"}),
    }
    checked = _pix_fields(fields) + "6304"
    code = f"{checked}{binascii.crc_hqx(checked.encode(), 0xFFFF):04X}"
    return replace(bare, qr_png=_png_of(code), code=code, has_amount=True)


def _paypal(bare: PayLink, amount: Money) -> PayLink:
    page, code = f"https://paypal.me/{bare.address}", amount.currency.code
    figure = round(amount.major) if code in _PAYPAL_WHOLE_CURRENCIES else amount.major
    if code not in _PAYPAL_CURRENCIES or figure != amount.major:
        return replace(bare, url=page)
    return replace(bare, url=f"{page}/{figure}{code}", has_amount=True)


def _venmo(bare: PayLink, amount: Money, note: str) -> PayLink:
    if amount.currency.code != "USD":
        return replace(bare, url=f"https://venmo.com/u/{bare.address}")
    query = _query(txn="pay", recipients=bare.address, amount=f"{amount.major:f}", note=note[:50])
    return replace(bare, url=f"https://venmo.com/?{query}", has_amount=True)


def _fits_qr(amount: Money, code: str) -> bool:
    return amount.currency.code == code and amount.minor <= _QR_AMOUNT_MINOR


def _pix_fields(fields: dict[int, str]) -> str:
    return "".join(f"{number:02}{len(value):02}{value}" for number, value in fields.items())


def _query(**values: str) -> str:
    given = {key: value for key, value in values.items() if value}
    return urlencode(given, safe="@", quote_via=quote)


def _cut(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def _png_of(content: str) -> bytes:
    from segno import make_qr

    return _png(make_qr(content))


def _png(qr: "QRCode") -> bytes:
    picture = BytesIO()
    qr.save(picture, kind="png", scale=12, border=4)
    return picture.getvalue()
