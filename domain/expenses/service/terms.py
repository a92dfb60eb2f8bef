"""From a reading to an expense's terms: who "everyone" is, and what a correction keeps.

Whoever comes to pay or share joins the group, except inside `proposals.provisional_roster`.
"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member, Person, Roster
from domain.core.model.money import Money
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Split, Terms, between, by_member
from domain.expenses.model.proposals import priced
from domain.expenses.model.readings import (
    Correction,
    DebtReading,
    ExpenseReading,
    LineReading,
    as_expense,
)
from domain.expenses.model.refusals import HasNoShare, NothingLeftToShare, PartsInOldCurrency
from domain.expenses.model.source_messages import Wording, excepts
from domain.expenses.model.splits import Portion
from domain.expenses.service import sharing
from domain.people.service import members


@dataclass(frozen=True, slots=True)
class Defaults:
    """What the front end knows that fills the gaps in a reading."""

    day: date
    # Takes a title, and the tag that was typed, if any.
    category_for: Callable[[str, str | None], str | None]
    # Runs before "everyone" is charged, since a chat may not report who has left.
    find_leavers: Callable[[], Awaitable[None]]


@use_case(rights.TAKE_PART)
async def of_reading(
    tx: GroupTransaction, actor: Actor, stated: LineReading, defaults: Defaults
) -> Terms:
    reading = as_expense(stated)
    assert reading.amount is not None
    payers = await _enrolled(tx, reading.payers) or (Portion(actor.id),)
    if isinstance(stated, DebtReading):
        split, category = Split(payers, await _enrolled(tx, reading.sharers), debt=True), None
    else:
        split = await _new_split(tx, reading, payers, defaults)
        category = defaults.category_for(reading.title, reading.category)
    day, trip_id = reading.day or defaults.day, tx.group.trip.id if tx.group.trip else None
    terms = Terms(reading.title, reading.amount, day, split, category, trip_id)
    return priced(terms, reading.per_head)


@use_case(rights.TAKE_PART)
async def corrected(
    tx: GroupTransaction,
    actor: Actor,
    old: Terms,
    correction: Correction,
    defaults: Defaults,
    number: int = 0,
) -> Terms:
    """Whatever the correction does not mention stays. `number` is the expense's, if it has one."""
    per_head = correction.stated.per_head
    if correction.equally or (per_head and not old.split.is_by_weight):
        heads = [Portion(portion.who) for portion in old.split.sharers]
        old = old.with_sharers(*await sharing.weighed(tx, heads, old.split.period))
    stated = replace(correction.stated, amount=correction.new_amount(old.amount), per_head=None)
    terms = await amended(tx, old, stated, defaults, number)
    split = await _with_named_sharers(tx, terms, correction)
    terms = replace(terms, split=split)
    if per_head:
        terms = await amended(tx, terms, ExpenseReading(per_head=per_head), defaults)
    if not correction.reversed:
        return terms
    if split.debt:
        return replace(terms, split=between(*reversed(split.parties), debt=True))
    original = split.original and -split.original
    return replace(terms, amount=-terms.amount, split=replace(split, original=original))


def swaps_resolved(roster: Roster, terms: Terms, found: Iterable[Correction]) -> list[Correction]:
    """`Dev, not Ana` is about the payer or about a sharer. Keep each that the terms allow."""
    payers, sharers = by_member(roster, terms.split.payers), by_member(roster, terms.split.sharers)
    resolved = []
    for correction in found:
        new, old = correction.swapped or (None, None)
        if not (new and old and _id_of(old) in payers and len(payers) == 1):
            resolved.append(correction)
            continue
        stated = replace(correction.stated, payers=(Portion(new),))
        resolved.append(replace(correction, stated=stated, swapped=None))
        if _id_of(old) in sharers and _id_of(new) not in sharers:
            resolved.append(correction)
    return resolved


async def amended(
    tx: GroupTransaction,
    old: Terms,
    reading: ExpenseReading,
    defaults: Defaults,
    number: int = 0,
    earlier: Wording | None = None,
) -> Terms:
    """Whatever the reading leaves out stays. `earlier` is what an edited line said before."""
    payers = await _enrolled(tx, reading.payers) or old.split.payers
    period = reading.period or old.split.period
    split, kept = old.split, [] if reading.payers else [*payers]
    if reading.only_excludes and earlier is None:
        split = await _excluding(tx, split, reading.excluded)
        kept += split.sharers
    elif reading.sharers or reading.everyone:
        with_period = replace(reading, period=period)
        split = await _restated_split(tx, split, with_period, payers, defaults, earlier or {})
    else:
        kept += split.sharers

    amount = reading.amount or old.amount
    has_fixed_parts = any(each.exact_minor or each.extra_minor for each in kept)
    if has_fixed_parts and amount.currency != old.amount.currency:
        raise PartsInOldCurrency(number)
    sharers, is_debt = split.sharers, old.split.debt
    if is_debt:
        sharers = tuple(Portion(each.who) for each in sharers)
    elif split.period != period:
        sharers = await sharing.weighed(tx, (each.for_one_day for each in sharers), period)
    original = reading.original if reading.amount else old.split.original
    from_pot = reading.from_pot if reading.payers else old.split.from_pot
    split = Split(
        payers, sharers, split.everyone, split.excluded, period, original, is_debt, from_pot
    )

    category = old.category
    # A category that was only suggested follows a new title.
    was_suggested = category == defaults.category_for(old.title, None) and not is_debt
    if reading.category or (reading.title and was_suggested):
        category = defaults.category_for(reading.title, reading.category)
    title, day = reading.title or old.title, reading.day or old.day
    return priced(Terms(title, amount, day, split, category, old.trip_id), reading.per_head)


