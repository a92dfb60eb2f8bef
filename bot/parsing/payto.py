"""What people type or paste after /payto."""

import re
from collections.abc import Iterator

from domain.model import limits
from domain.model.payto import HANDLE, PayTo, Scheme, valid_iban
from domain.model.refusals.payto import BadAddress, DetailsTooLong
from domain.model.text import one_line

# Banking apps put these around a number that is copied from them.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_KEYWORD = re.compile(
    r"(?:chave )?(iban|upi|pix|paypal|venmo|revolut)(?: id\b)?(?: ?: ?| |$)(.*)", re.I | re.A
)
_PROFILE_PAGES = {
    Scheme.PAYPAL: r"paypal\.me|paypal\.com/paypalme",
    Scheme.VENMO: r"(?:account\.)?venmo\.com(?:/u)?(?!/code\b)",
    Scheme.REVOLUT: r"revolut\.me",
}
_PHONE = r"\+[0-9 ().-]+"
_PIX_KEY_AND_HOLDER = re.compile(
    r"(?:(?:cpf|cnpj|celular|e-?mail):? )?([0-9 ()+./-]+(?= |,|$)|[^ ,]*)(.*)", re.I
)

_IBAN_START = re.compile(r"(?:\b|(?<=iban))[a-z]{2} ?[0-9]{2}", re.I)
_IBAN_GROUP = re.compile(r"[ .-]?[a-z0-9]+", re.I)
# Looser than an IBAN, so that a slip in the country or the check digits is caught too.
_LIKE_AN_IBAN = re.compile(
    r"(?<![\w@./-])(?:[A-Za-z]{1,3}|[A-Z]{2} (?=[0-9]{2} ))O?[0-9]{1,3}O?"
    r"(?: ?[A-Za-z]{1,5})?(?:[ .-]?(?:[A-Za-z] ?)?[0-9]){9,}(?![\w.-]*@)"
)
_LABEL = re.compile(r"\biban\b:?|\b(?:name|holder):", re.I)
_NAME = re.compile(r"[^\W\d_][^\d:;,/@()]*")
_SEPARATORS = " ,;:-–—"


def read_payto(typed: str) -> PayTo:
    """Anything that names no scheme is kept as text, unless it holds a mistyped IBAN."""
    text = one_line(_INVISIBLE.sub("", typed))
    if len(text) > limits.PAY_DETAILS_CHARACTERS:
        raise DetailsTooLong(limits.PAY_DETAILS_CHARACTERS)
    keyword = _KEYWORD.fullmatch(text)
    scheme, rest = (Scheme(keyword[1].lower()), keyword[2]) if keyword else (Scheme.TEXT, text)

    if profile := _profile(rest):
        return profile
    if scheme is Scheme.UPI:
        address, _, holder = rest.partition(" ")
        return PayTo.checked(scheme, address.rstrip(","), holder.strip(_SEPARATORS))
    if scheme is Scheme.PIX and (key := _PIX_KEY_AND_HOLDER.match(rest)):
        return PayTo.checked(scheme, key[1], key[2].strip(_SEPARATORS))

    ibans = list(_ibans(text))
    besides = re.sub("|".join(map(re.escape, ibans)), ";", text) if ibans else text
    if _LIKE_AN_IBAN.search(besides) or (scheme is Scheme.IBAN and not ibans):
        raise BadAddress(Scheme.IBAN)
    if len(ibans) == 1 and (account := _bank_account(text, ibans[0])):
        return account
    if scheme in _PROFILE_PAGES and (" " not in rest or re.fullmatch(_PHONE, rest)):
        return PayTo.checked(scheme, rest)
    return PayTo.checked(Scheme.TEXT, text)


def _profile(text: str) -> PayTo | None:
    """A pasted link. What follows the name, such as an old amount, is dropped."""
    for scheme, page in _PROFILE_PAGES.items():
        link = rf"(?:https?://)?(?:www\.)?(?:{page})/@?({HANDLE})(?:[/?#]\S*)?"
        if found := re.fullmatch(link, text, re.I):
            return PayTo.checked(scheme, found[1].rstrip("."))
    return None


def _ibans(text: str) -> Iterator[str]:
    """Each valid IBAN as it was typed. Only the check can tell its last group from a name."""
    for start in _IBAN_START.finditer(text):
        end = start.start()
        while group := _IBAN_GROUP.match(text, end):
            end = group.end()
            if valid_iban(candidate := text[start.start() : end]):
                yield candidate
                break


def _bank_account(text: str, iban: str) -> PayTo | None:
    """None if the text says more than a holder's name, so that none of it is lost."""
    before, after = (_LABEL.sub("", part).strip(_SEPARATORS) for part in text.split(iban, 1))
    if after[:1].isdigit():
        raise BadAddress(Scheme.IBAN)
    if before and (after or not _is_full_name(before)):
        return None
    holder = before or after
    if holder and (not _NAME.fullmatch(holder) or re.search(r"\b(?:BIC|SWIFT)\b", holder)):
        return None
    return PayTo.checked(Scheme.IBAN, iban, holder)


def _is_full_name(text: str) -> bool:
    words = text.split()
    return len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper()
