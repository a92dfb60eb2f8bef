"""Reports of a payment, typed or tapped."""

from tests.simulator import wording
from tests.simulator.model import deadlines, doubts, guard, steps
from tests.simulator.model.machines import (
    OPEN,
    PAYER,
    RECIPIENT,
    Settlement,
    advance,
    amend,
    between,
    permit,
    redraw,
    role_of,
)
from tests.simulator.model.outcomes import Asked, Outcome, Refused


class Report(Outcome):
    SHOWN_AGAIN = "the same amount showed the card again"
    RECEIVED_AFTER_ALL = "received after all"
    NEVER_CAME = "an expired claim never came"
    ASKED_AGAIN = "an expired claim was made again from its card"
    NEWER_IS_OPEN = "refused: asking again while a newer claim is open"
    REQUEST_REDUCED = "a receipt or a write-off lowered or closed a request"
    MORE_THAN_CLAIMED = "more arrived than was claimed"
    CLAIM_IN_THE_WAY = "refused: a request while a claim waits"
    BESIDE_A_PARTNERS = "a claim was made beside a partner's"
    STALE = "refused: a stale tap"
    OVERDUE = "refused: a tap on a hold that is overdue"


def paid(books, payer, recipient, currency, amount, tapper=None):
    """`tapper` is set for a line of the plan, which allows for all that the payer has reported."""
    guard.require_two_wallets(books, payer, recipient)
    terms = books.adult(payer, tapper), books.adult(recipient), currency
    who, is_line, amount = tapper or payer, bool(tapper), books.answers.get("amount", amount)
    known, waiting = _open(books, terms), _in_state(books, terms, "marked_paid")
    if waiting and is_line:
        return _add_to(books, who, waiting[0], amount, is_line=True)
    if not is_line:
        amount = doubts.uncounted_part(books, terms, _claims(books, terms), amount)
    if same := [each for each in waiting if each.amount == amount]:
        return _show_again(books, same[0], wording.ONE_MORE)
    if sum(each.amount for each in waiting) == amount:
        # They are only listed, so their cards stay as they are.
        return books.note(Report.SHOWN_AGAIN)
    if _is_known(books, terms, known, amount, is_line=is_line):
        return None
    is_partners = known and known.state == "disputed" and known.terms != terms
    is_in_doubt = known in waiting or (is_partners and known.amount != amount)
    if is_in_doubt and doubts.is_one_more(books, known):
        return _claim_more(books, who, terms, amount, is_rest=is_line)
    return _claim(books, who, terms, known or _new(books, terms, amount), amount, is_rest=is_line)


def request(books, payer, recipient, currency, amount):
    guard.require_two_wallets(books, payer, recipient)
    terms, amount = (books.adult(payer), recipient, currency), books.answers.get("amount", amount)
    settlement = _open(books, terms) or _new(books, terms, amount)
    if _in_state(books, terms, "marked_paid"):
        raise Refused(Report.CLAIM_IN_THE_WAY)
    if settlement.state == "disputed" or (settlement.state, settlement.amount) == (
        "requested",
        amount,
    ):
        _show_again(books, settlement)
    else:
        guard.require_room(books, settlement, amount, reserves=False)
        books.told.append(settlement.payer)
        facts = {
            "had_debt": guard.owed(books, *terms) > 0,
            "requested_at": settlement.requested_at or books.now,
        }
        advance(books, recipient, settlement, "requested", amount=amount, **facts)


def received(books, payer, recipient, currency, amount):
    guard.require_two_wallets(books, payer, recipient)
    terms, amount = (payer, recipient, currency), books.answers.get("amount", amount)
    amount = doubts.uncounted_part(books, terms, _claims(books, terms), amount)
    claim, alike = doubts.which_claim(books, _claims(books, terms), amount), []
    if not claim:
        alike = doubts.counted_lately(books, terms, amount)
    elif claim.is_lapsed or claim.amount != amount:
        alike = doubts.alike_since(books, terms, claim.claimed_at, amount)
    if counted := doubts.is_counted(books, alike, amount):
        if claim and claim.amount == amount:
            _close(books, claim, counted.number)
    elif claim:
        _resolve_all(books, recipient, claim, amount, terms)
    else:
        _receive_anew(books, recipient, terms, amount)


