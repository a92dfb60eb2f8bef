"""An expense's card while it is being changed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines
from bot.features.expenses.views.card import ExpenseCard
from bot.features.expenses.views.summaries import category_label
from bot.language.catalogs import Words
from bot.language.values.lookups import CATEGORIES
from domain.core.model.members import Roster
from domain.expenses.model.expenses import Split, Terms
from domain.expenses.model.proposals import LineKind, kind_of

PEOPLE_A_PAGE = 20


@dataclass(frozen=True, slots=True)
class ExpenseMenu:
    card: ExpenseCard

    def topics(self) -> Screen:
        _ = self.card._
        hint = _(
            "What should change? For the amount, title or date, type it: "
            "<code>/edit {number} 36 pasta yesterday</code>",
            number=self.card.expense.number,
        )
        payers, sharers = roles(_, kind_of(self.card.expense.terms))
        paid = self._button(payers, "payers", 0)
        if self.card.expense.terms.split.debt:
            return self._screen(hint, [[self._button(sharers, "debtors", 0), paid], [self._back]])
        people = [paid, self._button(sharers, "sharers")]
        return self._screen(hint, [people, [self._button(_("Category"), "categories"), self._back]])

    def payers(self, page: int) -> Screen:
        role, _other = roles(self.card._, kind_of(self.card.expense.terms))
        return self._pick_one(role, page, "payers", "payer")

    def debtors(self, page: int) -> Screen:
        _other, role = roles(self.card._, LineKind.DEBT)
        return self._pick_one(role, page, "debtors", "debtor")

    def sharers(self, picked: Collection[int], page: int) -> Screen:
        _ = self.card._

        def tick(member_id: int) -> InlineKeyboardButton:
            is_on = member_id in picked
            name = ticked(self.card.who(member_id), is_on=is_on)
            return self._button(name, "sharer", page, member_id, int(not is_on))

        hint = sharers_hint(_, self.card.expense.terms.split)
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

    def _pick_one(self, role: Markup, page: int, paging: str, action: str) -> Screen:
        rows = self._people(page, paging, lambda i: self._button(self.card.who(i), action, i))
        return self._screen(asking(role), [*rows, [self._back]])

    def _people(
        self, page: int, action: str, key_for: Callable[[int], InlineKeyboardButton]
    ) -> list[Row]:
        def turn_to(label: str, other_page: int) -> InlineKeyboardButton:
            return self._button(label, action, other_page)

        card = self.card
        return people_rows(card._, card.who.roster, card.expense.terms, page, key_for, turn_to)

    def _button(self, label: str, action: str, *arguments: int | str) -> InlineKeyboardButton:
        expense = self.card.expense
        return button(label, action, expense.number, expense.version, *arguments)

    def _screen(self, hint: Markup, rows: list[Row]) -> Screen:
        return Screen(lines(self.card.facts(), "", hint), rows)


def roles(_: Words, kind: LineKind) -> tuple[Markup, Markup]:
    """What the payer and the sharers of this kind are called."""
    match kind:
        case LineKind.REFUND:
            return _("Who got it"), _("Who shares")
        case LineKind.DEBT:
            return _("Who is owed"), _("Who owes")
        case LineKind.REPAYMENT:
            return _("Who paid"), _("Who got it")
    return _("Who paid"), _("Who shares")


def asking(role: Markup) -> Markup:
    return Markup("<b>{}:</b>").format(role)


def sharers_hint(_: Words, split: Split) -> Markup:
    if split.is_by_heads:
        return _("<b>Who shares?</b> Tick them, then save.")
    return _("<b>Who shares?</b> With other people ticked, saving makes the shares equal.")


def ticked(name: str, *, is_on: bool) -> str:
    return f"{'✅' if is_on else '⬜'} {name}"


def people_rows(
    _: Words,
    roster: Roster,
    terms: Terms,
    page: int,
    key_for: Callable[[int], InlineKeyboardButton],
    turn_to: Callable[[str, int], InlineKeyboardButton],
) -> list[Row]:
    """One page of the members, and of any others who have a part in these terms."""
    involved = {roster.successor(member_id).id for member_id, _currency in terms.accounts}
    offered = [member.id for member in roster if member.is_active or member.id in involved]
    pages = in_rows(offered, PEOPLE_A_PAGE)
    page = max(0, min(page, len(pages) - 1))
    arrows = [turn_to(_("‹ Previous"), page - 1)] if page else []
    if page + 1 < len(pages):
        arrows.append(turn_to(_("More ›"), page + 1))
    rows: list[Row] = [*in_rows(map(key_for, pages[page]), 2)]
    return [*rows, arrows] if arrows else rows
