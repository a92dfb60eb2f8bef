"""An expense's card, and its receipts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import median_high

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import MOST_NAMED, Names, amount_for
from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines, shortened
from bot.features.expenses.views.summaries import (
    FEW,
    TITLE_IN_A_LIST,
    category_label,
    label,
    last_change,
    numbered,
    summary,
)
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.expenses.model.expenses import Division, Expense, Terms

MOST_PAYERS = 6
BUTTONS_A_ROW = 3


@dataclass(frozen=True, slots=True)
class TermsText:
    """Who paid what for whom, in the words that a card and a draft share."""

    _: Words
    who: Names
    terms: Terms
    division: Division
    # A debt's parties and a pot's keeper are mentioned if somebody else recorded it.
    mentioned: frozenset[int] = frozenset()

    @property
    def paid(self) -> dict[int, Money]:
        return self._by_member(self.division.paid)

    @property
    def shares(self) -> dict[int, Money]:
        return self._by_member({who: share.minor for who, share in self.division.shares.items()})

    def text(self, notes: Markup | None = None) -> Markup:
        headline = Markup(" · ").join(filter(None, [self.headline(), notes]))
        if self.terms.split.debt:
            return headline
        return lines(headline, self._payers(), self._shares())

    def headline(self) -> Markup:
        _, terms = self._, self.terms
        facts = {"amount": _.money(abs(terms.amount)), "title": terms.title}
        if terms.split.debt:
            facts["creditor"], facts["debtor"] = map(self._party, terms.split.parties)
            if terms.title:
                return _("🤝 {debtor} owes {creditor} <b>{amount}</b> for {title}", **facts)
            return _("🤝 {debtor} owes {creditor} <b>{amount}</b>", **facts)
        facts["payers"] = self.who.listed(_, self.division.paid, most=FEW)
        if terms.split.from_pot:
            facts["keeper"] = self._party(terms.split.parties[0])
            text = (
                _("🍯 <b>{amount}</b> back into the pot that {keeper} keeps", **facts)
                if terms.amount.minor < 0
                else _("🍯 <b>{amount}</b> from the pot that {keeper} keeps", **facts)
            )
            return Markup("{}: {}").format(text, terms.title) if terms.title else text
        if terms.amount.minor < 0:
            if terms.title:
                return _("💸 {payers} got <b>{amount}</b> back: {title}", **facts)
            return _("💸 {payers} got <b>{amount}</b> back", **facts)
        if terms.title:
            return _("🧾 {payers} paid <b>{amount}</b> for {title}", **facts)
        return _("🧾 {payers} paid <b>{amount}</b>", **facts)

    def small_print(self, today: date) -> Iterator[str]:
        _, terms = self._, self.terms
        if terms.split.original:
            yield _("{amount} on the bill", amount=_.money(abs(terms.split.original)))
        if terms.day != today:
            yield _.day(terms.day, today)
        if terms.split.period:
            yield _("for {period}", period=_.period(terms.split.period, today))
        if terms.category:
            yield category_label(_, terms.category)

    def _party(self, member_id: int) -> str:
        return self.who.mention(member_id) if member_id in self.mentioned else self.who(member_id)

    def _payers(self) -> Markup | None:
        if len(self.paid) == 1:
            return None
        parts = self._itemised(self.paid, MOST_PAYERS)
        if self.terms.amount.minor < 0:
            return self._("Got back: {parts}", parts=parts)
        return self._("Paid: {parts}", parts=parts)

    def _shares(self) -> Markup:
        _, shares = self._, self.shares
        names = self.who.listed(_, shares)
        if len(shares) == 1:
            return _("All of it is for {name}.", name=names)
        least, most = min(shares.values()), max(shares.values())
        if least == most:
            return _("{names} share it: {amount} each.", names=names, amount=_.money(most))
        if self.terms.split.is_equal and most.minor - least.minor == 1:
            usual = Money(median_high(share.minor for share in shares.values()), most.currency)
            return _("{names} share it: about {amount} each.", names=names, amount=_.money(usual))
        return _("Shares: {parts}", parts=self._itemised(shares, MOST_NAMED, with_days=True))

    def _itemised(self, amounts: Mapping[int, Money], most: int, with_days: bool = False) -> Markup:
        _, who = self._, self.who
        sharers = self.terms.split.sharers if with_days else ()
        days = {who.roster.successor(portion.who).id: portion.days for portion in sharers}
        alike: dict[tuple[Money, int | None], list[str]] = {}
        for member_id, amount in [*amounts.items()][:most]:
            alike.setdefault((amount, days.get(member_id)), []).append(who(member_id))
        parts = []
        for (amount, count), names in alike.items():
            part = amount_for(_, _.listed(names), len(names), amount)
            if count is not None:
                part = _.ngettext(
                    "{share} ({count} day)", "{share} ({count} days)", count, share=part
                )
            parts.append(part)
        if (hidden := len(amounts) - most) > 0:
            parts.append(_.ngettext("{count} other", "{count} others", hidden))
        return Markup(" · ").join(parts)

    def _by_member(self, parts: Mapping[int, int]) -> dict[int, Money]:
        """Absolute amounts, in the roster's order. A merged guest's part is their successor's."""
        sums: dict[int, int] = {}
        for member_id in sorted(parts, key=lambda each: (each < 0, abs(each))):
            successor = self.who.roster.successor(member_id).id
            sums[successor] = sums.get(successor, 0) + abs(parts[member_id])
        return {each: Money(minor, self.terms.amount.currency) for each, minor in sums.items()}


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
            self._facts.text(in_small_print(self._small_print())),
            last_change(self._, self.who, self.before, self.expense),
        )

    @property
    def _facts(self) -> TermsText:
        expense = self.expense
        told = frozenset(expense.terms.split.parties) - {expense.author_id}
        return TermsText(self._, self.who, expense.terms, expense.division, told)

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
        return [*in_rows([*main, *extras], BUTTONS_A_ROW)]


