"""Collections and a pot as sums: what is asked, claimed and paid, and what the plan may see."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

# In days.
REMINDERS, HOLD, IDLE = (1, 3, 6), 7, 30


class Due(Enum):
    LINE = "reminded of an unpaid line"
    DISPUTE = "reminded of a line's disputed payment"
    CLAIMS = "reminded to confirm a collection's payments"


@dataclass
class Sheet:
    organiser: str
    each: int
    is_pot: bool
    asked: dict
    paid: Counter = field(default_factory=Counter)
    # By payer: the amount, and a number that rises with every claim.
    claims: dict = field(default_factory=dict)
    # What the pot's spending adds to each net.
    spending: Counter = field(default_factory=Counter)
    spent: int = 0
    is_open: bool = True
    # It rises when the amount is edited.
    version: int = 0
    # The members of the organiser's wallet.
    own: frozenset = frozenset()
    # The days from which reminders count: of the lines, and by payer.
    asked_on: int = 0
    claimed_on: dict = field(default_factory=dict)
    disputed_on: dict = field(default_factory=dict)

    def left(self, name):
        return 0 if name in self.own else self.asked.get(name, 0) - self.paid[name]

    @property
    def holds(self):
        own = sum(self.asked.get(name, 0) for name in self.own)
        return own + self.paid.total() - self.spent

    def spend(self, sharers, share):
        self.spent += share * len(sharers)
        self.spending.update({self.organiser: share * len(sharers)})
        self.spending.subtract(dict.fromkeys(sharers, share))

    def nets(self):
        """A collection's line is a debt from the start. A pot's is none."""
        nets = Counter(self.spending)
        for name in {*self.asked, *self.paid} - {self.organiser}:
            moved = self.paid[name] - (0 if self.is_pot else self.asked[name])
            nets.update({name: moved, self.organiser: -moved})
        return nets


@dataclass
class Club:
    sheets: list = field(default_factory=list)
    # From everything outside collections and pots.
    other_nets: Counter = field(default_factory=Counter)
    claims_made: int = 0
    today: int = 0
    # Those who share a wallet, its holder first.
    couple: tuple = ()

    def wallet(self, name):
        return self.couple if name in self.couple else (name,)

    def by_wallet(self, nets):
        summed = Counter()
        for name, net in nets.items():
            summed[self.wallet(name)[0]] += net
        return {name: net for name, net in summed.items() if net}

    def nets(self, *, free=False):
        nets = Counter(self.other_nets)
        for sheet in self.sheets:
            if not (free and sheet.is_open):
                nets.update(sheet.nets())
        return {name: net for name, net in nets.items() if net}

    @property
    def pot(self):
        return next((each for each in self.sheets if each.is_pot and each.is_open), None)

    def start(self, sheet):
        sheet.asked_on = self.today
        self.sheets.append(sheet)

    def claim(self, sheet, name, version):
        """Each of these returns whether the rules let it through."""
        if not sheet.is_open or name in sheet.own or version != sheet.version:
            return False
        wallet = self.wallet(name)
        if not any(who in sheet.asked for who in wallet):
            sheet.asked[name] = sheet.each
            self._ask_for_more(sheet)
        unpaid = [who for who in wallet if sheet.left(who) and who not in sheet.claims]
        for who in unpaid:
            self.claims_made += 1
            sheet.claims[who] = sheet.left(who), self.claims_made
            sheet.claimed_on[who] = self.today
            sheet.disputed_on.pop(who, None)
        return bool(unpaid)

    def edit(self, sheet, each):
        if not sheet.asked:
            return
        sheet.each, sheet.asked = each, dict.fromkeys(sheet.asked, each)
        sheet.version += 1
        self._ask_for_more(sheet)

    def confirm_all(self, sheet, name, seen):
        """`seen` is how many claims had been made when the button was drawn."""
        shown = [payer for payer, (_, number) in sheet.claims.items() if number <= seen]
        if name not in sheet.own:
            return False
        for payer in shown:
            sheet.paid[payer] += sheet.claims.pop(payer)[0]
        return bool(shown)

    def dispute(self, sheet, name, payer):
        if name not in sheet.own:
            return False
        del sheet.claims[payer]
        # A claim whose hold has ended is only denied, and its line is unpaid like any other.
        if self.today < sheet.claimed_on[payer] + HOLD:
            sheet.disputed_on[payer] = self.today
        return True

    def opt_out(self, sheet, name):
        if not sheet.is_open or name in sheet.claims or sheet.paid[name]:
            return False
        return bool(sheet.asked.pop(name, None))

    def close(self, sheet):
        sheet.is_open = bool(sheet.claims)

    def wait(self, days):
        """Returns the reminders that are then due, each as its kind and who gets it."""
        passed = range(self.today + 1, self.today + days + 1)
        self.today += days

        def is_due(since):
            return any(since + later in passed for later in REMINDERS)

        return [due for sheet in self.sheets if sheet.is_open for due in self._due(sheet, is_due)]

    def _due(self, sheet, is_due):
        claimed = (sheet.claimed_on[payer] for payer in sheet.claims)
        if any(is_due(day) for day in claimed if self.today < day + HOLD):
            yield Due.CLAIMS, sheet.organiser
        sheet.disputed_on = {
            payer: day
            for payer, day in sheet.disputed_on.items()
            if sheet.left(payer) > 0 and self.today < day + IDLE
        }
        for wallet in {self.wallet(name) for name in sheet.asked}:
            unpaid = [who for who in wallet if sheet.left(who) > 0 and who not in sheet.claims]
            disputes = [sheet.disputed_on[who] for who in wallet if who in sheet.disputed_on]
            if unpaid and any(map(is_due, disputes or [sheet.asked_on])):
                yield Due.DISPUTE if disputes else Due.LINE, unpaid[0]

    def _ask_for_more(self, sheet):
        """Reminders that have ended start again."""
        if self.today >= sheet.asked_on + REMINDERS[-1]:
            sheet.asked_on = self.today
