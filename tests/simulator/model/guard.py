"""How much may be paid, by nets, holds and overpay limits."""

from collections import Counter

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
    ONE_WALLET = "refused: nothing is paid inside a wallet"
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
    return min(-books.wallet_net(payer, currency), books.wallet_net(recipient, currency))


def own_rooms(books, name, currency, holds):
    """What this member's wallet has left to pay, and to receive."""
    wallet, net = books.wallet(name), books.wallet_net(name, currency)
    outgoing = sum(hold.amount for hold in holds if hold.payer in wallet)
    incoming = sum(hold.amount for hold in holds if hold.recipient in wallet)
    return -net - outgoing, net - incoming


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


def wallets_after_holds(books, currency):
    """By holder."""
    nets = Counter()
    for name, net in nets_after_holds(books, currency).items():
        nets[books.holder(name)] += net
    return {name: net for name, net in nets.items() if net}


def require_two_wallets(books, payer, recipient):
    if recipient in books.wallet(payer):
        raise Refused(Guard.ONE_WALLET)


def rooms(books, payer, recipient, currency, holds):
    return [
        own_rooms(books, name, currency, holds)[side]
        + max(books.overpay.get((each, currency), 0) for each in books.wallet(name))
        for side, name in enumerate([payer, recipient])
    ]


def room(books, payer, recipient, currency):
    return min(rooms(books, payer, recipient, currency, live_holds(books, currency)))


def require_room(books, settlement, amount, *, on_top_of=0, reserves=True):
    """Whether it took an agreed excess. The settlement's own hold is replaced, so not counted."""
    require_two_wallets(books, settlement.payer, settlement.recipient)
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


def choices_for_the_whole(choices, counted, amount):
    """The choices for a part, where `counted` of the reported amount has fitted already."""
    fits = counted + choices.get(wording.MAKE_IT_FIT, {}).get("amount", 0)
    anyway = {wording.RECORD_ANYWAY: {"anyway": True, "amount": amount}}
    return {wording.MAKE_IT_FIT: {"amount": fits}} | anyway if fits else anyway


def set_limit(books, who, names, currency, amount):
    if names != [who] and not books.members[who].is_admin:
        raise Refused(Guard.LIMIT_NOT_THEIRS)
    for name in names:
        books.overpay[name, currency] = amount
    books.note(Guard.LIMIT_SET)
