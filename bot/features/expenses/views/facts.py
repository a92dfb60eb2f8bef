"""Who paid what for whom, in the words that a card and a draft share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from statistics import median_high

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, Names
from bot.delivery.outbound.screen import lines
from bot.features.expenses.views.categories import category_label
from bot.features.expenses.views.summaries import FEW
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.expenses.model.expenses import Division, Terms

MOST_PAYERS = 6


@dataclass(frozen=True, slots=True)
class Facts:
    _: Words
    who: Names
    terms: Terms
    division: Division
    # Those of a debt's two who are notified, since somebody else stated it.
    mentioned: frozenset[int] = frozenset()

    @property
    def paid(self) -> dict[int, Money]:
        return self._by_member(self.division.paid)

    @property
    def shares(self) -> dict[int, Money]:
        return self._by_member({who: share.minor for who, share in self.division.shares.items()})

    def text(self) -> Markup:
        if self.terms.split.debt:
            return self.headline()
        return lines(self.headline(), self._payers(), self._shares())

    def headline(self) -> Markup:
        _, terms = self._, self.terms
        facts = {"amount": _.money(abs(terms.amount)), "title": terms.title}
        if terms.split.debt:
            facts["creditor"], facts["debtor"] = map(self._party, terms.split.parties)
            if terms.title:
                return _("🤝 {debtor} owes {creditor} <b>{amount}</b> for {title}", **facts)
            return _("🤝 {debtor} owes {creditor} <b>{amount}</b>", **facts)
        facts["payers"] = self.who.listed(_, self.division.paid, most=FEW)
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

    def _by_member(self, parts: Mapping[int, int]) -> dict[int, Money]:
        """Sizes, in the roster's order. A merged guest's part counts as their successor's."""
        sums: dict[int, int] = {}
        for member_id in sorted(parts, key=lambda each: (each < 0, abs(each))):
            successor = self.who.roster.successor(member_id).id
            sums[successor] = sums.get(successor, 0) + abs(parts[member_id])
        return {each: Money(minor, self.terms.amount.currency) for each, minor in sums.items()}


def in_small_print(parts: Iterable[str]) -> Markup | None:
    text = Markup(" · ").join(parts)
    return Markup("<i>{}</i>").format(text) if text else None
