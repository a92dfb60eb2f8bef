"""What people type or paste after /payto."""

import re

from bot.language.commands.bank_accounts import ibans_in, read_account
from bot.language.commands.instructions import Verb, Word
from bot.language.text.vocabulary import Term, means
from domain.core.model import limits
from domain.core.model.text import one_line
from domain.payments.model.payto import HANDLE, PayTo, Scheme
from domain.payments.model.refusals import BadAddress, DetailsTooLong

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

_DETAILS = "payto.details"
_SKIP = "payto.skip"
_LONGEST_PHRASE = 4
_SEPARATORS = " ,;:-–—"


def read_payto(typed: str) -> PayTo:
    """Anything that names no scheme is kept as text, unless it holds a mistyped IBAN."""
    visible = _INVISIBLE.sub("", typed)
    text = one_line(visible)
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

    ibans = ibans_in(text)
    if scheme is Scheme.IBAN and not ibans:
        raise BadAddress(Scheme.IBAN)
    if len(ibans) == 1:
        return read_account("\n".join(filter(None, map(one_line, visible.splitlines()))), ibans[0])
    if scheme in _PROFILE_PAGES and (" " not in rest or re.fullmatch(_PHONE, rest)):
        return PayTo.checked(scheme, rest)
    return PayTo.checked(Scheme.TEXT, text)


def split_instruction(typed: str, language: str) -> tuple[Verb | None, str]:
    """What a text asks to be done with the details, and the new ones that it gives, if any."""
    rest, found = typed.strip(), None
    verbs: dict[str, Verb] = {Term.CLEAR: Verb.REMOVE, _SKIP: Verb.SHOW, **{v: v for v in Verb}}
    rest = _without(rest, language, Word.POLITE)
    for term, verb in verbs.items():
        if found is None and (after := _without(rest, language, term)) != rest:
            found, rest = verb, after
    bare = _without(_without(rest, language, _DETAILS), language, Word.POLITE)
    if not bare.strip(".!? "):
        return found or Verb.SHOW, ""
    if found in (Verb.CHANGE, Verb.ADD, Verb.CREATE):
        return None, _without(bare, language, Word.TO)
    # What exactly is to go is unclear, so the details are shown with their buttons.
    is_unclear = found in (Verb.REMOVE, Verb.UNDO) or (bare.endswith("?") and "/" not in bare)
    return (Verb.SHOW, "") if is_unclear else (None, typed)


def _without(text: str, language: str, term: str) -> str:
    """Without the longest phrase for the term that it starts with."""
    ends = [word.end() for word in re.finditer(r"\S+", text)][:_LONGEST_PHRASE]
    for end in reversed(ends):
        if means(text[:end].rstrip(".!?,:"), language, term):
            return text[end:].lstrip()
    return text


def _profile(text: str) -> PayTo | None:
    """A pasted link. What follows the name, such as an old amount, is dropped."""
    for scheme, page in _PROFILE_PAGES.items():
        link = rf"(?:https?://)?(?:www\.)?(?:{page})/@?({HANDLE})(?:[/?#]\S*)?"
        if found := re.fullmatch(link, text, re.I):
            return PayTo.checked(scheme, found[1].rstrip("."))
    return None
