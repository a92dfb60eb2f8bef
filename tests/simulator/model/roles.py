"""Who may act for whom."""

from tests.simulator.model.outcomes import Outcome


class Role(Outcome):
    WRONG_PERSON = "refused: not this person's step"
    OWN_PAYMENT = "refused: a payer confirms their own payment"
    PARTNER = "an adult acted for their wallet"
    STOOD_IN = "a third member stood in for a guest"
    OTHER_PARTY_STOOD_IN = "the other party stood in for a guest"


def acts_for(books, who, party, other_party, *, confirming=False):
    if who == party:
        return True
    other_side = books.wallet(other_party)
    if party not in other_side and books.adults(party):
        if who in books.adults(party):
            books.note(Role.PARTNER)
        return who in books.adults(party)
    guest = books.members[party]
    if guest.on_telegram:
        return False
    third_members = [name for name in books.current_users if name not in other_side]
    if who in third_members:
        books.note(Role.STOOD_IN)
        return True
    is_other_party = who == books.adult(other_party)
    if not third_members and is_other_party and not (confirming and guest.has_username):
        books.note(Role.OTHER_PARTY_STOOD_IN)
        return True
    return False


def answers_for(books, who, recipient, payer, *, confirming=False):
    """Nobody in a wallet stands in for someone whom it pays."""
    if who != recipient and payer in books.wallets and who in books.wallet(payer):
        return False
    return acts_for(books, who, recipient, payer, confirming=confirming)


def is_unanswerable(books, claim):
    """A wallet has paid a guest, and all who are in the chat belong to it."""
    needs_a_stand_in = not (
        books.members[claim.recipient].on_telegram or books.adults(claim.recipient)
    )
    is_everyone = set(books.current_users) <= set(books.wallets.get(claim.payer, ()))
    return needs_a_stand_in and is_everyone
