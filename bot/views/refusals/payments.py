"""Why a payment, or a step of one, was turned down."""

from markupsafe import Markup

from bot.views.moments import day_and_time
from bot.views.people import Names
from bot.views.screen import lines
from bot.views.words import Words
from domain.model import limits
from domain.model.groups import Group
from domain.model.refusals import payments

MOST_OTHERS_NAMED = 3


def explain(_: Words, refusal: payments.PaymentRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case payments.PaymentToSelf():
            return _("That’s you! Name the other person: <code>/paid @ana 10</code>")
        case payments.NoSuchSettlement() | payments.NoSuchStep() | payments.NotDueYet():
            return _("That can’t be done with this payment any more.")
        case payments.StaleCard():
            return _("This payment has changed since you saw it. Please look at it again.")
        case payments.HoldEnded():
            return _(
                "The time to confirm this has run out. If the money came, tap “Received after all”."
            )
        case payments.NotYourStep(member_ids=member_ids):
            return _not_your_step(_, who, member_ids)
        case payments.TooLateToCancel(recipient_id=recipient_id):
            return _("It is too late to cancel. Ask {name} to dispute it.", name=who(recipient_id))
        case payments.TooLateToLower(recipient_id=recipient_id):
            return _(
                "It is too late to lower the amount. "
                "{name} can confirm what arrived, or dispute it.",
                name=who(recipient_id),
            )
        case payments.TooLateToUndo(payer_id=payer_id):
            return _("This payment is settled, so only {name} can undo it now.", name=who(payer_id))
        case payments.MoreThanClaimed(claimed=claimed):
            return _("That is more than the {amount} that was sent.", amount=_.money(claimed))
        case payments.NoteTooLong():
            return _("A note can have at most {most} characters.", most=limits.NOTE_CHARACTERS)
        case payments.OverGuard():
            return over_guard(_, who, refusal)
        case payments.NothingToPay(payer_id=payer_id, recipient_id=recipient_id):
            return _(
                "{payer} has nothing to pay {recipient} right now. /settle shows who pays whom.",
                payer=who(payer_id),
                recipient=who(recipient_id),
            )
        case payments.ClaimIsWaiting(payer_id=payer_id):
            return _(
                "{payer} says they have paid you. Please confirm or dispute that first.",
                payer=who(payer_id),
            )
        case payments.OpenPaymentFirst(amount=amount):
            return _(
                "Your newer payment of {amount} is still open. Ask again once that is answered.",
                amount=_.money(amount),
            )
        case payments.NudgedRecently(member_id=member_id, until=until):
            return _(
                "{name} has had a reminder lately. You can send another after {moment}.",
                name=who(member_id),
                moment=day_and_time(_, group, until),
            )
    raise NotImplementedError(refusal)


def over_guard(_: Words, who: Names, refusal: payments.OverGuard) -> Markup:
    facts = {
        "payer": who(refusal.payer_id),
        "recipient": who(refusal.recipient_id),
        "amount": _.money(refusal.amount),
        "fits": _.money(refusal.fits),
    }
    others = [
        _("{name} (up to {amount})", name=who(member_id), amount=_.money(amount))
        for member_id, amount in refusal.others[:MOST_OTHERS_NAMED]
    ]
    if refusal.fits.minor:
        reason = _("{amount} is too much: {payer} can pay {recipient} at most {fits}.", **facts)
        way_on = _("The rest can go to {others}.", others=_.listed(others))
    else:
        reason = _("{payer} has nothing to pay {recipient}, so {amount} does not fit.", **facts)
        way_on = _("{payer} can pay {others} instead.", others=_.listed(others), **facts)
    return lines(
        reason,
        _("{amount} is already waiting to be confirmed.", amount=_.money(refusal.payer_on_hold))
        if refusal.payer_on_hold.minor > 0
        else None,
        way_on if others else None,
    )


def _not_your_step(_: Words, who: Names, member_ids: tuple[int, ...]) -> Markup:
    if len(member_ids) == 2:
        first, second = map(who, member_ids)
        return _("Only {first} or {second} can do that.", first=first, second=second)
    if not member_ids:
        return _("That happens by itself, when it is due.")
    if who.roster.successor(member_ids[0]).is_guest:
        return _(
            "That is for {name}, or for another member who is not part of this payment.",
            name=who(member_ids[0]),
        )
    return _("Only {name} can do that.", name=who(member_ids[0]))
