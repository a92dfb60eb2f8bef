"""Answers to a repayment that cannot be taken from its teller."""

from markupsafe import Markup

from bot.chat.views.names import Names, as_typed
from bot.delivery.outbound.screen import lines
from bot.language.catalogs import Words
from bot.language.sentence.readings import RepaymentReading


def needs_its_own_message(_: Words) -> Markup:
    return _(
        "Nothing is recorded. Each repayment needs a message of its own, so that it can be "
        "confirmed: <code>/paid @ben 20</code>. Send anything else separately."
    )


def between_others(
    _: Words, who: Names, payer_id: int, recipient_id: int, reading: RepaymentReading
) -> Markup:
    """Calls each of the two who is in the chat, with the command that is theirs to send."""
    payer, recipient = who.roster[payer_id], who.roster[recipient_id]
    amount = f" {_.typed_money(reading.amount)}" if reading.amount else ""
    names = {"payer": who(payer_id), "recipient": who(recipient_id)}
    calls = []
    if payer.username or not payer.is_guest:
        calls.append(
            _(
                "{name}, if you paid, send <code>/paid {rest}</code>",
                name=who.mention(payer_id),
                rest=as_typed(recipient) + amount,
            )
        )
    if recipient.username or not recipient.is_guest:
        calls.append(
            _(
                "{name}, if it arrived, send <code>/received {rest}</code>",
                name=who.mention(recipient_id),
                rest=as_typed(payer) + amount,
            )
        )
    return lines(
        _("Nothing is recorded: that payment is for {payer} or {recipient} to report.", **names),
        *(calls or [_("Both are guests, so anyone can report it for them in /settle.")]),
    )
