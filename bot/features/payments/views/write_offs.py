"""The card of a forgiven debt."""

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, lines
from bot.language.catalogs import Words
from domain.payments.model.write_offs import WriteOff


def card(_: Words, who: Names, write_off: WriteOff) -> Screen:
    facts = _facts(_, who, write_off)
    text = _("🎁 {creditor} lets {debtor} off <b>{amount}</b>. No need to pay it back.", **facts)
    return Screen(text, [[button(_("↩️ Undo"), "unforgive", write_off.entry_id)]])


def undone(_: Words, who: Names, write_off: WriteOff, actor_id: int) -> Screen:
    facts = _facts(_, who, write_off) | {"debtor": who(write_off.debtor_id)}
    text = lines(
        _("↩️ <s>{creditor} lets {debtor} off {amount}.</s>", **facts),
        _("Undone by {actor}, so it is owed again.", actor=who(actor_id)),
    )
    return Screen(text)


def owed_again(_: Words, who: Names, write_off: WriteOff, actor_id: int) -> Markup:
    facts = _facts(_, who, write_off) | {"actor": who(actor_id)}
    return _("{debtor}, {actor} undid the write-off of {amount}, so it is owed again.", **facts)


def _facts(_: Words, who: Names, write_off: WriteOff) -> dict[str, str]:
    creditor, debtor = who(write_off.creditor_id), who.mention(write_off.debtor_id)
    return {"creditor": creditor, "debtor": debtor, "amount": _.money(write_off.amount)}


def write_off_needs_undo(_: Words) -> Markup:
    return _("Nothing has changed. To take a write-off back, tap <b>Undo</b> on its card.")
