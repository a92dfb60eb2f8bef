"""The two machines: which edges exist, who may take them, and what a card then offers."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from tests.simulator import wording
from tests.simulator.model import reminders
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.roles import Role, acts_for, answers_for

CANCEL_WINDOW = timedelta(minutes=30)
HOLD = timedelta(days=7)
IDLE = timedelta(days=30)

PAYER, RECIPIENT, SYSTEM = "payer", "recipient", "system"
OPEN = ("requested", "marked_paid", "disputed")

SETTLEMENT_EDGES = {
    ("new", "requested"): [RECIPIENT],
    ("new", "marked_paid"): [PAYER],
    ("new", "confirmed"): [RECIPIENT],
    ("requested", "requested"): [RECIPIENT],
    ("requested", "marked_paid"): [PAYER],
    ("requested", "confirmed"): [RECIPIENT],
    ("requested", "cancelled"): [PAYER, RECIPIENT, SYSTEM],
    ("requested", "expired"): [SYSTEM],
    ("marked_paid", "marked_paid"): [PAYER],
    ("marked_paid", "confirmed"): [RECIPIENT],
    ("marked_paid", "disputed"): [RECIPIENT],
    ("marked_paid", "cancelled"): [PAYER],
    ("marked_paid", "expired"): [SYSTEM],
    ("disputed", "marked_paid"): [PAYER],
    ("disputed", "confirmed"): [RECIPIENT],
    ("disputed", "cancelled"): [PAYER, SYSTEM],
    ("disputed", "expired"): [SYSTEM],
}
TRANSFER_EDGES = [
    ("initiated", "funds_reserved"),
    ("funds_reserved", "posted"),
    ("funds_reserved", "failed"),
    ("funds_reserved", "expired"),
    ("posted", "settled"),
    ("posted", "reversed"),
    ("settled", "reversed"),
]


def _settlement_edge(old, new, role):
    return f"settlement {old} → {new} by the {role}"


def _transfer_edge(old, new):
    return f"transfer {old} → {new}"


_EDGES = [
    *(_settlement_edge(*edge, role) for edge, roles in SETTLEMENT_EDGES.items() for role in roles),
    *(_transfer_edge(*edge) for edge in TRANSFER_EDGES),
]
Edge = Outcome("Edge", {edge: edge for edge in _EDGES})


@dataclass(frozen=True)
class Transfer:
    amount: int
    state: str
    # When the hold ends or, once it is posted, when it settles.
    due_at: datetime


@dataclass(frozen=True)
class Settlement:
    number: int
    payer: str
    recipient: str
    currency: str
    amount: int
    state: str = "new"
    transfers: tuple = ()
    trail: tuple = ()
    # The buttons of each version so far.
    faces: tuple = ()
    claimed_at: datetime | None = None
    changed_at: datetime | None = None
    # Since when it is in this state, and when someone is next reminded of it.
    turn_since: datetime | None = None
    remind_at: datetime | None = None
    # An expired claim that can still be received after all.
    is_lapsed: bool = False
    # It is left out of the plan until it is answered, or a newer claim takes its place.
    is_awaited: bool = False
    forgiven_at: datetime | None = None
    successor: int | None = None
    requested_at: datetime | None = None
    is_automatic: bool = False
    # Each amount that its recipient said had not arrived, and when.
    objections: tuple = ()
    denied_at: datetime | None = None
    # Who undid it, and when.
    undoing: tuple | None = None
    # False for a request that only an overpay limit made room for.
    had_debt: bool = True

    @property
    def transfer(self):
        return self.transfers[-1] if self.transfers else None

    @property
    def is_reversed(self):
        return self.state == "confirmed" and self.transfer.state == "reversed"

    @property
    def counts(self):
        return self.state == "confirmed" and not self.is_reversed

    @property
    def terms(self):
        return self.payer, self.recipient, self.currency

    @property
    def buttons(self):
        match self.state:
            case "requested" | "disputed":
                return wording.I_PAID, wording.CONFIRM, wording.CANCEL
            case "marked_paid":
                return wording.CONFIRM, wording.DISPUTE, wording.CANCEL
            case "confirmed" if not self.is_reversed:
                return (wording.UNDO,)
        if self.is_awaited:
            return wording.RECEIVED_AFTER_ALL, wording.NEVER_CAME, wording.ASK_AGAIN
        return (wording.RECEIVED_AFTER_ALL,) if self.is_lapsed else ()


def between(books, payer, recipient, currency):
    """Of the two wallets, newest first."""
    payers, recipients = books.wallet(payer), books.wallet(recipient)
    return [
        each
        for each in reversed(books.settlements.values())
        if each.payer in payers and each.recipient in recipients and each.currency == currency
    ]


def role_of(books, who, settlement, roles, *, confirming=False):
    """The first of these roles in which `who` may act, in person, for a partner or for a guest."""
    payer, recipient = settlement.payer, settlement.recipient
    if who is None:
        return SYSTEM
    for role, party in [(PAYER, payer), (RECIPIENT, recipient)]:
        if role in roles and who == party:
            return role
    if PAYER in roles and acts_for(books, who, payer, recipient):
        return PAYER
    if RECIPIENT in roles and answers_for(books, who, recipient, payer, confirming=confirming):
        return RECIPIENT
    raise Refused(Role.OWN_PAYMENT if confirming and who == payer else Role.WRONG_PERSON)


def permit(books, who, settlement, state):
    roles = SETTLEMENT_EDGES[settlement.state, state]
    return role_of(books, who, settlement, roles, confirming=state == "confirmed")


def advance(books, who, settlement, state, **changes):
    """Take an edge. `who` is None for the system."""
    role = permit(books, who, settlement, state)
    books.note(Edge(_settlement_edge(settlement.state, state, role)))
    amount = changes.get("amount", settlement.amount)
    trail = (*settlement.trail, [settlement.state, state, amount, who])
    since = settlement.turn_since if state == settlement.state else books.now
    remind_at = reminders.next_day(since, books.now) if state in OPEN else None
    settlement = replace(settlement, turn_since=since, remind_at=remind_at)
    return redraw(books, settlement, state=state, trail=trail, changed_at=books.now, **changes)


def redraw(books, settlement, **changes):
    """Store a new version, which makes every earlier button stale."""
    settlement = replace(settlement, **changes)
    faces = settlement.faces
    if settlement.number in books.redrawn:
        # Nobody got to see the version before.
        faces = (*faces[:-1], ())
    books.redrawn.append(settlement.number)
    return store(books, replace(settlement, faces=(*faces, settlement.buttons)))


def amend(books, settlement, *more_buttons, **changes):
    """Redraw the card under the same version."""
    settlement = replace(settlement, **changes)
    faces = (*settlement.faces[:-1], (*settlement.buttons, *more_buttons))
    return store(books, replace(settlement, faces=faces))


def store(books, settlement):
    books.settlements[settlement.number] = settlement
    return settlement


def start_transfer(books, settlement, amount):
    books.note(Edge(_transfer_edge("initiated", "funds_reserved")))
    hold = Transfer(amount, "funds_reserved", books.now + HOLD)
    return replace(settlement, transfers=(*settlement.transfers, hold))


def move_transfer(books, settlement, state, **changes):
    *earlier, transfer = settlement.transfers
    books.note(Edge(_transfer_edge(transfer.state, state)))
    return replace(settlement, transfers=(*earlier, replace(transfer, state=state, **changes)))