def tap(books, who, number, version, label, part=None):
    deadlines.as_a_write_finds(books, *books.settlements[number].terms)
    settlement = books.settlements[number]
    if version != len(settlement.faces):
        has_just_expired = settlement.is_lapsed and settlement.changed_at == books.now
        raise Refused(Report.OVERDUE if has_just_expired else Report.STALE)
    # A double tap may find that the first has taken the button away.
    if settlement.is_lapsed and label not in settlement.buttons:
        raise Refused(Report.STALE)
    amount = books.answers.get("amount", part or settlement.amount)
    match label:
        case wording.I_PAID | wording.ONE_MORE:
            _claim_by_button(books, who, settlement, amount)
        case wording.CONFIRM if settlement.state == "requested":
            _confirm_request(books, who, settlement, amount)
        case wording.CONFIRM | wording.PART_ARRIVED:
            steps.confirm(books, who, settlement, amount)
        case wording.DISPUTE:
            steps.dispute(books, who, settlement)
        case wording.CANCEL:
            steps.cancel(books, who, settlement)
        case wording.UNDO:
            steps.undo(books, who, settlement)
        case wording.RECEIVED_AFTER_ALL:
            _received_after_all(books, who, settlement, amount)
        case wording.NEVER_CAME:
            _never_came(books, who, settlement)
        case wording.ASK_AGAIN:
            _ask_again(books, who, settlement, amount)


def reduce_request(books, who, terms, amount):
    asked, payable = _open(books, terms), guard.payable(books, *terms)
    if not asked or asked.state != "requested" or amount != asked.amount == payable:
        return
    if (rest := min(asked.amount - amount, payable)) > 0:
        advance(books, who, asked, "requested", amount=rest, had_debt=True)
    else:
        advance(books, who, asked, "cancelled")
    books.note(Report.REQUEST_REDUCED)


def _is_known(books, terms, known, amount, *, is_line):
    """Whether it counts already, or is inside an open claim other than `known`."""
    alike = doubts.counted_lately(books, terms, amount, unless_claimed=is_line)
    if doubts.is_counted(books, alike, amount):
        return True
    claims = _in_state(books, terms, "disputed", *([] if is_line else ["marked_paid"]))
    if same := doubts.which_holds(books, [each for each in claims if each != known], amount):
        _show_again(books, same, *([wording.ONE_MORE] if same.state == "marked_paid" else []))
    return bool(same)


def _add_to(books, who, waiting, amount, *, is_line=False):
    if not _is_known(books, waiting.terms, waiting, amount, is_line=is_line):
        terms = books.adult(waiting.payer, who), *waiting.terms[1:]
        _claim_more(books, who, terms, amount, is_rest=is_line)


def _claim_more(books, who, terms, amount, *, is_rest):
    """Beside a partner's claim it stands alone."""
    own = _own(books, terms) or _new(books, terms, amount)
    earlier = own.amount if own.state == "marked_paid" else 0
    if own.state == "new":
        books.note(Report.BESIDE_A_PARTNERS)
    _claim(books, who, terms, own, amount, earlier, is_rest=is_rest)


def _claim(books, who, terms, settlement, amount, earlier=0, *, is_rest):
    """It takes the place of an expired claim of its amount, or of them all if it is for all."""
    awaited = [each for each in between(books, *settlement.terms) if each.is_awaited]
    payable = max(guard.payable(books, *settlement.terms), 0)
    own = _own(books, terms)
    held = own.amount if own and own.state == "marked_paid" else 0
    repeated = [each for each in awaited if each.amount == amount][:1]
    if is_rest and amount <= payable - sum(each.amount for each in awaited):
        repeated = []
    elif not repeated and earlier + amount >= payable + held:
        repeated = awaited
    total = earlier + amount
    steps.mark_paid(books, who, settlement, total, repeated, on_top_of=earlier, parties=terms)


def _claim_by_button(books, who, settlement, amount):
    permit(books, who, settlement, "marked_paid")
    if settlement.state == "marked_paid":
        _add_to(books, who, settlement, amount)
        return
    terms, alike = settlement.terms, []
    if settlement.state == "requested":
        terms = books.adult(settlement.payer, who), *terms[1:]
        alike = doubts.counted_lately(books, terms, amount, unless_claimed=True)
        alike += doubts.alike_since(books, terms, settlement.requested_at, amount)
    if not doubts.is_counted(books, alike, amount):
        _claim(books, who, terms, settlement, amount, is_rest=True)


def _confirm_request(books, who, asked, amount):
    permit(books, who, asked, "confirmed")
    lapsed = doubts.which_claim(books, _claims(books, asked.terms), amount)
    since = lapsed.claimed_at if lapsed else asked.requested_at
    if not doubts.is_counted(books, doubts.alike_since(books, asked.terms, since, amount), amount):
        steps.confirm(books, who, asked, amount)
        if lapsed:
            _close(books, lapsed, asked.number)


