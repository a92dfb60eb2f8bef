"""Why payment details were not saved."""

from typing import assert_never

from markupsafe import Markup

from bot.views.words import Words
from domain.model.groups import Group
from domain.model.payto import Scheme
from domain.model.refusals.payto import (
    BadAddress,
    BadBic,
    CpfOrPhone,
    DetailsTooLong,
    HolderTooLong,
    PayToRefusal,
)


def explain(_: Words, refusal: PayToRefusal, group: Group | None = None) -> Markup:
    match refusal:
        case BadAddress(scheme):
            return _bad_address(_, Scheme(scheme))
        case BadBic():
            return _(
                "That isn't a BIC. It has 8 or 11 letters and digits, such as NWBKGB2L, and your "
                "bank shows it beside your IBAN."
            )
        case CpfOrPhone(digits):
            phone, cpf = f"+55{digits}", f"{digits[:3]}.{digits[3:6]}.{digits[6:9]}-{digits[9:]}"
            return _(
                "Is that a phone number or a CPF? For a phone, send <code>/payto pix {phone}</code>"
                "\nFor a CPF, send <code>/payto pix {cpf}</code>",
                phone=phone,
                cpf=cpf,
            )
        case DetailsTooLong(most_characters):
            return _.ngettext(
                "That is too long to save. Keep your payment details to {count} character.",
                "That is too long to save. Keep your payment details to {count} characters.",
                most_characters,
            )
        case HolderTooLong(most_characters):
            return _.ngettext(
                "That name is too long for a transfer. Keep it to {count} character.",
                "That name is too long for a transfer. Keep it to {count} characters.",
                most_characters,
            )
    raise NotImplementedError(refusal)


def _bad_address(_: Words, scheme: Scheme) -> Markup:
    match scheme:
        case Scheme.IBAN:
            return _(
                "That IBAN has a character wrong, missing or extra. Copy it from your bank and "
                "add your name: <code>/payto iban DE89 3704 0044 0532 0130 00 Ana Novak</code>"
            )
        case Scheme.UPI:
            return _(
                "That isn't a UPI ID. Send yours like this: <code>/payto upi ana@okbank</code>"
            )
        case Scheme.PIX:
            return _(
                "That isn't a valid Pix key. Send a CPF, a CNPJ, an e-mail address, a mobile "
                "number or a random key, like this: <code>/payto pix +55 11 98765-4321</code>"
            )
        case Scheme.PAYPAL | Scheme.VENMO | Scheme.REVOLUT:
            return _(
                "I can't read that account. Paste the link to your profile, or send your "
                "username like this: <code>/payto {wallet} ananovak</code>",
                wallet=scheme.value,
            )
        case Scheme.TEXT:
            return _("Say how you want to be paid, like this: <code>/payto cash is fine</code>")
        case unknown:
            assert_never(unknown)
