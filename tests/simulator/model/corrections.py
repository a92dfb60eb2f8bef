"""Changing an expense: its old entry is reversed, and whoever loses is told."""

from dataclasses import replace

from tests.simulator import wording
from tests.simulator.model.books import negated
from tests.simulator.model.expenses import keep
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.rounding import carry, round_fairly


class Correction(Outcome):
    MADE = "expense corrected"
    BY_EDITING = "expense corrected by editing its message"
    RENAMED = "a new title moved no money"
    BOOKED = "an earlier expense went on the trip and moved no money"
    VOIDED = "expense voided"
    RESTORED = "expense brought back"
    NOT_THEIRS = "refused: not this person's expense"
    IS_VOID = "refused: the expense is void"
    STALE = "refused: the expense has changed since"


def edit(books, who, number, **changes):
    expense = _theirs(books, who, number)
    if split := changes.get("split"):
        changes["split"] = replace(split, period=expense.terms.split.period).weighed(books)
    revise(books, who, expense, replace(expense.terms, **changes))
    books.note(Correction.RENAMED if list(changes) == ["title"] else Correction.MADE)


def edit_message(books, number, message):
    """Only what reads differently counts, so what /edit has changed since stays."""
    expense = _theirs(books, books.expenses[number].author, number)
    terms, was = expense.terms, expense.message
    if message.total != was.total:
        terms = replace(terms, total=message.total)
    if message.title != was.title:
        terms = replace(terms, title=message.title)
    books.expenses[number] = expense = replace(expense, message=message)
    if terms != expense.terms:
        revise(books, expense.author, expense, terms)
        books.note(Correction.BY_EDITING)


def put_on_trip(books, who, number):
    """Anyone may, since no share changes."""
    expense = books.expenses[number]
    if expense.is_void:
        raise Refused(Correction.IS_VOID)
    revise(books, who, expense, expense.terms)
    books.trip = replace(books.trip, earlier=tuple(n for n in books.trip.earlier if n != number))
    books.note(Correction.BOOKED)


def void(books, who, number):
    revise(books, who, _theirs(books, who, number), None)
    books.note(Correction.VOIDED)


def tap(books, who, number, version, label):
    if version != len(books.expenses[number].faces):
        raise Refused(Correction.STALE)
    if label == wording.UNDO:
        void(books, who, number)
    else:
        expense = _theirs(books, who, number, may_be_void=True)
        revise(books, who, expense, expense.terms)
        books.note(Correction.RESTORED)


def revise(books, who, before, terms):
    """With no terms, it becomes void."""
    currency = before.terms.currency
    if not before.is_void:
        books.post(currency, negated(before.nets))
        carry(books, currency, before.terms.exact_shares, before.shares, sign=-1)
    after = replace(before, is_void=True)
    if terms:
        after = replace(before, terms=terms, shares=_shares(books, before, terms), is_void=False)
        books.post(currency, after.nets)
    keep(books, after)
    old, new = before.nets, after.nets
    books.told += [n for n in old | new if new.get(n, 0) < old.get(n, 0) and n != who]


def _shares(books, before, terms):
    exact, seen = terms.exact_shares, books.seen and books.seen.shares(before.number)
    is_same_split = (terms.total, terms.split) == (before.terms.total, before.terms.split)
    must_stay = is_same_split and terms.payers == before.terms.payers
    if must_stay or (exact == before.terms.exact_shares and seen == before.shares):
        carry(books, terms.currency, exact, before.shares)
        return before.shares
    return round_fairly(books, terms.currency, exact, seen)


def _theirs(books, who, number, *, may_be_void=False):
    expense = books.expenses[number]
    if who not in (expense.author, *expense.terms.payers) and not books.members[who].is_admin:
        raise Refused(Correction.NOT_THEIRS)
    if expense.is_void and not may_be_void:
        raise Refused(Correction.IS_VOID)
    return expense