def _received_after_all(books, who, lapsed, amount):
    role_of(books, who, lapsed, [RECIPIENT], confirming=True)
    others = [c for c in _claims(books, lapsed.terms) if c.state in OPEN or not lapsed.is_awaited]
    other = doubts.first_meant(books, others)
    is_all_of_it = other and other.state in OPEN and other.amount == lapsed.amount
    since = [] if is_all_of_it else doubts.counted_since_claim(books, lapsed)
    if counted := doubts.is_counted(books, since, lapsed.amount):
        _close(books, lapsed, counted.number)
    elif other:
        _close(books, lapsed, _resolve_all(books, who, other, amount, lapsed.terms))
    else:
        _resolve(books, who, lapsed, amount, lapsed.terms)


def _never_came(books, who, lapsed):
    deadlines.as_a_write_finds(books, *lapsed.terms)
    role_of(books, who, lapsed, [RECIPIENT])
    amend(books, lapsed, is_awaited=False, denied_at=books.now)
    books.told.append(lapsed.payer)
    books.note(Report.NEVER_CAME)


def _ask_again(books, who, lapsed, amount):
    newer = _open(books, lapsed.terms)
    role_of(books, who, lapsed, [PAYER])
    if _in_state(books, lapsed.terms, "marked_paid", "disputed"):
        raise Refused(Report.NEWER_IS_OPEN)
    if counted := doubts.is_counted(
        books, doubts.counted_since_claim(books, lapsed), lapsed.amount
    ):
        return _close(books, lapsed, counted.number)
    claim = newer or _new(books, lapsed.terms, amount)
    steps.mark_paid(books, who, claim, amount, [lapsed], parties=lapsed.terms)
    return books.note(Report.ASKED_AGAIN)


def _resolve_all(books, who, claim, amount, terms):
    """Partners' claims may be parts of the amount too. The last takes what is left."""
    within = [claim]
    for other in _in_state(books, terms, "marked_paid", "disputed"):
        has_room = other != claim and sum(each.amount for each in within) < amount
        if has_room and doubts.first_meant(books, [other]):
            within.append(other)
    *whole, last = within
    counted = 0
    try:
        for each in whole:
            _resolve(books, who, each, each.amount, terms)
            counted += each.amount
        return _resolve(books, who, last, amount - counted, terms)
    except Asked as asked:
        if whole:
            asked.fails_transfer = False
            asked.choices = guard.choices_for_the_whole(asked.choices, counted, amount)
        raise


def _resolve(books, who, claim, amount, terms):
    """Returns the number of the settlement in which the claim now counts."""
    if claim.is_lapsed:
        _receive_anew(books, who, terms, amount)
        _close(books, claim, len(books.settlements))
        books.note(Report.RECEIVED_AFTER_ALL)
        return len(books.settlements)
    if claim.state == "marked_paid" and amount > claim.amount:
        # A hold captures no more than it holds, so the rest is a payment of its own.
        guard.require_room(books, claim, amount)
        rest = amount - claim.amount
        steps.confirm(books, who, _new(books, terms, rest), rest)
        steps.confirm(books, who, claim, claim.amount)
        books.note(Report.MORE_THAN_CLAIMED)
    else:
        steps.confirm(books, who, claim, amount)
    return claim.number


def _receive_anew(books, who, terms, amount):
    steps.confirm(books, who, _new(books, terms, amount), amount)
    reduce_request(books, who, terms, amount)


def _close(books, lapsed, successor):
    redraw(books, lapsed, is_lapsed=False, is_awaited=False, successor=successor)


def _open(books, terms):
    """That of these two people, or else one of their partners'."""
    return _own(books, terms) or next(iter(_in_state(books, terms, *OPEN)), None)


def _own(books, terms):
    return next((each for each in _in_state(books, terms, *OPEN) if each.terms == terms), None)


def _in_state(books, terms, *states):
    """Oldest first."""
    known = deadlines.as_a_write_finds(books, *terms)
    return [each for each in reversed(known) if each.state in states]


def _claims(books, terms):
    known = deadlines.as_a_write_finds(books, *terms)
    return [each for each in known if each.is_awaited or each.state in ("marked_paid", "disputed")]


def _new(books, terms, amount):
    return Settlement(len(books.settlements) + 1, *terms, amount)


def _show_again(books, settlement, *more_buttons):
    amend(books, settlement, *more_buttons)
    books.note(Report.SHOWN_AGAIN)
