"""The Change menu of an expense's card, and that of a draft."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines
from bot.features.expenses.views.card import ExpenseCard
from bot.features.expenses.views.drafts import ProposalText, fitted, line_label
from bot.features.expenses.views.summaries import category_label
from bot.language.catalogs import Words
from bot.language.values.lookups import CATEGORIES
from domain.expenses.model.expenses import Terms
from domain.expenses.model.proposals import LineKind, kind_of

PEOPLE_A_PAGE = 20


@dataclass
class _Menu:
    _: Words
    who: Names
    terms: Terms
    kind: LineKind
    heading: Markup
    # The first two arguments of each button.
    subject: tuple[int, int]
    back: InlineKeyboardButton

    @property
    def _roles(self) -> tuple[Markup, Markup]:
        """What the payer and the sharers are called."""
        _ = self._
        return {
            LineKind.EXPENSE: (_("Who paid"), _("Who shares")),
            LineKind.REFUND: (_("Who got it"), _("Who shares")),
            LineKind.DEBT: (_("Who is owed"), _("Who owes")),
            LineKind.REPAYMENT: (_("Who paid"), _("Who got it")),
        }[self.kind]

    def _pick_one(
        self,
        role: Markup,
        page: int,
        paging: str,
        action: str,
        arguments: Callable[[int], tuple[int, ...]] = lambda member_id: (member_id,),
    ) -> Screen:
        rows = self._people(
            page, paging, lambda i: self._button(self.who(i), action, *arguments(i))
        )
        return self._screen(Markup("<b>{}:</b>").format(role), [*rows, [self.back]])

    def _pick_sharers(
        self, picked: Collection[int], page: int, paging: str, action: str, save: Row
    ) -> Screen:
        def tick(member_id: int) -> InlineKeyboardButton:
            is_on = member_id in picked
            label = f"{'✅' if is_on else '⬜'} {self.who(member_id)}"
            return self._button(label, action, page, member_id, int(not is_on))

        _ = self._
        hint = _("<b>Who shares?</b> With other people ticked, saving makes the shares equal.")
        if self.terms.split.is_by_weight:
            hint = _("<b>Who shares?</b> Tick them, then save.")
        return self._screen(hint, [*self._people(page, paging, tick), [self.back, *save]])

    def _people(
        self, page: int, paging: str, key_for: Callable[[int], InlineKeyboardButton]
    ) -> list[Row]:
        """One page of the members, and of any others who have a part in these terms."""
        _, roster = self._, self.who.roster
        involved = {roster.successor(member_id).id for member_id, _currency in self.terms.accounts}
        offered = [member.id for member in roster if member.is_active or member.id in involved]
        pages = in_rows(offered, PEOPLE_A_PAGE)
        page = max(0, min(page, len(pages) - 1))
        arrows = [self._button(_("‹ Previous"), paging, page - 1)] if page else []
        if page + 1 < len(pages):
            arrows.append(self._button(_("More ›"), paging, page + 1))
        rows: list[Row] = [*in_rows(map(key_for, pages[page]), 2)]
        return [*rows, arrows] if arrows else rows

    def _button(self, label: str, action: str, *arguments: int | str) -> InlineKeyboardButton:
        return button(label, action, *self.subject, *arguments)

    def _screen(self, hint: Markup, rows: list[Row]) -> Screen:
        return Screen(lines(self.heading, "", hint), rows)


class ExpenseMenu(_Menu):
    def __init__(self, card: ExpenseCard) -> None:
        _, terms, self.number = card._, card.expense.terms, card.expense.number
        subject, back = (
            (self.number, card.expense.version),
            button(_("‹ Back"), "card", self.number),
        )
        super().__init__(_, card.who, terms, kind_of(terms), card.facts(), subject, back)

    def topics(self) -> Screen:
        _, (payers, sharers) = self._, self._roles
        hint = _(
            "What should change? For the amount, title or date, type it: "
            "<code>/edit {number} 36 pasta yesterday</code>",
            number=self.number,
        )
        paid = self._button(payers, "payers", 0)
        if self.terms.split.debt:
            return self._screen(hint, [[self._button(sharers, "debtors", 0), paid], [self.back]])
        people = [paid, self._button(sharers, "sharers")]
        return self._screen(hint, [people, [self._button(_("Category"), "categories"), self.back]])

    def payers(self, page: int) -> Screen:
        return self._pick_one(self._roles[0], page, "payers", "payer")

    def debtors(self, page: int) -> Screen:
        return self._pick_one(self._roles[1], page, "debtors", "debtor")

    def sharers(self, picked: Collection[int], page: int) -> Screen:
        save = self._button(self._("💾 Save"), "sharers_save")
        return self._pick_sharers(picked, page, "sharers_page", "sharer", [save])

    def categories(self) -> Screen:
        _ = self._
        keys = [self._button(category_label(_, each), "category", each) for each in CATEGORIES]
        keys += [self._button(_("No category"), "category", ""), self.back]
        hint = _(
            "<b>Which category?</b> For one of your own: <code>/edit {number} #pets</code>",
            number=self.number,
        )
        return self._screen(hint, [*in_rows(keys, 2)])


class DraftMenu(_Menu):
    def __init__(self, text: ProposalText, draft_id: int, version: int, place: int) -> None:
        """`place` is that of the line that is being changed."""
        _, self.item = text._, text.proposal.items[place]
        self.text, self.draft_id, self.version = text, draft_id, version
        self.has_one_line = len(text.proposal.items) == 1
        heading = lines(_("<i>Not recorded yet</i>"), text.item(self.item))
        subject, back = (draft_id, place), button(_("‹ Back"), "draft", draft_id)
        super().__init__(_, text.who, self.item.terms, self.item.kind, heading, subject, back)

    def lines(self) -> Screen:
        rows = [
            [button(line_label(self._, item), "draft_line", self.draft_id, place)]
            for place, item in enumerate(self.text.proposal.items)
        ]
        text = lines(fitted(self.text.text), "", self._("<b>Which line should change?</b>"))
        return Screen(text, [*rows, [self.back]])

    def topics(self) -> Screen:
        _, (payers, sharers) = self._, self._roles
        keys = [
            self._button(_("Amount"), "draft_amount"),
            self._button(_("Kind"), "draft_kinds"),
            self._button(payers, "draft_payers", 0),
            self._button(sharers, "draft_sharers", 0),
        ]
        hint = _("<b>What should change?</b>")
        if self.has_one_line:
            typed = _("You can also reply to this message: <code>45, paid by Ben</code>")
            hint = lines(hint, typed)
        return self._screen(hint, [*in_rows(keys, 2), [self.back]])

    def kinds(self) -> Screen:
        _ = self._
        names = {
            LineKind.EXPENSE: _("🧾 An expense"),
            LineKind.REFUND: _("💸 A refund"),
            LineKind.DEBT: _("🤝 A debt"),
        }
        if self.has_one_line:
            names[LineKind.REPAYMENT] = _("💶 A repayment")
        keys = (self._button(name, "draft_kind", kind) for kind, name in names.items())
        hint = _(
            "<b>What is it?</b> A refund is money back from a shop or a host. "
            "A debt is what one of you owes another. A repayment settles what is owed."
        )
        return self._screen(hint, [*in_rows(keys, 2), [self.back]])

    def payers(self, page: int) -> Screen:
        return self._pick_one(self._roles[0], page, "draft_payers", "draft_payer")

    def sharers(self, page: int) -> Screen:
        paging, action = "draft_sharers", "draft_sharer"
        if self.kind.is_between_two:
            return self._pick_one(self._roles[1], page, paging, action, lambda i: (page, i, 1))
        # Save must not record lines that this screen does not show.
        may_save = self.has_one_line and not self.item.fault
        save = button(self._("💾 Save"), "answer", self.draft_id, self.version, 0)
        picked = [portion.who for portion in self.terms.split.sharers]
        return self._pick_sharers(picked, page, paging, action, [save] if may_save else [])


def ask_amount(_: Words) -> Markup:
    return _("How much was it in all? Reply with the amount, such as <code>45</code>")


def pick_a_line(_: Words) -> Markup:
    return _("That draft has several lines. Tap <b>Change</b> on it, or edit your message.")


def how_to_answer(_: Words) -> Markup:
    return _(
        "Nothing is recorded yet. Tap <b>Save</b> if the draft is right, "
        "or reply with what is different: <code>45, paid by Ben</code>"
    )


def parts_in_old_currency(_: Words) -> Markup:
    return _(
        "It has exact amounts in the old currency, so give those again too: "
        "<code>30 USD for @ben=12 me</code>"
    )
