"""The wording of the refusals of payments, reminders, write-offs and payment details."""

from markupsafe import Markup

from bot.chat.views.names import Names, as_typed
from bot.delivery.outbound.screen import lines
from bot.features.payments.views.notices import facts_of, nobody_can_answer
from bot.language.catalogs import Words, day_and_time, time_of
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.payments.model import refusals
from domain.payments.model.payto import Scheme

MOST_OTHERS_NAMED = 3


def explain_payments(_: Words, refusal: refusals.PaymentRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case refusals.PaymentToSelf():
            return _("That’s you! Name the other person: <code>/paid @ana 10</code>")
        case refusals.InsideWallet(payer_id, recipient_id):
            return _(
                "{payer} and {recipient} share a wallet, so there is nothing to settle between "
                "them. /wallet shows it.",
                payer=who(payer_id),
                recipient=who(recipient_id),
            )
        case refusals.NoSuchSettlement() | refusals.NoSuchStep() | refusals.NotDueYet():
            return _("That can’t be done with this payment any more.")
        case refusals.OverLine(payer_id, left):
            facts = {"name": who(payer_id), "amount": _.money(left)}
            return _("That is more than {name}’s line, which has {amount} left to pay.", **facts)
        case refusals.StaleCard():
            return _("This payment has changed since you saw it. Please look at it again.")
        case refusals.HoldEnded():
            return _(
                "The time to confirm this has run out. If the money came, tap “Received after all”."
            )
        case refusals.NotYourStep(member_ids):
            return _not_your_step(_, who, member_ids)
        case refusals.NobodyCanAnswer():
            return nobody_can_answer(_, who, refusal)
        case refusals.TooLateToCancel(recipient_id):
            return _("It is too late to cancel. Ask {name} to dispute it.", name=who(recipient_id))
        case refusals.TooLateToLower(recipient_id):
            return _(
                "It is too late to lower the amount. "
                "{name} can confirm what arrived, or dispute it.",
                name=who(recipient_id),
            )
        case refusals.TooLateToUndo(payer_id):
            return _("This payment is settled, so only {name} can undo it now.", name=who(payer_id))
        case refusals.MoreThanClaimed(claimed):
            return _("That is more than the {amount} that was sent.", amount=_.money(claimed))
        case refusals.NoteTooLong():
            return _("A note can have at most {most} characters.", most=limits.NOTE_CHARACTERS)
        case refusals.OverGuard():
            return over_guard(_, who, refusal)
        case refusals.NothingToPay(payer_id, recipient_id):
            return _(
                "{payer} has nothing to pay {recipient} right now. /settle shows who pays whom.",
                payer=who(payer_id),
                recipient=who(recipient_id),
            )
        case refusals.NoLongerDue():
            return no_longer_due(_)
        case refusals.AlreadyClaimed(recipient_id):
            return _(
                "That is noted already. It’s now for {name} to confirm.", name=who(recipient_id)
            )
        case refusals.ClaimIsWaiting(payer_id):
            return _(
                "{payer} says they have paid you. Please confirm or dispute that first.",
                payer=who(payer_id),
            )
        case refusals.OpenPaymentFirst(amount):
            return _(
                "Your newer payment of {amount} is still open. Ask again once that is answered.",
                amount=_.money(amount),
            )
        case refusals.NudgedRecently(member_id, until):
            return _(
                "{name} has had a reminder lately. You can send another after {moment}.",
                name=who(member_id),
                moment=day_and_time(_, group, until),
            )
        case refusals.QuietHours(until):
            return _(
                "🌙 It’s quiet hours here, so I sent no reminder. Ask me again after {time}.",
                time=time_of(_, group, until),
            )
        case refusals.RemindersPaused(member_id, None):
            return _("{name} has muted my reminders, so I sent none.", name=who(member_id))
        case refusals.RemindersPaused(member_id, until) if until:
            return _(
                "{name} has snoozed my reminders until {moment}, so I sent none.",
                name=who(member_id),
                moment=day_and_time(_, group, until),
            )
        case refusals.MoreThanOwed(debtor_id, most) if most.minor:
            return _(
                "You can forgive {name} at most {most}: <code>/forgive {typed} {figure}</code>",
                name=who(debtor_id),
                most=_.money(most),
                typed=as_typed(group.roster.successor(debtor_id)),
                figure=_.typed_money(most),
            )
        case refusals.MoreThanOwed(debtor_id):
            return _(
                "There is nothing to forgive {name}: nothing is owed, or they say it is paid.",
                name=who(debtor_id),
            )
        case refusals.NothingToUndo():
            return _("That has been undone already.")
        case refusals.TooLateToTakeBack(debtor_id):
            return _("It is too late to take that back. Only {name} can now.", name=who(debtor_id))
    raise NotImplementedError(refusal)


def no_longer_due(_: Words) -> Markup:
    return _(
        "That amount is no longer due, so I recorded nothing. "
        "If you sent money that isn’t counted yet, say /paid in the group."
    )


def over_guard(_: Words, who: Names, refusal: refusals.OverGuard) -> Markup:
    facts = {**facts_of(_, who, refusal), "fits": _.money(refusal.fits)}
    others = [
        _("{name} (up to {amount})", name=who(member_id), amount=_.money(amount))
        for member_id, amount in refusal.others[:MOST_OTHERS_NAMED]
    ]
    if refusal.fits.minor:
        reason = _("{amount} is too much: {payer} can pay {recipient} at most {fits}.", **facts)
        advice = _("The rest can go to {others}.", others=_.listed(others))
    else:
        reason = _("{payer} has nothing to pay {recipient}, so {amount} does not fit.", **facts)
        advice = _("{payer} can pay {others} instead.", others=_.listed(others), **facts)
    return lines(
        reason,
        _("{amount} is already waiting to be confirmed.", amount=_.money(refusal.payer_on_hold))
        if refusal.payer_on_hold.minor > 0
        else None,
        advice if others else None,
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


def explain_payto(_: Words, refusal: refusals.PayToRefusal, group: Group | None = None) -> Markup:
    match refusal:
        case refusals.BadAddress(scheme):
            return _bad_address(_, Scheme(scheme))
        case refusals.BadBic():
            return _(
                "That isn't a BIC. It has 8 or 11 letters and digits, such as NWBKGB2L, and your "
                "bank shows it beside your IBAN."
            )
        case refusals.CpfOrPhone(digits):
            phone, cpf = f"+55{digits}", f"{digits[:3]}.{digits[3:6]}.{digits[6:9]}-{digits[9:]}"
            return _(
                "Is that a phone number or a CPF? For a phone, send <code>/payto pix {phone}</code>"
                "\nFor a CPF, send <code>/payto pix {cpf}</code>",
                phone=phone,
                cpf=cpf,
            )
        case refusals.DetailsTooLong(most_characters):
            return _.ngettext(
                "That is too long to save. Keep your payment details to {count} character.",
                "That is too long to save. Keep your payment details to {count} characters.",
                most_characters,
            )
        case refusals.HolderTooLong(most_characters):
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
