"""From what was typed to an expense's terms: who "everyone" is, and who counts how much."""

from collections.abc import Iterable
from dataclasses import replace

from bot.conversation.turn import Turn
from bot.handlers.everyone import everyone_in
from bot.parsing.categories import category_of_tag, suggest_category
from bot.parsing.readings import ExpenseReading
from bot.views import expenses as view
from domain.model.expenses import Expense, Split, Terms
from domain.model.members import Person
from domain.model.refusals.expenses import PartsInOldCurrency
from domain.model.splits import Portion, in_proportion
from domain.service import members, sharing


async def terms_of(turn: Turn, reading: ExpenseReading) -> Terms:
    """Whoever is named as a payer or a sharer joins the group."""
    assert reading.amount is not None
    payers = await enrolled(turn, reading.payers) or (Portion(turn.me.id),)
    split = await split_of(turn, reading, payers)
    # Asking who "everyone" is can start or end a trip.
    trip = turn.group.trip
    return Terms(
        title=reading.title,
        amount=reading.amount,
        day=reading.day or turn.group.day_of(turn.said.sent_at),
        split=split,
        category=category_of(turn, reading),
        trip_id=trip.id if trip else None,
    )


async def split_of(turn: Turn, reading: ExpenseReading, payers: tuple[Portion[int], ...]) -> Split:
    named = {portion.who: portion for portion in await enrolled(turn, reading.sharers)}
    excluded = await _ids_of(turn, reading.excluded)
    everyone = reading.everyone or not named
    implied = await everyone_in(turn) if everyone else []
    if reading.with_payer:
        implied += [turn.work.roster.successor(payer.who).id for payer in payers]
    sharers = {who: Portion(who) for who in implied if who not in excluded} | named
    return Split(
        payers=payers,
        sharers=await sharing.weighed(turn.work, sharers.values(), reading.period),
        everyone=everyone,
        excluded=excluded,
        period=reading.period,
        original=reading.original,
    )


async def refund_terms(turn: Turn, reading: ExpenseReading, refunded: Expense) -> Terms:
    """Money back for an expense goes to those who shared it, in the same proportions."""
    split = refunded.terms.split
    if not split.is_by_heads:
        shares = {sharer: abs(share.minor) for sharer, share in refunded.division.shares.items()}
        split = replace(split, sharers=in_proportion(shares), everyone=False)
    payers = await enrolled(turn, reading.payers) or (Portion(_who_got_it(turn, refunded)),)
    assert reading.amount is not None
    like_it = replace(
        refunded.terms,
        amount=reading.amount,
        day=turn.group.day_of(turn.said.sent_at),
        split=replace(split, payers=payers),
    )
    terms = await corrected_terms(turn, replace(refunded, terms=like_it), reading)
    return terms if reading.category else replace(terms, category=refunded.terms.category)


async def corrected_terms(
    turn: Turn, expense: Expense, reading: ExpenseReading, *, restates: bool = False
) -> Terms:
    """Whatever the reading leaves out stays. With `restates`, its exceptions are the only ones."""
    old = expense.terms
    amount = reading.amount or old.amount
    payers = await enrolled(turn, reading.payers) or old.split.payers
    period = reading.period or old.split.period
    only_excludes = bool(reading.excluded) and not reading.sharers
    kept = [] if reading.payers else [*payers]

    if only_excludes and (old.split.everyone or not restates):
        split = await _excluding(turn, old.split, reading, restates)
        kept += split.sharers
    elif reading.sharers or reading.everyone:
        split = await split_of(turn, replace(reading, period=period), payers)
    else:
        split = old.split
        kept += split.sharers
    if split.period != period:
        split = replace(split, sharers=await sharing.reweighed(turn.work, split.sharers, period))
    if amount.currency != old.amount.currency and any(p.exact_minor or p.extra_minor for p in kept):
        raise PartsInOldCurrency(expense.number)

    original = reading.original if reading.amount else old.split.original
    was_suggested = old.category == suggest_category(old.title, turn.group.language)
    is_new_category = reading.category or (reading.title and was_suggested)
    return replace(
        old,
        title=reading.title or old.title,
        amount=amount,
        day=reading.day or old.day,
        split=replace(split, payers=payers, period=period, original=original),
        category=category_of(turn, reading) if is_new_category else old.category,
    )


def category_of(turn: Turn, reading: ExpenseReading) -> str | None:
    if reading.category:
        return category_of_tag(reading.category)
    return suggest_category(reading.title, turn.group.language)


async def enrolled(turn: Turn, portions: Iterable[Portion[Person]]) -> tuple[Portion[int], ...]:
    return tuple(
        [
            Portion(
                (await members.enrol(turn.work, portion.who)).id,
                portion.exact_minor,
                portion.percent,
                portion.weight,
                portion.extra_minor,
            )
            for portion in portions
        ]
    )


async def _excluding(turn: Turn, split: Split, reading: ExpenseReading, restates: bool) -> Split:
    """`except` counts from those who shared it, not from whoever is in the group by now."""
    roster = turn.work.roster
    excluded = await _ids_of(turn, reading.excluded)
    sharers = split.sharers
    if restates:
        back = [Portion(who) for who in split.excluded if roster[who].has_joined]
        sharers += await sharing.weighed(turn.work, back, split.period)
    else:
        excluded = tuple(dict.fromkeys((*split.excluded, *excluded)))
    left = tuple(each for each in sharers if roster.successor(each.who).id not in excluded)
    return replace(split, sharers=left, excluded=excluded)


async def _ids_of(turn: Turn, people: Iterable[Person]) -> tuple[int, ...]:
    return tuple([(await members.identify(turn.work, person)).id for person in people])


def _who_got_it(turn: Turn, refunded: Expense) -> int:
    payers = [turn.work.roster.successor(payer).id for payer in refunded.division.paid]
    if turn.me.id in payers:
        return turn.me.id
    question = view.ask_who_got_refund(turn.words, turn.names, [turn.me.id, *payers])
    return int(turn.choose("refund", *question))
