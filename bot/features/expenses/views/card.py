"""An expense's card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import MOST_NAMED, Names
from bot.delivery.outbound.screen import Row, Screen, button, lines, shortened
from bot.features.expenses.views.facts import MOST_PAYERS, Facts, in_small_print
from bot.features.expenses.views.summaries import FEW, TITLE_IN_A_LIST, label, last_change
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Expense


@dataclass(frozen=True, slots=True)
class ExpenseCard:
    _: Words
    who: Names
    today: date
    others_in_chat: bool
    expense: Expense
    # Its previous version.
    before: Expense | None
    trip: str | None
    has_receipt: bool

    def draw_in(self, words: Words) -> Screen:
        return replace(self, _=words).draw()

    def draw(self) -> Screen:
        _, expense = self._, self.expense
        if expense.void:
            text = lines(
                Markup("<s>{}</s>").format(self._facts.headline()),
                Markup("<i>{} · {}</i>").format(
                    _("#{number}", number=expense.number),
                    last_change(_, self.who, self.before, expense),
                ),
            )
            restore = button(_("Bring it back"), "restore", expense.number, expense.version)
            return Screen(text, [[restore]])
        return Screen(
            lines(self.facts(), *remarks(_, self.who, [expense], self._invites)), self._rows()
        )

    def facts(self) -> Markup:
        return lines(
            self._facts.text(),
            in_small_print(self._small_print()),
            last_change(self._, self.who, self.before, self.expense),
        )

    @property
    def _facts(self) -> Facts:
        expense = self.expense
        told = frozenset(expense.terms.split.parties) - {expense.author_id}
        return Facts(self._, self.who, expense.terms, expense.division, told)

    @property
    def _invites(self) -> bool:
        return self.others_in_chat and self.expense.terms.split.everyone

    def _small_print(self) -> Iterator[str]:
        _, expense, facts = self._, self.expense, self._facts
        yield _("#{number}", number=expense.number)
        yield from facts.small_print(self.today)
        if self.trip:
            yield f"🧳 {shortened(self.trip, TITLE_IN_A_LIST)}"
        if (expense.origin or "").startswith("repeat:"):
            yield _("🔁 repeats")
        author = expense.author_id and self.who.roster.successor(expense.author_id).id
        if author and (author not in facts.paid or expense.terms.split.debt):
            yield _("added by {name}", name=self.who(author))

    def _rows(self) -> list[Row]:
        _, expense = self._, self.expense
        number, sharers = expense.number, len(expense.division.shares)
        main = [
            button(_("↩️ Undo"), "void", number, expense.version),
            button(_("✏️ Change"), "change", number, expense.version),
        ]
        if sharers > 1 or expense.terms.split.debt:
            main.append(button(_("🙅 Not me"), "not_me", number))
        extras: list[InlineKeyboardButton] = []
        if self._invites:
            extras.append(button(_("🙋 I'm in"), "share", number))
        if self.has_receipt:
            extras.append(button(_("📎 Receipt"), "receipt", number, 0))
        if sharers > MOST_NAMED:
            everyone = _.ngettext("👥 All {count}", "👥 All {count}", sharers)
            extras.append(button(everyone, "details", number, 0))
        elif expense.version > 2 or len(expense.division.paid) > MOST_PAYERS:
            extras.append(button(_("Details"), "details", number, 0))
        return [main, extras] if extras else [main]


def remarks(_: Words, who: Names, expenses: Sequence[Expense], invites: bool) -> Iterator[Markup]:
    """What a card says below its facts."""
    for twin in [each.lookalike for each in expenses if each.lookalike][:FEW]:
        yield _(
            "⚠️ {name} already added {expense} for {amount}. If it’s the same bill, undo one.",
            name=who(twin.author_id or 0),
            expense=label(_, twin),
            amount=_.money(twin.terms.amount),
        )
    excluded = {who.roster.successor(i) for each in expenses for i in each.terms.split.excluded}
    if strangers := sorted(member.id for member in excluded if not member.has_joined):
        yield _(
            "Left out, and not a member yet: {names}.", names=who.listed(_, strangers, most=FEW)
        )
    if invites:
        yield _("Others in this chat have not joined yet. Was this for you too? Tap <b>I'm in</b>.")
    if expenses[0].is_first_typed:
        yield _(
            "💡 A slip? Reply with what is different, like “it was 45”, or edit your message. "
            "Deleting it does nothing: I can’t see that."
        )