def keeper_to_call(expense: Expense, actor_id: int | None) -> int | None:
    """The pot's keeper, if someone else says that the pot paid this."""
    payer_ids = expense.division.paid
    is_news = expense.terms.split.from_pot and not expense.void and actor_id not in payer_ids
    return next(iter(payer_ids), None) if is_news else None


def call_keeper(_: Words, who: Names, keeper_id: int) -> Markup:
    return _(
        "{name}, if the pot did not pay this, tap <b>Undo</b> on its card.",
        name=who.mention(keeper_id),
    )


def remarks(_: Words, who: Names, expenses: Sequence[Expense], invites: bool) -> Iterator[Markup]:
    """What a card says below its facts."""
    for lookalike in [each.lookalike for each in expenses if each.lookalike][:FEW]:
        yield _(
            "⚠️ {name} already added {expense} for {amount}. If it’s the same bill, undo one.",
            name=who(lookalike.author_id or 0),
            expense=label(_, lookalike),
            amount=_.money(lookalike.terms.amount),
        )
    excluded = {who.roster.successor(i) for each in expenses for i in each.terms.split.excluded}
    if onlookers := sorted(member.id for member in excluded if not member.has_joined):
        yield _(
            "Left out, and not a member yet: {names}.", names=who.listed(_, onlookers, most=FEW)
        )
    if invites and expenses[0].is_first_typed:
        yield _("Others in this chat have not joined yet. Was this for you too? Tap <b>I'm in</b>.")
    if expenses[0].is_first_typed:
        yield _("💡 A slip? Reply “it was 45”, or edit your message. Deleting it does nothing.")


def in_small_print(parts: Iterable[str]) -> Markup | None:
    text = Markup(" · ").join(parts)
    return Markup("<i>{}</i>").format(text) if text else None


def receipt_kept(_: Words, numbers: Sequence[int]) -> Markup:
    return _("📎 Kept as the receipt for {numbers}.", numbers=numbered(_, numbers))


def receipt_caption(_: Words, who: Names, expense: Expense, place: int, count: int) -> Screen:
    more = [[button(_("Next receipt ›"), "receipt", expense.number, place + 1)]]
    return Screen(
        Markup("📎 {}").format(summary(_, who, expense)), more if place + 1 < count else []
    )
