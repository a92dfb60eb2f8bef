"""The lists of expenses and of payments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, groupby

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Row, Screen, button, lines, plain, shortened, utf16_units
from bot.features.expenses.views.lists import number_buttons
from bot.features.expenses.views.summaries import (
    FEW,
    TITLE_IN_A_LIST,
    category_label,
    last_change,
    summary,
)
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Expense
from domain.reports.model import LATEST_PAYMENTS, PAGE, FoundExpenses, PaymentMade, Search

# What is left of a message's 4,096 units after the headings and the latest payments.
LIST_UNITS = 2200


@dataclass(frozen=True, slots=True)
class HistoryPage:
    """Rows come nearest to `cursor` first, with one more than a page if there is one."""

    _: Words
    who: Names
    today: date
    search: Search
    search_id: int
    cursor: int

    def of_expenses(self, found: FoundExpenses) -> Screen:
        _, payments = self._, found.payments
        drawn = {e.number: self._expense(e, found.previous.get(e.number)) for e in found.expenses}
        shown, arrows = self._page(drawn, "history")
        days = {each.number: each.terms.day for each in found.expenses}
        body = self._by_day(shown, drawn, days)
        rows = [*number_buttons(_, shown), arrows]
        if payments:
            body += [Markup(""), _("<b>Latest payments</b>")]
            body += map(self._payment, payments[:LATEST_PAYMENTS])
        if len(payments) > LATEST_PAYMENTS:
            rows.append([button(_("💸 All payments"), "payments_made", self.search_id, 0)])
        return self._screen(_("<b>Expenses</b>"), body, rows)

    def of_payments(self, found: Sequence[PaymentMade]) -> Screen:
        drawn = {payment.entry_id: self._payment(payment) for payment in found}
        shown, arrows = self._page(drawn, "payments_made")
        back = [button(self._("🧾 Expenses"), "history", self.search_id, 0)]
        body = [drawn[entry_id] for entry_id in shown] or [self._nothing()]
        return self._screen(self._("<b>Payments</b>"), body, [arrows, back])

    def _page(
        self, drawn: Mapping[int, Markup], action: str
    ) -> tuple[list[int], list[InlineKeyboardButton]]:
        """The ids that fit, newest first, and the buttons that lead on from them."""
        units = accumulate(utf16_units(plain(line)) for line in drawn.values())
        fitting = min(PAGE, sum(total <= LIST_UNITS for total in units))
        shown = [*drawn][:fitting]
        if self.cursor < 0:
            shown.reverse()
        has_more = len(drawn) > len(shown)
        arrows = []
        if shown and (self.cursor > 0 or (self.cursor < 0 and has_more)):
            arrows.append(button(self._("‹ Newer"), action, self.search_id, -shown[0]))
        if shown and (self.cursor < 0 or has_more):
            arrows.append(button(self._("Older ›"), action, self.search_id, shown[-1]))
        return shown, arrows

    def _by_day(
        self, shown: Sequence[int], drawn: Mapping[int, Markup], days: Mapping[int, date]
    ) -> list[Markup]:
        body = []
        for day, numbers in groupby(shown, days.__getitem__):
            body += [Markup(""), Markup("<b>{}</b>").format(self._.day(day, self.today))]
            body += (drawn[number] for number in numbers)
        return body or [self._nothing()]

    def _screen(self, title: Markup, body: Sequence[Markup], rows: Sequence[Row]) -> Screen:
        heading = Markup(" · ").join([title, *self._filters()])
        return Screen(lines(heading, *body), [row for row in rows if row])

    def _filters(self) -> Iterator[str]:
        _, search = self._, self.search
        if search.words:
            yield _("“{words}”", words=" ".join(search.words))
        if search.amount:
            yield search.amount.typed
        if search.payer_ids:
            yield _("paid by {names}", names=self.who.listed(_, search.payer_ids, most=2))
        if search.member_ids:
            yield _("with {names}", names=self.who.listed(_, search.member_ids, most=FEW))
        if search.category:
            yield category_label(_, search.category)
        if search.trip_name:
            yield f"🧳 {shortened(search.trip_name, TITLE_IN_A_LIST)}"
        if period := search.period:
            yield _.day(period.first) if period.days == 1 else _.period(period)

    def _nothing(self) -> Markup:
        if self.search == Search():
            return self._("Nothing here yet. Add an expense like this: <code>/add 30 pizza</code>")
        return self._(
            "Nothing matches. Try a word, an amount, a name, a category or a month: "
            "<code>/history @ben #food july</code>"
        )

    def _expense(self, expense: Expense, before: Expense | None) -> Markup:
        _, who = self._, self.who
        change = last_change(_, who, before, expense)
        note = Markup("<i>{}</i>").format(change) if change else None
        return lines(summary(_, who, expense), note)

    def _payment(self, payment: PaymentMade) -> Markup:
        return self._(
            "{payer} paid {recipient} {amount} · {day}",
            payer=self.who(payment.payer_id),
            recipient=self.who(payment.recipient_id),
            amount=self._.money(payment.amount),
            day=self._.day(payment.day, self.today),
        )
