"""Reminders: to whoever's turn it is, after 1, 3 and 6 days or by /nudge, under one cooldown."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from tests.simulator.model import guard
from tests.simulator.model.books import DECIMALS
from tests.simulator.model.outcomes import Outcome, Refused

DAYS = (1, 3, 6)
COOLDOWN = timedelta(hours=24)
MUTED = datetime.max.replace(tzinfo=UTC)


class Reminding(Outcome):
    TO_PAY = "reminded to pay"
    TO_CONFIRM = "reminded to confirm"
    AGAIN = "reminded again, after 3 or 6 days"
    OF_LESS = "reminded of less than was requested"
    NOTHING_LEFT = "no reminder: the debt is gone or on hold"
    COOLING = "no reminder: the cooldown runs"
    SNOOZED = "no reminder yet: snoozed"
    MUTED = "no reminder: muted"
    NUDGED = "nudged"
    JUST_AFTER = "reminded just after the cooldown"
    NUDGE_TOO_SOON = "refused: nudged within the cooldown"
    NUDGE_PAUSED = "refused: their reminders are paused"
    NUDGE_NOTHING = "refused: nothing to nudge about"


@dataclass(frozen=True)
class Reminder:
    who: str
    about: str
    # None for a nudge, whose amounts follow the bot's plan.
    currency: str | None = None
    amount: int | None = None


def next_day(since, now):
    """Days that were missed bring one reminder, not one each."""
    return next((at for days in DAYS if (at := since + timedelta(days=days)) > now), None)


def turn(settlement):
    """Whose turn it is, and who waits for them."""
    parties = settlement.payer, settlement.recipient
    return parties[::-1] if settlement.state == "marked_paid" else parties


def send_due(books):
    due = [_take_if_due(books, each) for each in list(books.settlements.values())]
    due = list(filter(None, due))
    sent = [each for each in due if not _is_cooling(books, each)]
    if sent != due:
        books.note(Reminding.COOLING)
    _send(books, sent)


def nudge(books, who, other):
    reminder = Reminder(books.adult(other), who)
    claims = (claim for currency in DECIMALS for claim in guard.live_holds(books, currency))
    has_claim = any(_is_between(books, claim, who, other) for claim in claims)
    if not has_claim and all(_left(books, other, who, currency) <= 0 for currency in DECIMALS):
        raise Refused(Reminding.NUDGE_NOTHING)
    if books.is_paused(reminder.who):
        raise Refused(Reminding.NUDGE_PAUSED)
    if _is_cooling(books, reminder):
        raise Refused(Reminding.NUDGE_TOO_SOON)
    _send(books, [reminder])
    books.note(Reminding.NUDGED)


def has_unanswered_claim(books, payer, recipient):
    return any(
        _is_between(books, claim, payer, recipient) and claim not in guard.live_holds(books, code)
        for code in DECIMALS
        for claim in guard.said_to_be_paid(books, code)
    )


def pause(books, who, span):
    """With no span, they are muted."""
    books.paused[who] = MUTED if span is None else books.now + span


def _take_if_due(books, settlement):
    if settlement.remind_at is None or settlement.remind_at > books.now:
        return None
    is_claim = settlement.state == "marked_paid"
    payer, recipient, currency = settlement.terms
    whose, about = turn(settlement)
    paused_until = books.paused.get(who := books.adult(whose), books.now)
    is_snoozed = books.now < paused_until < MUTED
    remind_at = paused_until if is_snoozed else next_day(settlement.turn_since, books.now)
    books.settlements[settlement.number] = replace(settlement, remind_at=remind_at)
    if paused_until > books.now:
        books.note(Reminding.SNOOZED if is_snoozed else Reminding.MUTED)
        return None

    amount = settlement.amount
    if not is_claim:
        amount = min(amount, _left(books, payer, recipient, currency))
    if amount <= 0:
        books.note(Reminding.NOTHING_LEFT)
        return None
    books.note(Reminding.TO_CONFIRM if is_claim else Reminding.TO_PAY)
    if amount < settlement.amount:
        books.note(Reminding.OF_LESS)
    if settlement.remind_at >= settlement.turn_since + timedelta(days=DAYS[1]):
        books.note(Reminding.AGAIN)
    return Reminder(who, about, currency, amount)


def _left(books, payer, recipient, currency):
    claims = guard.said_to_be_paid(books, currency)
    to_pay, _ = guard.own_rooms(books, payer, currency, claims)
    _, to_receive = guard.own_rooms(books, recipient, currency, claims)
    return min(to_pay, to_receive)


def _is_between(books, claim, payer, recipient):
    return claim.payer in books.wallet(payer) and claim.recipient in books.wallet(recipient)


def _wallets(books, reminder):
    return books.holder(reminder.who), books.holder(reminder.about)


def _is_cooling(books, reminder):
    return books.cooldowns.get(_wallets(books, reminder), books.now) > books.now


def _send(books, reminders):
    ends = filter(None, (books.cooldowns.get(_wallets(books, each)) for each in reminders))
    if any(books.now < end + timedelta(hours=1) for end in ends):
        books.note(Reminding.JUST_AFTER)
    books.reminded += reminders
    books.cooldowns |= {_wallets(books, each): books.now + COOLDOWN for each in reminders}
