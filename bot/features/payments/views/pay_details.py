"""Payment details, for their owner and for someone who owes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from markupsafe import Markup
from telegram import CopyTextButton, InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Row, Screen, button, in_group, lines, plain
from bot.features.payments.views.pay_links import PayLink
from bot.features.payments.views.tasks import buttons_for, purpose, short_name
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.payments.model.payto import Missing, PayTo, Scheme
from domain.payments.model.reminders import Reminder

_BRANDS = {
    Scheme.IBAN: "IBAN",
    Scheme.UPI: "UPI",
    Scheme.PIX: "Pix",
    Scheme.PAYPAL: "PayPal",
    Scheme.VENMO: "Venmo",
    Scheme.REVOLUT: "Revolut",
}


@dataclass(frozen=True, slots=True)
class Instructions:
    """How to pay one debt. With no saved details, there is only the debt."""

    debt: Reminder
    details: PayTo | None = None
    link: PayLink | None = None
    # The day of a recent change.
    changed_on: date | None = None


def only_in_private(_: Words, url: str, *, was_typed: bool) -> Screen:
    text = lines(
        _("Payment details are set in a private chat with me. Only people who owe you see them."),
        _("I haven’t saved what you typed. You may want to delete that message.")
        if was_typed
        else None,
        _("For money that you paid: <code>/paid @ana 10</code>") if was_typed else None,
    )
    return Screen(text, [[InlineKeyboardButton(plain(_("Set mine in private")), url=url)]])


def ask(_: Words) -> Markup:
    return lines(
        _("How do you want to be paid? Reply with an IBAN and your name, a link, or one of these:"),
        "",
        *(
            Markup("<code>{}</code>").format(example)
            for example in ("upi ana@okbank", "pix ana@example.com", "paypal ana", "venmo ana")
        ),
        _("<code>cash is fine</code>"),
    )


def own(_: Words, details: PayTo) -> Screen:
    lacks_code = details.scheme is Scheme.IBAN and not details.takes_sepa
    text = lines(
        _saved(_, details),
        _("That country is outside SEPA, so there is no QR code.") if lacks_code else None,
        _("I show this as you typed it. For a QR code, send one IBAN and its holder’s name.")
        if details.scheme is Scheme.TEXT and re.search(r"[A-Za-z]{2}[0-9]{2}", details.address)
        else None,
        _(
            "Please check it. Only people who owe you see it, in private, "
            "and only in groups where you have sent me a command or tapped a button."
        ),
    )
    rows = [[button(_("Change"), "change_payto"), button(_("Remove"), "drop_payto")]]
    if details.missing:
        label = (
            _("Add the holder’s name") if details.missing is Missing.HOLDER else _("Add the BIC")
        )
        rows.insert(0, [button(label, "complete_payto")])
    return Screen(text, rows)


def ask_for_missing(_: Words, details: PayTo) -> Markup:
    return lines(
        _saved(_, details),
        ask_for_holder(_)
        if details.missing is Missing.HOLDER
        else _("A transfer to that country needs your bank’s BIC. Reply with it to get a QR code."),
    )


def ask_for_holder(_: Words) -> Markup:
    return _(
        "Whose account is it? Reply with the full name as the bank has it. "
        "Banks check it, so there is no QR code without it."
    )


def _saved(_: Words, details: PayTo) -> Markup:
    return lines(_("💳 <b>How friends can pay you</b>"), _details(_, details), "")


def removed(_: Words) -> Markup:
    return _("I keep no payment details for you now. /payto sets new ones.")


def for_one(_: Words, who: Names, shown: Instructions) -> Screen:
    """It is the caption of the QR code, if there is one."""
    rows: list[Row] = []
    if link := shown.link:
        if link.url:
            rows.append([InlineKeyboardButton(plain(_opening(_, shown)), url=link.url)])
        if link.code:
            rows.append([_copy(_("Copy the Pix code"), link.code)])
        rows.append([_copy(_("Copy details"), link.address), _copy(_("Copy amount"), link.figure)])
    text = _how_to_pay(_, who, shown, has_code=bool(link and link.qr_png))
    return Screen(text, [*rows, *buttons_for(_, who, shown.debt)])


def for_several(_: Words, group: Group, shown: Sequence[Instructions], total: int) -> Screen:
    """A QR code comes alone, at a tap, so that nobody scans one for another payee."""
    who, rest = Names(group.roster), total - len(shown)
    rows: list[Row] = []
    for each in shown:
        debt, link = each.debt, each.link
        what = _what_for(_, debt)
        whose = f" · {short_name(who, debt.about_id)} {plain(_.money(debt.amount))}{what}"
        if link and link.url:
            rows.append([InlineKeyboardButton(plain(_opening(_, each)) + whose, url=link.url)])
        elif link and link.qr_png:
            rows.append([button(plain(_("QR code")) + whose, "how_to_pay", group.id, key_of(debt))])
        elif link:
            rows.append([_copy(plain(_("Copy details")) + whose, link.address)])
        rows += in_group(group.id, Screen(Markup(), buttons_for(_, who, debt, what=what))).buttons
    texts = [_how_to_pay(_, who, each, has_code=False) for each in shown]
    if rest:
        texts.append(_.ngettext("…and {count} more", "…and {count} more", rest))
    return Screen(Markup("\n\n").join(texts), rows)


def key_of(debt: Reminder) -> str:
    """Tells a debt from its payer's others, in a button's data."""
    amount = debt.amount
    return f"{debt.about_id}.{debt.collection_id or 0}.{amount.currency.code}.{amount.minor}"


def _how_to_pay(_: Words, who: Names, shown: Instructions, *, has_code: bool) -> Markup:
    details, link, changed_on = shown.details, shown.link, shown.changed_on
    facts = {"name": who(shown.debt.about_id), "amount": _.money(shown.debt.amount)}
    heading = _("💳 Pay {name} <b>{amount}</b>", **facts) + _what_for(_, shown.debt)
    if details is None or link is None:
        return lines(
            heading,
            _("I have no payment details for {name} in this group, so please ask them.", **facts),
        )
    return lines(
        heading,
        _details(_, details),
        "" if has_code else None,
        _("Scan the code in your bank’s app: the amount is filled in.") if has_code else None,
        _("The account holder’s name is missing, so please ask {name} for it.", **facts)
        if details.missing is Missing.HOLDER
        else None,
        _("You’ll have to type the amount in.") if link.url and not link.has_amount else None,
        _(
            "⚠️ These details are new: {name} saved them on {day}. "
            "If that surprises you, ask them first.",
            day=_.day(changed_on, changed_on),
            **facts,
        )
        if changed_on
        else None,
    )


def _what_for(_: Words, debt: Reminder) -> str:
    """Two lists may ask for the same amount for the same person."""
    return f" · {plain(purpose(_, debt.line.is_pot, debt.line.title))}" if debt.line else ""


def _opening(_: Words, shown: Instructions) -> Markup:
    assert shown.details is not None
    return _("Open {app}", app=_BRANDS[shown.details.scheme])


def nothing_to_pay(_: Words) -> Markup:
    return _("You have nothing to pay there right now. /balance shows all your groups.")


def _details(_: Words, details: PayTo) -> Markup:
    address = Markup("<code>{}</code>").format(details.address)
    brand = _BRANDS.get(details.scheme)
    bic = details.sepa_bic if details.scheme is Scheme.IBAN else None
    return lines(
        Markup("{}: {}").format(brand, address) if brand else address,
        _("Name: <code>{name}</code>", name=details.holder) if details.holder else None,
        Markup("BIC: <code>{}</code>").format(bic) if bic else None,
        Markup("<i>{}</i>").format(details.note) if details.note else None,
    )


def _copy(label: str, text: str) -> InlineKeyboardButton:
    return InlineKeyboardButton(plain(label), copy_text=CopyTextButton(text))
