"""What people type or paste after /payto: a link, a key, or an IBAN with its holder and BIC."""

import re
from collections.abc import Iterator
from functools import cache

from bot.language.commands.instructions import Verb, Word
from bot.language.text.vocabulary import Term, languages, means, table
from domain.core.model import limits
from domain.core.model.text import folded, one_line
from domain.payments.model.payto import HANDLE, PayTo, Scheme, bank_of, valid_bic, valid_iban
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
_IBAN_START = re.compile(r"(?:\b|(?<=iban))[a-z]{2} ?[0-9]{2}", re.I)
_IBAN_GROUP = re.compile(r"[ .-]?[a-z0-9]+", re.I)
# Looser than an IBAN, so that a typo in the country or the check digits is caught too.
_LIKE_AN_IBAN = re.compile(
    r"(?<![\w@./-])(?:[A-Za-z]{1,3}|[A-Z]{2} (?=[0-9]{2} ))O?[0-9]{1,3}O?"
    r"(?: ?[A-Za-z]{1,5})?(?:[ .-]?(?:[A-Za-z] ?)?[0-9]){9,}(?![\w.-]*@)"
)
_LABELLED_BIC = re.compile(
    r"\b(?:(?:bic|swift)[ /-]*)+(?:code)?(?: ?: ?| )"
    r"([a-z]{4} ?[a-z]{2} ?[a-z0-9]{2}(?:[a-z0-9]{3}| ?xxx| [0-9][a-z0-9]{2})?\b|[^\s,;]+)",
    re.I,
)
_BETWEEN_PARTS = re.compile(r"[\n,;|()]| [-–—/] ")
_NAME = re.compile(r"[^\W\d_][^\d:;,/@()?!]*")
_EDGES = " :-–—/"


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


def ibans_in(text: str) -> list[str]:
    """Each valid IBAN as it was typed. One that is mistyped is refused."""
    ibans = list(_valid_ibans(text))
    besides = re.sub("|".join(map(re.escape, ibans)), ";", text) if ibans else text
    if _LIKE_AN_IBAN.search(besides):
        raise BadAddress(Scheme.IBAN)
    return ibans


def read_account(text: str, iban: str) -> PayTo:
    """`text` keeps its lines. What is not surely the holder or the BIC is kept as a note."""
    before, after = re.split(re.escape(iban).replace(r"\ ", r"\s"), text, maxsplit=1)
    if after.lstrip(" .-")[:1].isdigit():
        raise BadAddress(Scheme.IBAN)
    account = PayTo.checked(Scheme.IBAN, iban)
    bic, rest = _without_bic(f"{before}\n{after}", account.address)
    holder, notes = _holder_and_notes(rest, account.address)
    return PayTo.checked(Scheme.IBAN, iban, holder, bic, ", ".join(notes))


def read_holder(text: str) -> str | None:
    """The answer to whose account it is."""
    name = _labels("holder").sub("", text).strip(_EDGES)
    return name if re.search(r"[^\W\d_]", name) and not re.search("[?@/]|[0-9]{4}", name) else None


def read_bic(text: str) -> str:
    labelled = _LABELLED_BIC.search(text)
    return labelled[1] if labelled else text


def _valid_ibans(text: str) -> Iterator[str]:
    """Only the checksum can tell an IBAN's last group from a name."""
    for start in _IBAN_START.finditer(text):
        end = start.start()
        while group := _IBAN_GROUP.match(text, end):
            end = group.end()
            if valid_iban(candidate := text[start.start() : end]):
                yield candidate
                break


def _without_bic(text: str, iban: str) -> tuple[str, str]:
    """A name in capitals can look like a BIC, so a bare one must be of the IBAN's country."""
    for labelled in _LABELLED_BIC.finditer(text):
        # Swift is also a surname.
        if valid_bic(labelled[1]) or not labelled[0].startswith("Swift "):
            return labelled[1], text.replace(labelled[0], "\n")
    known = bank_of(iban).bic or ""
    for word in re.findall(r"\b[A-Za-z0-9]{8,11}\b", text):
        is_code = word.isupper() or word[:4].upper() == known[:4]
        if is_code and word[4:6].upper() == iban[:2] and valid_bic(word):
            return word, text.replace(word, "\n")
    return "", text


def _holder_and_notes(text: str, iban: str) -> tuple[str, list[str]]:
    text = _labels("iban").sub("\n", text)
    text = _labels("bank").sub(lambda label: f"\n{label[0]}", text)
    text = _labels("holder").sub("\n\0", text)
    parts = [part.strip(_EDGES) for part in _BETWEEN_PARTS.split(text)]
    labelled = [part[1:].strip(_EDGES) for part in parts if part.startswith("\0")]
    others = [each for part in parts if part[:1] != "\0" for each in _split_at_bank(part, iban)]
    names = [*filter(None, labelled)] or [part for part in others if _is_a_name(part, iban)]
    holder = names[0] if len(names) == 1 else ""
    return holder, [part for part in labelled + others if part and part != holder]


def _split_at_bank(part: str, iban: str) -> list[str]:
    """`Ana Novak ING` is a name and a bank."""
    words = part.split()
    for at, word in enumerate(words):
        if folded(word) in _brands(iban):
            return [" ".join(words[:at]), " ".join(words[at:])] if at > 1 else [part]
    return [part]


def _is_a_name(part: str, iban: str) -> bool:
    """Banks check the holder's full name, so a single word is not accepted."""
    words = [folded(word) for word in part.split()]
    others = _brands(iban) | _words("bank") | _words("remark")
    is_other = any(word in others or word.endswith("bank") for word in words)
    return len(words) > 1 and not is_other and _NAME.fullmatch(part) is not None


def _brands(iban: str) -> frozenset[str]:
    """Words that begin a bank's name: those that many use, and that of the IBAN's own bank."""
    return _words("brand") | frozenset(
        folded(bank_of(iban).name or "").replace(",", "").split()[:1]
    )


@cache
def _words(kind: str) -> frozenset[str]:
    """From every language, since details are pasted from a bank, whatever the chat's language."""
    return frozenset(map(folded, table("account", *languages())[kind]))


@cache
def _labels(kind: str) -> re.Pattern[str]:
    """A label that is listed with a colon matches only with that colon."""
    labels = table("account", *languages())[f"{kind}_label"]
    either = "|".join(re.escape(label) for label in sorted(labels, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{either})(?:(?<=:)|(?!\w))", re.I)
