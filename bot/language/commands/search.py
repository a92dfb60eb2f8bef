"""What /history is asked for: people, a category, dates, a trip, an amount and words of a title."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind, keys_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import SearchTooLong, UnknownPerson, Unreadable
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import scan_amount
from bot.language.values.dates import read_span
from bot.language.values.lookups import category_named, category_of_tag
from bot.language.values.name_scanner import NameScanner
from domain.core.model import limits
from domain.core.model.groups import Trip
from domain.core.model.members import Member
from domain.core.model.refusals import MoneyRefusal
from domain.reports.model import Search, SoughtAmount

_LONGEST_SPAN = 12
_LEADS = (Term.BY, Term.PAID_BY, Term.WITH, Term.FOR, Term.FROM, Term.ON, Term.AND, Term.FILLER)


def read_search(typed: Typed, context: ParseContext, trips: Sequence[Trip]) -> Search:
    if len(typed.text) > limits.SEARCH_CHARACTERS:
        raise SearchTooLong(limits.SEARCH_CHARACTERS)
    line, search, at = TokenLine(typed, context), Search(), 0
    while at < len(line):
        # A small word before a filter goes with it.
        for start in sorted({at, *(line.skip(lead, at) for lead in _LEADS)}):
            is_payer = (
                start in (line.after(Term.BY, at), line.after(Term.PAID_BY, at)) and start > at
            )
            if found := _filter(line, start, search, trips, is_payer):
                search, end = found
                line.take(at, end)
                at = end - 1
                break
        at += 1
    words = _words(line)
    return replace(search, words=words, word_categories=tuple(map(category_named, words)))


def _filter(
    line: TokenLine, at: int, search: Search, trips: Sequence[Trip], is_payer: bool
) -> tuple[Search, int] | None:
    """The search with the filter that starts here, and where that ends."""
    if at >= len(line) or line.continues(at):
        return None
    if line[at].kind is TokenKind.TAG and not search.category:
        return replace(search, category=category_of_tag(line.quote(at, at + 1)[1:].lower())), at + 1
    for trip in sorted(trips, key=lambda trip: -len(trip.name)) if not search.trip_id else ():
        keys = keys_of(trip.name)
        if keys and keys == line.keys(at, at + len(keys)):
            return replace(search, trip_id=trip.id, trip_name=trip.name), at + len(keys)
    scanner = NameScanner(line)
    if (named := scanner.scan(at)) and not named.is_team:
        (person,) = scanner.people(named)
        if not isinstance(person, Member):
            raise UnknownPerson(line.quote(at, named.end))
        if is_payer:
            return replace(search, payer_ids=(*search.payer_ids, person.id)), named.end
        return replace(search, member_ids=(*search.member_ids, person.id)), named.end
    for end in range(min(len(line), at + _LONGEST_SPAN), at, -1) if not search.period else ():
        if not line.continues(end) and (period := read_span(line.quote(at, end), line.context)):
            return replace(search, period=period), end
    # A number that cannot be read as an amount is searched for as a word.
    with suppress(Unreadable, MoneyRefusal):
        if not search.amount and (amount := scan_amount(line, at)):
            money = amount.money(line.context.currency, line.context)
            code = money.currency.code if amount.signs else None
            sought = SoughtAmount(line.quote(at, amount.end), abs(money).major, code)
            return replace(search, amount=sought), amount.end
    return None


def _words(line: TokenLine) -> tuple[str, ...]:
    left = line.untaken()
    pieces = (
        " " * (not line[at].glued or at - 1 not in left) + line.quote(at, at + 1) for at in left
    )
    words = (word.strip(',"“”«»') for word in "".join(pieces).split())
    return tuple(filter(None, words))
