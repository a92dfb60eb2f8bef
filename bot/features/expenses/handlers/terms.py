"""From what was typed to an expense's terms: who "everyone" is, and who counts how much."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.features.expenses.handlers.everyone import everyone_in
from bot.features.expenses.views import card as view
from bot.language.values.lookups import category_of_tag, suggest_category
from domain.core.model.members import Person
from domain.expenses.model.expenses import Expense, Split, Terms
from domain.expenses.model.proposals import priced
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.model.refusals import PartsInOldCurrency
from domain.expenses.model.source_messages import Wording
from domain.expenses.model.splits import Portion
from domain.expenses.model.wordings import as_expense, excepts
from domain.expenses.service import refunds, sharing
from domain.people.service import members


async def terms_of(ctx: MemberContext, stated: ExpenseReading | DebtReading) -> Terms:
    """Whoever is named as a payer or a sharer joins the group."""
    reading = as_expense(stated)
    assert reading.amount is not None
    payers = await enrolled(ctx, reading.payers) or (Portion(ctx.me.id),)
    if isinstance(stated, DebtReading):
        split = Split(payers, await enrolled(ctx, reading.sharers), debt=True)
    else:
        split = await split_of(ctx, reading, payers)
    # Asking who "everyone" is can start or end a trip.
    trip = ctx.group.trip
    terms = Terms(
        title=reading.title,
        amount=reading.amount,
        day=reading.day or ctx.group.day_of(ctx.incoming.sent_at),
        split=split,
        category=None if split.debt else category_of(ctx, reading),
        trip_id=trip.id if trip else None,
    )
    return priced(terms, reading.per_head)


async def split_of(
    ctx: MemberContext,
    reading: ExpenseReading,
    payers: tuple[Portion[int], ...],
    everyone_then: Sequence[int] = (),
) -> Split:
    """`everyone_then` is who "everyone" was for an expense that is being corrected."""
    named = {portion.who: portion for portion in await enrolled(ctx, reading.sharers)}
    excluded = await members.ids_of(ctx.tx, reading.excluded)
    everyone = reading.everyone or not named
    implied = [*(everyone_then or await everyone_in(ctx))] if everyone else []
    if reading.with_payer:
        implied += [ctx.tx.roster.successor(payer.who).id for payer in payers]
    sharers = {who: Portion(who) for who in implied if who not in excluded} | named
    return Split(
        payers=payers,
        sharers=await sharing.weighed(ctx.tx, sharers.values(), reading.period),
        everyone=everyone,
        excluded=excluded,
        period=reading.period,
        original=reading.original,
    )


async def refund_terms(ctx: MemberContext, reading: ExpenseReading, refunded: Expense) -> Terms:
    """Money back for an expense goes to those who shared it, in the same proportions."""
    payers = await enrolled(ctx, reading.payers) or (Portion(_who_got_it(ctx, refunded)),)
    assert reading.amount is not None
    like_it = replace(
        refunded.terms,
        amount=reading.amount,
        day=ctx.group.day_of(ctx.incoming.sent_at),
        split=replace(refunds.split_like(refunded), payers=payers),
    )
    terms = await changed_terms(ctx, like_it, reading, number=refunded.number)
    return terms if reading.category else replace(terms, category=refunded.terms.category)


async def corrected_terms(
    ctx: MemberContext, expense: Expense, reading: ExpenseReading, earlier: Wording | None = None
) -> Terms:
    return await changed_terms(ctx, expense.terms, reading, earlier, expense.number)


async def changed_terms(
    ctx: MemberContext,
    old: Terms,
    reading: ExpenseReading,
    earlier: Wording | None = None,
    number: int = 0,
) -> Terms:
    """Whatever the reading leaves out stays. `earlier` is what an edited line said before."""
    payers = await enrolled(ctx, reading.payers) or old.split.payers
    period = reading.period or old.split.period
    kept = [] if reading.payers else [*payers]

    if only_excludes(reading) and earlier is None:
        split = await excluding(ctx, old.split, reading)
        kept += split.sharers
    elif reading.sharers or reading.everyone:
        split = await _restated(ctx, old.split, replace(reading, period=period), payers, earlier)
    else:
        split = old.split
        kept += split.sharers
    if split.period != period:
        split = replace(split, sharers=await sharing.reweighed(ctx.tx, split.sharers, period))
    if strands_parts(old, reading, kept):
        raise PartsInOldCurrency(number)
    was_suggested = old.category == suggest_category(old.title, ctx.group.language)
    split = replace(split, payers=payers, period=period, debt=old.split.debt)
    if split.debt:
        split = replace(split, sharers=tuple(Portion(each.who) for each in split.sharers))
    terms = priced(amended(ctx, old, reading, split), reading.per_head)
    if reading.title and was_suggested and not split.debt:
        return replace(terms, category=category_of(ctx, reading))
    return terms


def amended(ctx: MemberContext, old: Terms, reading: ExpenseReading, split: Split) -> Terms:
    """With the new split, and whatever else the reading states."""
    return replace(
        old,
        title=reading.title or old.title,
        amount=reading.amount or old.amount,
        day=reading.day or old.day,
        split=replace(split, original=reading.original if reading.amount else old.split.original),
        category=category_of(ctx, reading) if reading.category else old.category,
    )


def only_excludes(reading: ExpenseReading) -> bool:
    return bool(reading.excluded) and not reading.sharers


def strands_parts(old: Terms, reading: ExpenseReading, kept: Iterable[Portion[int]]) -> bool:
    """Whether a new currency would leave amounts behind in the old one."""
    is_new_currency = reading.amount is not None and reading.amount.currency != old.amount.currency
    return is_new_currency and any(each.exact_minor or each.extra_minor for each in kept)


def category_of(ctx: MemberContext, reading: ExpenseReading) -> str | None:
    if reading.category:
        return category_of_tag(reading.category)
    return suggest_category(reading.title, ctx.group.language)


async def enrolled(
    ctx: MemberContext, portions: Iterable[Portion[Person]]
) -> tuple[Portion[int], ...]:
    return tuple(
        [
            Portion(
                (await members.enrol(ctx.tx, portion.who)).id,
                portion.exact_minor,
                portion.percent,
                portion.weight,
                portion.extra_minor,
            )
            for portion in portions
        ]
    )


async def excluding(ctx: MemberContext, split: Split, reading: ExpenseReading) -> Split:
    """The others keep their parts, and nobody is added."""
    roster = ctx.tx.roster
    excluded = tuple(
        dict.fromkeys((*split.excluded, *await members.ids_of(ctx.tx, reading.excluded)))
    )
    left = tuple(each for each in split.sharers if roster.successor(each.who).id not in excluded)
    return replace(split, sharers=left, excluded=excluded)


async def _restated(
    ctx: MemberContext,
    old: Split,
    reading: ExpenseReading,
    payers: tuple[Portion[int], ...],
    earlier: Wording | None,
) -> Split:
    """Only a plain `for all` takes in those who have joined since, or who said "not me"."""
    if not (old.everyone and reading.everyone and (reading.sharers or reading.excluded)):
        return await split_of(ctx, reading, payers)
    roster = ctx.tx.roster
    out = [roster.successor(who) for who in old.excluded]
    back = [member.id for member in out if member.has_joined and excepts(earlier or {}, member)]
    then = [*(roster.successor(portion.who).id for portion in old.sharers), *back]
    split = await split_of(ctx, reading, payers, then)
    still_out = (member.id for member in out if not split.is_shared_by(member.id))
    return replace(split, excluded=tuple(dict.fromkeys((*split.excluded, *still_out))))


def _who_got_it(ctx: MemberContext, refunded: Expense) -> int:
    payers = [ctx.tx.roster.successor(payer).id for payer in refunded.division.paid]
    if ctx.me.id in payers:
        return ctx.me.id
    question = view.ask_who_got_refund(ctx.words, ctx.names, [ctx.me.id, *payers])
    return int(ctx.choose("refund", *question))
