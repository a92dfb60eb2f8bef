"""Who may act for whom."""

from tests.simulator.model.outcomes import Outcome


class Role(Outcome):
    WRONG_PERSON = "refused: not this person's step"
    OWN_PAYMENT = "refused: a payer confirms their own payment"
    STOOD_IN = "a third member stood in for a guest"
    OTHER_PARTY_STOOD_IN = "the other party stood in for a guest"


def acts_for(books, who, party, other_party, *, confirming=False):
    if who == party:
        return True
    guest = books.members[party]
    if guest.on_telegram:
        return False
    third_members = [name for name in books.current_users if name != other_party]
    if who in third_members:
        books.note(Role.STOOD_IN)
        return True
    if not third_members and who == other_party and not (confirming and guest.has_username):
        books.note(Role.OTHER_PARTY_STOOD_IN)
        return True
    return False
