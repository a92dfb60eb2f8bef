"""How much may be paid, by nets, holds and overpay limits."""

from tests.simulator import wording
from tests.simulator.model.outcomes import Asked, Outcome, Refused


class Guard(Outcome):
    PAYER_FULL = "asked: past the payer's room"
    RECIPIENT_FULL = "asked: past the recipient's room"
    HOLDS_IN_THE_WAY = "asked: it would fit but for other holds"
    NOTHING_TO_REQUEST = "refused: nothing to request"
    EXACT_FIT = "the most that fits was paid"
    WITHIN_OVERPAY = "an overpay limit made room"
    RECORDED_ANYWAY = "recorded anyway"
    LIMIT_SET = "overpay limit set"
    LIMIT_NOT_THEIRS = "refused: only admins set others' limits"


def live_holds(books, currency):
    return [
        each
        for each in books.settlements.values()
        if each.state == "marked_paid"
        and each.currency == currency
        and each.transfer.due_at > books.now
    ]


def said_to_be_paid(books, currency):
    """The live holds, then the unanswered claims."""
    claims = live_holds(books, currency)
    for each in books.settlements.values():
        is_overdue = each.state == "marked_paid" and each.transfer.due_at <= books.now
        if each.currency == currency and (each.is_awaited or is_overdue):
            claims.append(each)
    return claims


def owed(books, payer, recipient, currency):
    """What the nets alone leave to pay."""
    return min(-books.net(payer, currency), books.net(recipient, currency))


def own_rooms(books, name, currency, holds):
    """What this member has left to pay, and to receive."""
    outgoing = sum(hold.amount for hold in holds if hold.payer == name)
    incoming = sum(hold.amount for hold in holds if hold.recipient == name)
    return -books.net(name, currency) - outgoing, books.net(name, currency) - incoming


def payable(books, payer, recipient, currency):
    holds = live_holds(books, currency)
    to_pay, _ = own_rooms(books, payer, currency, holds)
    _, to_receive = own_rooms(books, recipient, currency, holds)
    return min(to_pay, to_receive)


def nets_after_holds(books, currency):
    nets = {name: books.net(name, currency) for name in books.members}
    for hold in said_to_be_paid(books, currency):
        nets[hold.payer] += hold.amount
        nets[hold.recipient] -= hold.amount
    return {name: net for name, net in nets.items() if net}


def rooms(books, payer, recipient, currency, holds):
    return [
        own_rooms(books, name, currency, holds)[side] + books.overpay.get((name, currency), 0)
        for side, name in enumerate([payer, recipient])
    ]


def room(books, payer, recipient, currency):
    return min(rooms(books, payer, recipient, currency, live_holds(books, currency)))


def require_room(books, settlement, amount, *, on_top_of=0, reserves=True):
    """Whether it took an agreed excess. The settlement's own hold is replaced, so not counted."""
    terms = settlement.payer, settlement.recipient, settlement.currency
    holds = [h for h in live_holds(books, settlement.currency) if h.number != settlement.number]
    payers, recipients = rooms(books, *terms, holds)
    most = min(payers, recipients)
    if amount <= most:
        if amount == most:
            books.note(Guard.EXACT_FIT)
        if amount > owed(books, *terms):
            books.note(Guard.WITHIN_OVERPAY)
        return False
    if books.answers.get("anyway"):
        books.note(Guard.RECORDED_ANYWAY)
        return True

    choices = {}
    if most > on_top_of:
        choices[wording.MAKE_IT_FIT] = {"amount": most - on_top_of}
    if reserves:
        choices[wording.RECORD_ANYWAY] = {"anyway": True, "amount": amount - on_top_of}
    if not choices:
        raise Refused(Guard.NOTHING_TO_REQUEST)
    outcome = Guard.PAYER_FULL if payers <= recipients else Guard.RECIPIENT_FULL
    if amount <= min(rooms(books, *terms, [])):
        outcome = Guard.HOLDS_IN_THE_WAY
    raise Asked(outcome, choices, fails_transfer=reserves)


def set_limit(books, who, names, currency, amount):
    if names != [who] and not books.members[who].is_admin:
        raise Refused(Guard.LIMIT_NOT_THEIRS)
    for name in names:
        books.overpay[name, currency] = amount
    books.note(Guard.LIMIT_SET)
