"""How someone wants to be paid."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self

from domain.core.model import limits
from domain.core.model.text import one_line
from domain.payments.model.refusals import (
    BadAddress,
    BadBic,
    CpfOrPhone,
    DetailsTooLong,
    HolderTooLong,
)

_PIX_KEY_CHARACTERS = 77
# Payers are warned of details this new, since an account takeover starts by changing them.
RECENT = timedelta(days=7)

_EEA = {
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE",
    "IS", "IT", "LI", "LT", "LU", "LV", "MT", "NL", "NO", "PL", "PT", "RO", "SE", "SI", "SK",
}  # fmt: skip

HANDLE = r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}"
_EMAIL = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
_UPI_ID = r"[A-Za-z0-9._-]{2,}@[A-Za-z][A-Za-z0-9]+"
_RANDOM_PIX_KEY = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_BRAZILIAN_MOBILE = r"[1-9]{2}9[0-9]{8}"


class Scheme(StrEnum):
    IBAN = "iban"
    UPI = "upi"
    PIX = "pix"
    PAYPAL = "paypal"
    VENMO = "venmo"
    REVOLUT = "revolut"
    TEXT = "text"


class Missing(StrEnum):
    HOLDER = "holder"
    BIC = "bic"


@dataclass(frozen=True, slots=True)
class Bank:
    """What the registry knows of an IBAN's bank."""

    name: str | None
    bic: str | None
    is_in_sepa: bool


@dataclass(frozen=True, slots=True)
class PayTo:
    scheme: Scheme
    address: str
    holder: str | None = None
    # These two go with an IBAN.
    bic: str | None = None
    note: str | None = None

    @classmethod
    def checked(
        cls, scheme: Scheme, address: str, holder: str = "", bic: str = "", note: str = ""
    ) -> Self:
        """Typed details, with the address in the one spelling that payment apps expect."""
        address, holder = one_line(address), one_line(holder)
        if len(address) > limits.PAY_DETAILS_CHARACTERS:
            raise DetailsTooLong(limits.PAY_DETAILS_CHARACTERS)
        if len(holder) > limits.HOLDER_CHARACTERS:
            raise HolderTooLong(limits.HOLDER_CHARACTERS)
        if not (canonical := _CANONICAL[scheme](address)):
            raise BadAddress(scheme)
        if bic and not valid_bic(bic):
            raise BadBic
        return cls(scheme, canonical, holder or None, valid_bic(bic), one_line(note) or None)

    @property
    def takes_sepa(self) -> bool:
        return self.scheme is Scheme.IBAN and bank_of(self.address).is_in_sepa

    @property
    def sepa_bic(self) -> str | None:
        """Outside the EEA a transfer needs one, so it defaults to the registry's."""
        return self.bic or (None if self.address[:2] in _EEA else bank_of(self.address).bic)

    @property
    def missing(self) -> Missing | None:
        """What its owner has yet to give before there can be a SEPA code."""
        if self.scheme is Scheme.IBAN and not self.holder:
            return Missing.HOLDER
        needs_bic = self.takes_sepa and self.address[:2] not in _EEA
        return Missing.BIC if needs_bic and not self.sepa_bic else None

    @property
    def has_handle(self) -> bool:
        """A wallet also takes an e-mail address or a phone number, but has no page for them."""
        return re.fullmatch(HANDLE, self.address) is not None


@dataclass(frozen=True, slots=True)
class SavedPayTo:
    details: PayTo
    changed_at: datetime

    def is_recent(self, now: datetime) -> bool:
        return now < self.changed_at + RECENT


def valid_iban(typed: str) -> str | None:
    from schwifty import IBAN

    compact = re.sub(r"[ .-]", "", typed).upper()
    return compact if compact.isascii() and IBAN(compact, allow_invalid=True).is_valid else None


def valid_bic(typed: str) -> str | None:
    from schwifty import BIC

    compact = typed.replace(" ", "").upper()
    return compact if compact.isascii() and BIC(compact, allow_invalid=True).is_valid else None


def bank_of(iban: str) -> Bank:
    from schwifty import IBAN

    known = IBAN(iban)
    return Bank(known.bank_name, str(known.bic) if known.bic else None, known.in_sepa_zone)


def _upi_id(typed: str) -> str | None:
    return typed.lower() if re.fullmatch(_UPI_ID, typed) else None


def _wallet_account(typed: str) -> str | None:
    if re.fullmatch(r"\+[0-9]{7,15}", phone := re.sub(r"[ ().-]", "", typed)):
        return phone
    account = typed.removeprefix("@")
    return account if re.fullmatch(f"{HANDLE}|{_EMAIL}", account) else None


def _pix_key(typed: str) -> str | None:
    if re.fullmatch(f"{_EMAIL}|{_RANDOM_PIX_KEY}", typed.lower()):
        return typed.lower() if len(typed) <= _PIX_KEY_CHARACTERS else None
    if re.fullmatch(_BRAZILIAN_MOBILE, typed):
        raise CpfOrPhone(typed)
    compact = re.sub(r"[ ()./-]", "", typed).upper()
    if re.fullmatch(r"\+.*|\(.*|[0-9]{2} 9 ?[0-9]{4}[ -]?[0-9]{4}", typed):
        phone = re.fullmatch(rf"(?:\+55)?({_BRAZILIAN_MOBILE})", compact)
        return f"+55{phone[1]}" if phone else None
    is_cpf = re.fullmatch(r"[0-9]{11}", compact) and _check_digits_hold(compact, top_weight=11)
    # A company's number may hold letters since July 2026.
    is_cnpj = re.fullmatch(r"[0-9A-Z]{14}", compact) and _check_digits_hold(compact, top_weight=9)
    return compact if is_cpf or is_cnpj else None


def _check_digits_hold(number: str, top_weight: int) -> bool:
    """Each of the last two digits is a sum modulo 11, with weights rising from the right."""
    values = [ord(character) - ord("0") for character in number]
    for at in (-2, -1):
        weighted = (value * (2 + n % (top_weight - 1)) for n, value in enumerate(values[:at][::-1]))
        if values[at] != sum(weighted) * 10 % 11 % 10:
            return False
    # One digit repeated passes the sums, but is never issued.
    return len(set(values)) > 1


_CANONICAL: dict[Scheme, Callable[[str], str | None]] = {
    Scheme.IBAN: valid_iban,
    Scheme.UPI: _upi_id,
    Scheme.PIX: _pix_key,
    Scheme.PAYPAL: _wallet_account,
    Scheme.VENMO: _wallet_account,
    Scheme.REVOLUT: _wallet_account,
    Scheme.TEXT: str,
}
