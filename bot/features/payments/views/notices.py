"""Messages for whoever must act next or loses by a step, since a redraw notifies nobody."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names, as_typed
from bot.delivery.outbound.screen import Row, Screen, button, first_few, lines
from bot.language.catalogs import Words
from domain.payments.model.refusals import NobodyCanAnswer, OverGuard
from domain.payments.model.settlements import LateReceipt, PaymentRepeated, Settlement, State

AnyPayment = Settlement | PaymentRepeated | OverGuard

# With more, a notice could pass Telegram's 50 mentions.
MOST_EXPIRED = 15
# Each payment has a line and a button, and Telegram takes 100 buttons.
MOST_LISTED = 40


def facts_of(_: Words, who: Names, payment: AnyPayment) -> dict[str, str]:
    return {
        "payer": who(payment.payer_id),
        "recipient": who(payment.recipient_id),
        "amount": _.money(payment.amount),
    }


def notice(_: Words, who: Names, before: Settlement, after: Settlement) -> Markup | None:
    """None if the change needs no message besides its card."""
    payer_ids, recipient_ids = map(who.roster.wallet_ids, after.parties)
    by_payer = after.changed_by in payer_ids and after.changed_by != after.recipient_id
    to_payer, to_recipient = (who.adults(_, each, mention=True) for each in after.parties)
    facts = {
        **facts_of(_, who, after),
        "to_payer": to_payer,
        "to_recipient": to_recipient,
        "to_other": to_recipient if by_payer else to_payer,
        "actor": who(after.changed_by) if after.changed_by else "",
        "before": _.money(before.amount),
    }
    match before.state, after.state:
        case (State.CONFIRMED, State.CONFIRMED):
            return _(
                "{to_other}, {actor} undid the payment of {amount}. It no longer counts.", **facts
            )
        case (State.REQUESTED, State.REQUESTED):
            return _("{to_payer}, {recipient} now asks for {amount} instead of {before}.", **facts)
        case (State.MARKED_PAID, State.MARKED_PAID):
            return _(
                "{to_recipient}, {payer} now says they paid {amount} in all, not {before}. "
                "Did it arrive?",
                **facts,
            )
        case (_state, State.MARKED_PAID):
            return _("{to_recipient}, {payer} says they paid you {amount}. Did it arrive?", **facts)
        case (State.REQUESTED, State.CONFIRMED) if after.transfer and after.transfer.automatic:
            return _(
                "{to_recipient}, {payer} paid you {amount}, and I confirmed it automatically.",
                **facts,
            )
        case (State.DISPUTED, State.DISPUTED) if after.note and not before.note:
            return _("{to_payer}, a note on your {amount}: <i>{note}</i>", note=after.note, **facts)
        case (State.MARKED_PAID, State.DISPUTED):
            return _(
                "{to_payer}, your {amount} has not reached {recipient}. Could you check?", **facts
            )
        case (State.MARKED_PAID | State.DISPUTED, State.CONFIRMED) if after.amount < before.amount:
            return _(
                "{to_payer}, {recipient} received {amount} of your {before}. "
                "The rest does not count as paid.",
                **facts,
            )
        case (_state, State.EXPIRED) if after.late_receipt is LateReceipt.DENIED:
            return _(
                "{to_payer}, {recipient} says your {amount} never came, so it is still to pay. "
                "If you did send it, please check the payment and say /paid again.",
                **facts,
            )
        case (State.REQUESTED, State.CANCELLED) if after.changed_by not in (
            None,
            *recipient_ids,
        ):
            return _("{to_recipient}, {actor} cancelled your request for {amount}.", **facts)
    return None


def nobody_can_answer(_: Words, who: Names, claim: Settlement | NobodyCanAnswer) -> Markup:
    """It is also an alert, which holds 200 characters."""
    if claim.collection_id:
        return _(
            "Only someone outside your wallet can confirm: add them here, and have them /join. "
            "Or cancel the payment under More…, close the list, and record it with /lent."
        )
    return _(
        "Only someone outside your wallet can confirm: add them to this chat, and have them "
        "/join. Or close it as money handed over: <code>/lent {typed} {figure}</code>",
        typed=as_typed(who.roster.successor(claim.recipient_id)),
        figure=_.typed_money(claim.amount),
    )


def claim_has_changed(_: Words) -> Markup:
    return _("That payment has changed since I asked, so I’ll record nothing. See /balance.")


def confirm_it_instead(_: Words, who: Names, claim: Settlement, lines_typed: int) -> Markup:
    if lines_typed > 1:
        return _(
            "Then I’ll record none of these lines, or that one would count twice. "
            "Send the others again without it."
        )
    if not who.roster[claim.recipient_id].is_guest:
        return _(
            "Then I’ll record nothing, or it would count twice. "
            "It counts once {recipient} confirms that payment.",
            **facts_of(_, who, claim),
        )
    return _(
        "Then I’ll record nothing, or it would count twice. "
        "A member outside your wallet can confirm that payment."
    )


def claims_expired(_: Words, who: Names, claims: Sequence[Settlement]) -> Screen:
    """Telegram notifies only the first few mentions, so those who can answer come first."""
    listed, rest = claims[:MOST_EXPIRED], len(claims) - MOST_EXPIRED
    stuck = [claim for claim in claims if claim.is_unanswerable(who.roster)]
    called = (who.adults(_, c.recipient_id, mention=True) for c in claims if c not in stuck)
    recipients = first_few([*dict.fromkeys(called)], MOST_EXPIRED)
    text = lines(
        _("⌛ These payments were not confirmed in time. Don’t pay them again."),
        _(
            "{to_recipient} can still open each and tap <b>Received after all</b>, or "
            "<b>It never came</b>.",
            to_recipient=_.listed(recipients),
        )
        if recipients
        else None,
        *(
            payment_line(_, who, claim, who.adults(_, claim.payer_id, mention=True))
            for claim in listed
        ),
        _.ngettext("…and {count} more", "…and {count} more", rest) if rest > 0 else None,
        nobody_can_answer(_, who, stuck[0]) if stuck else None,
    )
    return Screen(text, _opening(_, who, listed))


def claims_waiting(_: Words, who: Names, claims: Sequence[Settlement]) -> Screen:
    text = lines(
        _(
            "That is the sum of these payments, which wait to be confirmed. "
            "If yours is another, open one and tap <b>One more payment</b>."
        ),
        *(payment_line(_, who, claim, who(claim.payer_id)) for claim in claims),
    )
    return Screen(text, _opening(_, who, claims))


def still_open(_: Words, who: Names, payments: Sequence[Settlement]) -> Screen:
    text = lines(
        _("💸 These payments and requests are still open. Tap one for its card."),
        *(payment_line(_, who, each, who(each.payer_id)) for each in payments),
    )
    return Screen(text, _opening(_, who, payments))


def _opening(_: Words, who: Names, claims: Sequence[Settlement]) -> list[Row]:
    return [[button(payment_line(_, who, c, who(c.payer_id)), "open_claim", c.id)] for c in claims]


def payment_line(_: Words, who: Names, claim: Settlement, payer: str) -> Markup:
    return Markup("{} → {}: {}").format(payer, who(claim.recipient_id), _.money(claim.amount))


def claim_expired(_: Words, who: Names, claim: Settlement) -> Markup:
    if claim.is_unanswerable(who.roster):
        return _(
            "{to_payer}, your {amount} was not confirmed in time. Don’t pay it again.\n{advice}",
            to_payer=who.adults(_, claim.payer_id, mention=True),
            amount=_.money(claim.amount),
            advice=nobody_can_answer(_, who, claim),
        )
    return _(
        "{to_payer}, your {amount} was not confirmed in time. Don’t pay it again: "
        "{to_recipient} can still tap <b>Received after all</b>, or <b>It never came</b>.",
        to_payer=who.adults(_, claim.payer_id, mention=True),
        to_recipient=who.adults(_, claim.recipient_id, mention=True),
        amount=_.money(claim.amount),
    )


def counted_once(_: Words, who: Names, payment: AnyPayment) -> Markup:
    facts = facts_of(_, who, payment)
    return _("{payer}’s {amount} to {recipient} is confirmed, and counts once.", **facts)
