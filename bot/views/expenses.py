"""An expense's card, and the questions that /add asks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median_high

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.views.categories import category_label
from bot.views.expense_lines import FEW, TITLE_IN_A_LIST, label, last_change, summary
from bot.views.people import MOST_NAMED, Names
from bot.views.screen import Choice, Row, Screen, button, lines, shortened
from bot.views.words import Words
from domain.model.expenses import Expense
from domain.model.money import Money

__all__ = ["ExpenseCard", "summary"]

MOST_PAYERS = 6


@dataclass(frozen=True, slots=True)
class ExpenseCard:
    _: Words
    who: Names
    expense: Expense
    today: date
    # As it stood before its last change.
    before: Expense | None = None
    trip: str | None = None
    has_receipt: bool = False
    others_in_chat: bool = False

    def draw(self) -> Screen:
        _, expense = self._, self.expense
        if expense.void:
            text = lines(
                Markup("<s>{}</s>").format(self._headline()),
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
            self._headline(),
            self._payers(),
            self._shares(),
            Markup("<i>{}</i>").format(Markup(" · ").join(self._small_print())),
            last_change(self._, self.who, self.before, self.expense),
        )

    @property
    def _invites(self) -> bool:
        return self.others_in_chat and self.expense.terms.split.everyone

    def _headline(self) -> Markup:
        _, terms = self._, self.expense.terms
        facts = {
            "payers": self.who.listed(_, self.expense.division.paid, most=FEW),
            "amount": _.money(abs(terms.amount)),
            "title": terms.title,
        }
        if terms.amount.minor < 0:
            if terms.title:
                return _("💸 {payers} got <b>{amount}</b> back: {title}", **facts)
            return _("💸 {payers} got <b>{amount}</b> back", **facts)
        if terms.title:
            return _("🧾 {payers} paid <b>{amount}</b> for {title}", **facts)
        return _("🧾 {payers} paid <b>{amount}</b>", **facts)

    def _payers(self) -> Markup | None:
        paid = by_member(self.who, self.expense, self.expense.division.paid)
        if len(paid) == 1:
            return None
        parts = self._itemised(paid, MOST_PAYERS)
        if self.expense.terms.amount.minor < 0:
            return self._("Got back: {parts}", parts=parts)
        return self._("Paid: {parts}", parts=parts)

    def _shares(self) -> Markup:
        _, shares = self._, shares_of(self.who, self.expense)
        names = self.who.listed(_, shares)
        if len(shares) == 1:
            return _("All of it is for {name}.", name=names)
        least, most = min(shares.values()), max(shares.values())
        if least == most:
            return _("{names} share it: {amount} each.", names=names, amount=_.money(most))
        if self.expense.terms.split.is_equal and most.minor - least.minor == 1:
            usual = Money(median_high(share.minor for share in shares.values()), most.currency)
            return _("{names} share it: about {amount} each.", names=names, amount=_.money(usual))
        return _("Shares: {parts}", parts=self._itemised(shares, MOST_NAMED, with_days=True))

    def _itemised(self, amounts: Mapping[int, Money], most: int, with_days: bool = False) -> Markup:
        _, who = self._, self.who
        sharers = self.expense.terms.split.sharers if with_days else ()
        days = {who.roster.successor(portion.who).id: portion.days for portion in sharers}
        parts: list[str] = []
        for member_id, amount in [*amounts.items()][:most]:
            facts = {"name": who(member_id), "amount": _.money(amount)}
            if (count := days.get(member_id)) is None:
                parts.append("{name}\N{NO-BREAK SPACE}{amount}".format(**facts))
            else:
                parts.append(
                    _.ngettext(
                        "{name} {amount} ({count} day)",
                        "{name} {amount} ({count} days)",
                        count,
                        **facts,
                    )
                )
        if (hidden := len(amounts) - most) > 0:
            parts.append(_.ngettext("{count} other", "{count} others", hidden))
        return Markup(" · ").join(parts)

    def _small_print(self) -> Iterator[str]:
        _, expense = self._, self.expense
        terms = expense.terms
        yield _("#{number}", number=expense.number)
        if terms.split.original:
            yield _("{amount} on the bill", amount=_.money(abs(terms.split.original)))
        if terms.day != self.today:
            yield _.day(terms.day, self.today)
        if terms.split.period:
            yield _("for {period}", period=_.period(terms.split.period, self.today))
        if terms.category:
            yield category_label(_, terms.category)
        if self.trip:
            yield f"🧳 {shortened(self.trip, TITLE_IN_A_LIST)}"
        if (expense.origin or "").startswith("repeat:"):
            yield _("🔁 repeats")
        author = expense.author_id and self.who.roster.successor(expense.author_id).id
        if author and author not in by_member(self.who, expense, expense.division.paid):
            yield _("added by {name}", name=self.who(author))

    def _rows(self) -> list[Row]:
        _, expense = self._, self.expense
        number, sharers = expense.number, len(expense.division.shares)
        main = [
            button(_("↩️ Undo"), "void", number, expense.version),
            button(_("✏️ Change"), "change", number, expense.version),
        ]
        if sharers > 1:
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
        yield _("💡 A slip? Edit your message. Deleting it does nothing: I can’t see that.")


def shares_of(who: Names, expense: Expense) -> dict[int, Money]:
    shares = expense.division.shares.items()
    return by_member(who, expense, {sharer: share.minor for sharer, share in shares})


def by_member(who: Names, expense: Expense, parts: Mapping[int, int]) -> dict[int, Money]:
    """Sizes, in the roster's order. A merged guest's part counts as their successor's."""
    sums: dict[int, int] = {}
    for member_id, minor in sorted(parts.items()):
        successor = who.roster.successor(member_id).id
        sums[successor] = sums.get(successor, 0) + abs(minor)
    return {each: Money(minor, expense.terms.amount.currency) for each, minor in sums.items()}


def ask_expense(_: Words) -> Markup:
    return _("What did you pay for? Reply with the amount and a title: <code>30 pizza</code>")


def ask_amount(_: Words, typed: str) -> Markup:
    return _(
        "How much was “{typed}”? Reply with the amount in digits, such as <code>30</code>",
        typed=shortened(typed, TITLE_IN_A_LIST),
    )


def already_added(_: Words) -> Markup:
    return _("That one is already added. For another, send <code>/add 30 pizza</code>")


def ask_who_got_refund(_: Words, who: Names, people: Sequence[int]) -> tuple[Markup, list[Choice]]:
    return _("Who got the money back?"), [Choice(who(each), str(each)) for each in people]


def not_yours_to_change(_: Words, expense: Expense) -> Markup:
    return _(
        "Only whoever added or paid #{number}, or an admin, can change it.", number=expense.number
    )
