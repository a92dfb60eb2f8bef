"""One group as it should stand. Records are immutable, so a copy to try a move on is cheap."""

from collections import Counter
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from fractions import Fraction

DECIMALS = {"EUR": 2, "JPY": 0}
HOME_CURRENCY = "EUR"


@dataclass(frozen=True)
class Member:
    name: str
    on_telegram: bool = True
    has_username: bool = True
    is_admin: bool = False
    is_current: bool = True
    weight: int | Fraction = 1
    confirms_automatically: bool = False
    # The name on Telegram of a guest who is known by another, and when the two became one.
    real_name: str | None = None
    merged_at: datetime | None = None


@dataclass(frozen=True)
class Entry:
    at: datetime
    currency: str
    nets: dict
    is_payment: bool


@dataclass
class Books:
    now: datetime
    members: dict
    # These three are by member and currency.
    nets: dict = field(default_factory=dict)
    rounded_down: dict = field(default_factory=dict)
    overpay: dict = field(default_factory=dict)
    # These four are by number, from 1.
    expenses: dict = field(default_factory=dict)
    settlements: dict = field(default_factory=dict)
    questions: dict = field(default_factory=dict)
    offers: dict = field(default_factory=dict)
    entries: list = field(default_factory=list)
    used_tokens: list = field(default_factory=list)
    refused_transfers: int = 0
    last_payment_at: datetime | None = None

    # Each of these belongs to one feature's module.
    objections: dict = field(default_factory=dict)
    had: dict = field(default_factory=dict)
    absences: dict = field(default_factory=dict)
    moves: list = field(default_factory=list)
    trip: object = None
    trip_changes: list = field(default_factory=list)
    preview_token: int | None = None
    schedule: object = None
    plan: list | None = None
    wallets: dict = field(default_factory=dict)
    former_wallets: list = field(default_factory=list)
    digest: object = None
    cooldowns: dict = field(default_factory=dict)
    paused: dict = field(default_factory=dict)
    has_statements: bool = True
    statement_due_at: datetime | None = None
    stated_entries: int = 0

    # The rest lasts for one move. `seen` is the bot's tables after it, or None in a rehearsal;
    # the model looks there only where the rules leave the bot a choice.
    seen: object = None
    answers: dict = field(default_factory=dict)
    answering: int | None = None
    happened: list = field(default_factory=list)
    told: list = field(default_factory=list)
    redrawn: list = field(default_factory=list)
    reminded: list = field(default_factory=list)

    def copy(self):
        twin = object.__new__(Books)
        values = twin.__dict__ = vars(self).copy()
        for name in _CONTAINERS:
            values[name] = values[name].copy()
        return twin

    def for_next_move(self, seen=None):
        books = self.copy()
        books.seen, books.answering = seen, None
        books.answers, books.happened, books.told, books.redrawn = {}, [], [], []
        books.reminded = []
        return books

    @property
    def users(self):
        """Those who can type and tap."""
        return [name for name, member in self.members.items() if member.on_telegram]

    @property
    def current(self):
        return [name for name, member in self.members.items() if member.is_current]

    @property
    def current_users(self):
        return [name for name in self.users if self.members[name].is_current]

    @property
    def guests(self):
        return [name for name, member in self.members.items() if not member.on_telegram]

    @property
    def admin(self):
        return next(name for name, member in self.members.items() if member.is_admin)

    def is_paused(self, name):
        return self.paused.get(name, self.now) > self.now

    def shown(self, name):
        """What the bot calls them."""
        member = self.members[name]
        return member.real_name if member.merged_at else name

    def net(self, name, currency):
        return self.nets.get((name, currency), 0)

    def wallet(self, name):
        """Its holder comes first: an adult and a current member if it has one, the earliest."""
        if name not in self.wallets:
            return [name]

        def rank(each):
            member = self.members[each]
            since = list(self.members).index(each)
            return not member.on_telegram, not member.is_current, bool(member.merged_at), since

        return sorted(self.wallets[name], key=rank)

    def holder(self, name):
        return self.wallet(name)[0]

    def adults(self, name):
        return [each for each in self.wallet(name) if self.members[each].on_telegram]

    def adult(self, name, who=None):
        """Who pays or is paid for them: `who` if of that wallet, and never its guest."""
        return next((each for each in (who, name) if each in self.adults(name)), self.holder(name))

    def wallet_net(self, name, currency):
        return sum(self.net(each, currency) for each in self.wallet(name))

    def post(self, currency, *movements, is_payment=False):
        """Each movement is a mapping of members to amounts."""
        entry = Counter()
        for movement in movements:
            entry.update(movement)
        assert entry.total() == 0, f"The model's own entry does not balance: {entry}"
        for name, amount in entry.items():
            self.nets[name, currency] = self.net(name, currency) + amount
        self.entries.append(Entry(self.now, currency, entry, is_payment))
        if is_payment:
            self.last_payment_at = self.now
        else:
            self.plan = None

    def change_member(self, name, **changes):
        self.members[name] = replace(self.members[name], **changes)

    def note(self, outcome):
        self.happened.append(outcome)


_CONTAINERS = [each.name for each in fields(Books) if each.type in (dict, list)]


def negated(amounts):
    return {name: -amount for name, amount in amounts.items()}
