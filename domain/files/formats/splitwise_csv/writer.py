"""A group's history in Splitwise's layout."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from domain.core.model.members import Member, Roster
from domain.core.model.money import Currency, Money
from domain.files.formats.splitwise_csv import layout
from domain.files.model.snapshot import ExpenseVersions, Item, PastPayment, moved_by, title_of

Nets = dict[Currency, Counter[int]]


class CsvWriter:
    """A merged guest's part stands in the column of the member they became."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._roster = Roster(members)
        self._lines: list[tuple[date, str]] = []
        self._totals: Nets = defaultdict(Counter)

    def add(self, items: Iterable[Item]) -> None:
        for item in items:
            if not item.void:
                for currency, nets in self._nets(item).items():
                    self._add(item, currency, nets)

    def whole(self, today: date) -> bytes:
        """UTF-8, oldest row first. The total rows are dated `today`."""
        names = [layout.guarded(member.name) for member in self._roster]
        self._lines.sort(key=lambda line: line[0])
        totals = [
            _line(today, layout.TOTAL, " ", " ", *self._cells(currency, nets))
            for currency, nets in self._totals.items()
        ]
        rows = (text for _, text in self._lines)
        written = "".join([_line(*layout.HEADINGS, *names), "\n", *rows, "\n", *totals])
        # Without the byte order mark, Excel reads UTF-8 as a Windows code page.
        return written.encode("ascii" if written.isascii() else "utf-8-sig")

    def _nets(self, item: Item) -> Nets:
        nets: Nets = defaultdict(Counter)
        for (member_id, currency), minor in moved_by(item).items():
            nets[currency][self._roster.successor(member_id).id] += minor
        return nets

    def _add(self, item: Item, currency: Currency, nets: Counter[int]) -> None:
        cost = Money(sum(net for net in nets.values() if net > 0), currency)
        if isinstance(item, ExpenseVersions) and item.now.terms.split.debt:
            terms = item.now.terms
            day, title, label = terms.day, terms.title or layout.DEBT, layout.ADJUSTMENT
        elif isinstance(item, ExpenseVersions):
            terms = item.now.terms
            day, title, cost = terms.day, terms.title, terms.amount
            label = (
                layout.guarded_category(terms.category) if terms.category else layout.NO_CATEGORY
            )
        else:
            entry = item.entry
            day, title = entry.happened_on, title_of(entry) or layout.TITLES[entry.kind]
            label = layout.PAYMENT if isinstance(item, PastPayment) else layout.ADJUSTMENT
        if cost.minor:
            cells = self._cells(currency, nets)
            self._lines.append(
                (day, _line(day, layout.guarded(title), label, _figure(cost), *cells))
            )
            self._totals[currency].update(nets)

    def _cells(self, currency: Currency, nets: Mapping[int, int]) -> list[str]:
        return [currency.code, *(_figure(Money(nets.get(m.id, 0), currency)) for m in self._roster)]


def _line(*cells: object) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()


def _figure(amount: Money) -> str:
    return f"{amount.major:f}"
