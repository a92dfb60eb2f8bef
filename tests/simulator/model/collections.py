"""Collections and a pot as sums: what is asked, claimed and paid, and what the plan may see."""

from collections import Counter
from dataclasses import dataclass, field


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

    def claim(self, sheet, name, version):
        """Each of these returns whether the rules let it through."""
        if not sheet.is_open or name in sheet.own or version != sheet.version:
            return False
        wallet = self.wallet(name)
        if not any(who in sheet.asked for who in wallet):
            sheet.asked[name] = sheet.each
        unpaid = [who for who in wallet if sheet.left(who) and who not in sheet.claims]
        for who in unpaid:
            self.claims_made += 1
            sheet.claims[who] = sheet.left(who), self.claims_made
        return bool(unpaid)

    def edit(self, sheet, each):
        sheet.each, sheet.asked = each, dict.fromkeys(sheet.asked, each)
        sheet.version += 1

    def confirm_all(self, sheet, name, seen):
        """`seen` is how many claims had been made when the button was drawn."""
        shown = [payer for payer, (_, number) in sheet.claims.items() if number <= seen]
        if name not in sheet.own:
            return False
        for payer in shown:
            sheet.paid[payer] += sheet.claims.pop(payer)[0]
        return bool(shown)

    def dispute(self, sheet, name, payer):
        return name in sheet.own and bool(sheet.claims.pop(payer))

    def opt_out(self, sheet, name):
        if not sheet.is_open or name in sheet.claims or sheet.paid[name]:
            return False
        return bool(sheet.asked.pop(name, None))

    def close(self, sheet):
        sheet.is_open = bool(sheet.claims)
