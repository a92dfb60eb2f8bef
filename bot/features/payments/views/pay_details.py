"""Payment details, for their owner and for someone who owes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from markupsafe import Markup
from telegram import CopyTextButton, InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Row, Screen, button, in_group, in_rows, lines, plain
from bot.features.payments.views.pay_links import PayLink
from bot.features.payments.views.tasks import buttons_for, purpose
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.money import Money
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
    # None if the payer's listed payments cover all of it.
    owed_in_all: Money | None
    details: PayTo | None = None
    link: PayLink | None = None
    # The day of a recent change.
    changed_on: date | None = None

    @property
    def qr_png(self) -> bytes | None:
        return self.link.qr_png if self.link else None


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


def for_payer(_: Words, group: Group, shown: Sequence[Instructions], rest: int = 0) -> Screen:
    """`rest` counts the payments that are not shown."""
    who = Names(group.roster)
    texts = [_how_to_pay(_, who, each) for each in shown]
    if rest:
        texts.append(_.ngettext("…and {count} more", "…and {count} more", rest))
    rows = [row for each in shown for row in _buttons(_, who, each, is_alone=not shown[1:])]
    return in_group(group.id, Screen(Markup("\n\n").join(texts), rows))


def _buttons(_: Words, who: Names, shown: Instructions, *, is_alone: bool) -> list[Row]:
    """Among several payments, each button says which it is for."""
    debt, details, link = shown.debt, shown.details, shown.link
    what = "" if is_alone else _what_for(_, debt)
    whose = "" if is_alone else f" · {who.on_button(debt.about_id)} {_.money(debt.amount)}{what}"
    rows: list[Row] = []
    if details and link:
        if link.url:
            label = plain(_("Open {app}", app=_BRANDS[details.scheme]))
            rows.append([InlineKeyboardButton(label + whose, url=link.url)])
        if link.code:
            rows.append([_copy(_("Copy the Pix code"), whose, link.code)])
        address = _copy(_("Copy details"), whose, link.address)
        figure = _copy(_("Copy amount"), whose, _.figure(debt.amount))
        # In half a row, a phone would cut the name off.
        rows += in_rows([address, figure], 2 if is_alone else 1)
    return [*rows, *buttons_for(_, who, debt, what=what)]


def _how_to_pay(_: Words, who: Names, shown: Instructions) -> Markup:
    debt, details, link, changed_on = shown.debt, shown.details, shown.link, shown.changed_on
    facts = {"name": who(debt.about_id), "amount": _.money(debt.amount)}
    # A request takes the place of the plan's line, which may be larger.
    total = shown.owed_in_all if debt.settlement and not debt.line else None
    heading = lines(
        _("💳 Pay {name} <b>{amount}</b>", **facts) + _what_for(_, debt),
        _("That is a part of the {total} that you owe.", total=_.money(total)) if total else None,
    )
    if details is None or link is None:
        return lines(
            heading,
            _("I have no payment details for {name} in this group, so please ask them.", **facts),
        )
    return lines(
        heading,
        _details(_, details),
        "" if link.qr_png else None,
        _("Scan the code in your bank’s app: the amount is filled in.") if link.qr_png else None,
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


def _copy(label: Markup, whose: str, text: str) -> InlineKeyboardButton:
    return InlineKeyboardButton(plain(label) + whose, copy_text=CopyTextButton(text))
