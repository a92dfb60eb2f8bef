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

    def left(self, name):
        return 0 if name == self.organiser else self.asked.get(name, 0) - self.paid[name]

    @property
    def holds(self):
        own = self.asked.get(self.organiser, 0)
        return own + self.paid.total() - self.spent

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

    def nets(self, *, free=False):
        nets = Counter(self.other_nets)
        for sheet in self.sheets:
            if not (free and sheet.is_open):
                nets.update(sheet.nets())
        return {name: net for name, net in nets.items() if net}

    @property
    def pot(self):
        return next((each for each in self.sheets if each.is_pot and each.is_open), None)

    def claim(self, sheet, name):
        """Each of these returns whether the rules let it through."""
        if not sheet.is_open or name == sheet.organiser or name in sheet.claims:
            return False
        sheet.asked.setdefault(name, sheet.each)
        if sheet.left(name):
            self.claims_made += 1
            sheet.claims[name] = sheet.left(name), self.claims_made
        return name in sheet.claims

    def confirm_all(self, sheet, name, seen):
        """`seen` is how many claims had been made when the button was drawn."""
        shown = [payer for payer, (_, number) in sheet.claims.items() if number <= seen]
        if name != sheet.organiser:
            return False
        for payer in shown:
            sheet.paid[payer] += sheet.claims.pop(payer)[0]
        return bool(shown)

    def dispute(self, sheet, name, payer):
        return name == sheet.organiser and bool(sheet.claims.pop(payer))

    def opt_out(self, sheet, name):
        if not sheet.is_open or name in sheet.claims or sheet.paid[name]:
            return False
        return bool(sheet.asked.pop(name, None))

    def close(self, sheet):
        sheet.is_open = bool(sheet.claims)
