"""An expense's card while it is being changed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.parsing.categories import CATEGORIES
from bot.views.categories import category_label
from bot.views.expenses import ExpenseCard
from bot.views.screen import Row, Screen, button, in_rows, lines

PEOPLE_A_PAGE = 20


@dataclass(frozen=True, slots=True)
class Menu:
    card: ExpenseCard

    def topics(self) -> Screen:
        _ = self.card._
        hint = _(
            "What should change? For the amount, title or date, type it: "
            "<code>/edit {number} 36 pasta yesterday</code>",
            number=self.card.expense.number,
        )
        people = [
            self._button(_("Who paid"), "payers", 0),
            self._button(_("Who shares"), "sharers"),
        ]
        return self._screen(hint, [people, [self._button(_("Category"), "categories"), self._back]])

    def payers(self, page: int) -> Screen:
        rows = self._people(
            page, "payers", lambda each: self._button(self.card.who(each), "payer", each)
        )
        return self._screen(self.card._("<b>Who paid?</b>"), [*rows, [self._back]])

    def sharers(self, picked: Collection[int], page: int) -> Screen:
        _ = self.card._

        def tick(member_id: int) -> InlineKeyboardButton:
            is_on = member_id in picked
            name = f"{'✅' if is_on else '⬜'} {self.card.who(member_id)}"
            return self._button(name, "sharer", page, member_id, int(not is_on))

        hint = (
            _("<b>Who shares?</b> Tick them, then save.")
            if self.card.expense.terms.split.is_by_heads
            else _("<b>Who shares?</b> With other people ticked, saving makes the shares equal.")
        )
        save = self._button(_("💾 Save"), "sharers_save")
        return self._screen(hint, [*self._people(page, "sharers_page", tick), [self._back, save]])

    def categories(self) -> Screen:
        _ = self.card._
        keys = [self._button(category_label(_, each), "category", each) for each in CATEGORIES]
        keys += [self._button(_("No category"), "category", ""), self._back]
        hint = _(
            "<b>Which category?</b> For one of your own: <code>/edit {number} #pets</code>",
            number=self.card.expense.number,
        )
        return self._screen(hint, [*in_rows(keys, 2)])

    @property
    def _back(self) -> InlineKeyboardButton:
        return button(self.card._("‹ Back"), "card", self.card.expense.number)

    def _people(
        self, page: int, action: str, key_for: Callable[[int], InlineKeyboardButton]
    ) -> list[Row]:
        _, roster, division = self.card._, self.card.who.roster, self.card.expense.division
        involved = {roster.successor(each).id for each in (*division.paid, *division.shares)}
        offered = [member.id for member in roster if member.is_active or member.id in involved]
        pages = in_rows(offered, PEOPLE_A_PAGE)
        page = max(0, min(page, len(pages) - 1))
        arrows = [self._button(_("‹ Previous"), action, page - 1)] if page else []
        if page + 1 < len(pages):
            arrows.append(self._button(_("More ›"), action, page + 1))
        rows: list[Row] = [*in_rows(map(key_for, pages[page]), 2)]
        return [*rows, arrows] if arrows else rows

    def _button(self, label: str, action: str, *arguments: int | str) -> InlineKeyboardButton:
        expense = self.card.expense
        return button(label, action, expense.number, expense.version, *arguments)

    def _screen(self, hint: Markup, rows: list[Row]) -> Screen:
        return Screen(lines(self.card.facts(), "", hint), rows)