async def _new_split(
    tx: GroupTransaction,
    reading: ExpenseReading,
    payers: tuple[Portion[int], ...],
    defaults: Defaults,
    everyone_then: Sequence[int] = (),
) -> Split:
    """`everyone_then` is who "everyone" was for an expense that is being corrected."""
    named = {portion.who: portion for portion in await _enrolled(tx, reading.sharers)}
    excluded = await members.ids_of(tx, reading.excluded)
    implied = [*everyone_then]
    if reading.is_for_everyone and not implied:
        await defaults.find_leavers()
        implied = [member.id for member in tx.group.everyone]
    if reading.with_payer:
        implied += by_member(tx.roster, payers)
    portions = {who: Portion(who) for who in implied if who not in excluded} | named
    sharers = await sharing.weighed(tx, portions.values(), reading.period)
    return Split(
        payers,
        sharers,
        reading.is_for_everyone,
        excluded,
        reading.period,
        reading.original,
        from_pot=reading.from_pot,
    )


async def _restated_split(
    tx: GroupTransaction,
    old: Split,
    reading: ExpenseReading,
    payers: tuple[Portion[int], ...],
    defaults: Defaults,
    earlier: Wording,
) -> Split:
    """Only a plain `for all` takes in those who have joined since, or who said "not me"."""
    if not (old.everyone and reading.everyone and (reading.sharers or reading.excluded)):
        return await _new_split(tx, reading, payers, defaults)
    out = [tx.roster.successor(who) for who in old.excluded]
    back = [member.id for member in out if member.has_joined and excepts(earlier, member)]
    then = [*by_member(tx.roster, old.sharers), *back]
    split = await _new_split(tx, reading, payers, defaults, then)
    still_out = (member.id for member in out if not split.is_shared_by(member.id))
    return replace(split, excluded=tuple(dict.fromkeys((*split.excluded, *still_out))))


async def _excluding(tx: GroupTransaction, split: Split, people: Iterable[Person]) -> Split:
    """The others keep their parts, and nobody is added."""
    excluded = tuple(dict.fromkeys((*split.excluded, *await members.ids_of(tx, people))))
    left = tuple(each for each in split.sharers if tx.roster.successor(each.who).id not in excluded)
    return replace(split, sharers=left, excluded=excluded)


async def _with_named_sharers(tx: GroupTransaction, terms: Terms, correction: Correction) -> Split:
    """Applies what a correction says about single people, such as `add Dev` or `Ben had 12`."""
    split = terms.split
    names_people = correction.added or correction.removed or correction.swapped
    if not (names_people or correction.parts or correction.portions):
        return split

    sharers, out = by_member(tx.roster, split.sharers), [*split.excluded]
    swapped_out = correction.swapped[1:] if correction.swapped else ()
    left = None
    for person in (*correction.removed, *swapped_out):
        if (member_id := _id_of(person)) is None or member_id not in sharers:
            raise HasNoShare(person.name)
        left = sharers.pop(member_id)
        out.append(member_id)

    async def take_in(person: Person, like: Portion[int] | None = None) -> int:
        member_id = (await members.enrol(tx, person)).id
        if like and not like.is_by_weight:
            sharers[member_id] = replace(like, who=member_id)
        elif member_id not in sharers:
            (sharers[member_id],) = await sharing.weighed(tx, [Portion(member_id)], split.period)
        return member_id

    if correction.swapped:
        await take_in(correction.swapped[0], like=left)
    for person in correction.added:
        is_new = _id_of(person) not in sharers
        if is_new and not any(portion.shares_the_rest for portion in split.sharers):
            raise NothingLeftToShare(person.name)
        await take_in(person)
    for person, part in correction.parts:
        # Refuses a part in another currency.
        minor = (abs(part) + Money(0, terms.amount.currency)).minor
        member_id = await take_in(person)
        sharers[member_id] = Portion(member_id, exact_minor=minor)
    given = await _enrolled(tx, correction.portions)
    sharers |= {each.who: each for each in await sharing.weighed(tx, given, split.period)}

    still_out = (who for who in dict.fromkeys(out) if tx.roster.successor(who).id not in sharers)
    return replace(split, sharers=tuple(sharers.values()), excluded=tuple(still_out))


async def _enrolled(
    tx: GroupTransaction, portions: Iterable[Portion[Person]]
) -> tuple[Portion[int], ...]:
    return tuple([each.given_to((await members.enrol(tx, each.who)).id) for each in portions])


def _id_of(person: Person | None) -> int | None:
    return person.id if isinstance(person, Member) else None
