"""Who should be reminded of what, and when not."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta

from domain.core.model.groups import Group
from domain.core.model.money import Currency, Money
from domain.payments.model.balances import Balances
from domain.payments.model.lines import UnpaidLine
from domain.payments.model.plan import Plan
from domain.payments.model.settlements import Settlement, State

EVENING = time(22)
MORNING = time(8)


@dataclass(frozen=True, slots=True)
class Reminder:
    """`member_id` is reminded, and `about_id` is waiting for them."""

    member_id: int
    about_id: int
    amount: Money
    settlement: Settlement | None = None
    # The first of the wallet's lines in a collection. The amount is for all of them.
    line: UnpaidLine | None = None

    @property
    def collection_id(self) -> int | None:
        its = self.line or self.settlement
        return its.collection_id if its else None

    @property
    def is_to_pay(self) -> bool:
        """If not, the member is asked whether a payment has arrived."""
        return self.settlement is None or self.settlement.state in (State.REQUESTED, State.DISPUTED)


def quiet_until(group: Group, now: datetime) -> datetime | None:
    """The end of the group's quiet hours, if they are running. They need a time zone."""
    local = now.astimezone(group.zone)
    if not (group.timezone and group.quiet_hours) or MORNING <= local.time() < EVENING:
        return None
    day = local.date() + timedelta(days=local.time() >= EVENING)
    return datetime.combine(day, MORNING, group.zone).astimezone(UTC)


def reminder_for(settlement: Settlement, balances: Balances) -> Reminder | None:
    """Nobody is reminded of a debt that is gone, on hold, or said to be paid."""
    turn_id, about_id = settlement.turn
    turn = balances.roster.adult_id(turn_id), about_id
    if settlement.state is State.MARKED_PAID:
        is_live = settlement in balances.on_hold
        return Reminder(*turn, settlement.amount, settlement) if is_live else None
    for owed in balances.left_to_pay(settlement.payer_id, settlement.recipient_id):
        if owed.currency == settlement.amount.currency:
            return Reminder(*turn, min(owed, settlement.amount), settlement)
    return None


def line_reminders(balances: Balances) -> list[Reminder]:
    """Each claim on a line, and then what each wallet has left to pay in each collection."""
    roster = balances.roster
    claims = [
        Reminder(roster.adult_id(claim.recipient_id), claim.payer_id, claim.amount, claim)
        for claim in balances.line_claims
    ]
    disputes = {
        (each.collection_id, roster.holder_id(each.payer_id)): each
        for each in balances.line_payments
        if each.state is State.DISPUTED
    }
    to_pay: dict[tuple[int, int], Reminder] = {}
    for line in balances.lines_to_pay:
        key = line.collection_id, roster.holder_id(line.payer_id)
        if known := to_pay.get(key):
            to_pay[key] = replace(known, amount=known.amount + line.left)
        else:
            payer_id = roster.adult_id(line.payer_id)
            to_pay[key] = Reminder(payer_id, line.recipient_id, line.left, disputes.get(key), line)
    return [*claims, *to_pay.values()]


def due_line_reminders(
    balances: Balances, collection_ids: Collection[int], due: Sequence[Settlement]
) -> list[Reminder]:
    """The late payers of these collections, and those whose turn it is in the `due` payments.

    One claim that is due brings along the others of its collection, whose cooldown then starts.
    So an organiser gets one reminder for them all.
    """
    due_ids = {each.id for each in due}
    called_ids = {each.collection_id for each in due if each.state is State.MARKED_PAID}

    def is_due(reminder: Reminder) -> bool:
        if not (payment := reminder.settlement):
            return reminder.collection_id in collection_ids
        if payment.state is State.MARKED_PAID:
            return payment.collection_id in called_ids
        return payment.id in due_ids

    return list(filter(is_due, line_reminders(balances)))


def tasks_of(member_id: int, balances: Balances, plan: Plan) -> list[Reminder]:
    """What waits for a member's wallet: claims to answer, requests, then lines of the plan."""
    holder = balances.roster.holder_id
    holder_id, member_id = holder(member_id), balances.roster.adult_id(member_id)
    asked = [
        replace(reminder, member_id=member_id)
        for settlement in balances.unfinished
        if settlement.is_open and holder(settlement.turn[0]) == holder_id
        if (reminder := reminder_for(settlement, balances))
    ]
    requests = [reminder for reminder in asked if reminder.is_to_pay]
    requested = {(holder(request.about_id), request.amount.currency) for request in requests}
    planned = [
        Reminder(member_id, line.recipient, Money(line.minor, currency))
        for currency, lines in plan.items()
        for line in lines
        if line.payer == holder_id and (line.recipient, currency) not in requested
    ]
    expired = [
        Reminder(member_id, claim.payer_id, claim.amount, claim)
        for claim in balances.unconfirmed
        if holder(claim.recipient_id) == holder_id
    ]
    claims = [reminder for reminder in asked if not reminder.is_to_pay]
    of_lines = [
        replace(reminder, member_id=member_id)
        for reminder in line_reminders(balances)
        if holder(reminder.member_id) == holder_id
    ]
    return claims + expired + _within_the_debt(requests + planned, balances) + of_lines


def _within_the_debt(debts: Sequence[Reminder], balances: Balances) -> list[Reminder]:
    """A request need not follow the plan, and nobody is asked for more than they owe in all."""
    left: dict[Currency, int] = {}
    kept = []
    for debt in debts:
        currency = debt.amount.currency
        left.setdefault(currency, balances.left_in_all(debt.member_id, currency).minor)
        if (minor := min(left[currency], debt.amount.minor)) > 0:
            left[currency] -= minor
            kept.append(replace(debt, amount=Money(minor, currency)))
    return kept
