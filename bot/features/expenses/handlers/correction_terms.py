"""From a correction to the terms that it leaves. Whatever it does not mention stays."""

from dataclasses import replace
from decimal import ROUND_HALF_UP

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.expenses.handlers.terms import changed_terms, enrolled
from bot.features.expenses.views import corrections as view
from bot.language.corrections.reading import Candidates, Correction
from domain.core.model.members import Member, Person
from domain.core.model.money import Money
from domain.expenses.model.expenses import Split, Terms, between
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.splits import Portion
from domain.expenses.service import sharing
from domain.people.service import members


def with_roles(ctx: MemberContext, terms: Terms, found: Candidates) -> Candidates:
    """`Dev, not Ana` is about the payer or about a sharer, as far as the terms allow either."""
    payers, sharers = (_by_member(ctx, side) for side in (terms.split.payers, terms.split.sharers))
    corrections: list[Correction] = []
    for correction in found.corrections:
        new, old = correction.swapped or (None, None)
        if not (new and old and _id_of(old) in payers and len(payers) == 1):
            corrections.append(correction)
            continue
        stated = replace(correction.stated, payers=(Portion(new),))
        corrections.append(replace(correction, stated=stated, swapped=None))
        if _id_of(old) in sharers and _id_of(new) not in sharers:
            corrections.append(correction)
    return Candidates(tuple(corrections), found.is_sure and len(corrections) == 1)


async def applied(ctx: MemberContext, old: Terms, correction: Correction, number: int = 0) -> Terms:
    """`number` is the expense's, if it has one. Whoever comes to share or pay joins the group."""
    stated = correction.stated
    if correction.equally or (stated.per_head and not old.split.is_by_heads):
        heads = [Portion(portion.who) for portion in old.split.sharers]
        old = old.with_sharers(*await sharing.weighed(ctx.tx, heads, old.split.period))
    restated = replace(stated, amount=_amount(old, correction), per_head=None)
    terms = await changed_terms(ctx, old, restated, number=number)
    split = await _sharers_changed(ctx, terms, correction)
    terms = replace(terms, split=split)
    if stated.per_head:
        terms = await changed_terms(ctx, terms, ExpenseReading(per_head=stated.per_head))
    if not correction.reversed:
        return terms
    if split.debt:
        return replace(terms, split=between(*reversed(split.parties), debt=True))
    original = split.original and -split.original
    return replace(terms, amount=-terms.amount, split=replace(split, original=original))


def _amount(old: Terms, correction: Correction) -> Money | None:
    """The new amount, or None if it stays."""
    amount = correction.stated.amount or old.amount
    if correction.currency:
        amount = Money.of(amount.major, correction.currency)
    more = correction.more
    if percent := correction.more_percent:
        minor = (abs(amount.minor) * percent / 100).to_integral_value(ROUND_HALF_UP)
        more = Money(int(minor), amount.currency)
    if more:
        size = abs(amount) + more
        size.require_payable()
        amount = size if amount.minor > 0 else -size
    return correction.stated.amount if amount == old.amount else amount


async def _sharers_changed(ctx: MemberContext, terms: Terms, correction: Correction) -> Split:
    tx, split = ctx.tx, terms.split
    names_people = correction.added or correction.removed or correction.swapped
    if not (names_people or correction.parts or correction.portions):
        return split

    sharers, out = _by_member(ctx, split.sharers), [*split.excluded]
    swapped_out = correction.swapped[1:] if correction.swapped else ()
    left = None
    for person in (*correction.removed, *swapped_out):
        if (member_id := _id_of(person)) is None or member_id not in sharers:
            raise Rejected(view.has_no_share(ctx.words, person.name))
        left = sharers.pop(member_id)
        out.append(member_id)

    async def take_in(person: Person, like: Portion[int] | None = None) -> int:
        member_id = (await members.enrol(tx, person)).id
        if like and not like.is_a_head:
            sharers[member_id] = replace(like, who=member_id)
        elif member_id not in sharers:
            (sharers[member_id],) = await sharing.weighed(tx, [Portion(member_id)], split.period)
        return member_id

    if correction.swapped:
        await take_in(correction.swapped[0], like=left)
    for person in correction.added:
        is_new = _id_of(person) not in sharers
        if is_new and not any(portion.shares_the_rest for portion in split.sharers):
            raise Rejected(view.nothing_left_to_share(ctx.words, person.name))
        await take_in(person)
    for person, part in correction.parts:
        # Refuses a part in another currency.
        minor = (abs(part) + Money(0, terms.amount.currency)).minor
        member_id = await take_in(person)
        sharers[member_id] = Portion(member_id, exact_minor=minor)
    given = await enrolled(ctx, correction.portions)
    sharers |= {each.who: each for each in await sharing.weighed(tx, given, split.period)}

    still_out = (who for who in dict.fromkeys(out) if tx.roster.successor(who).id not in sharers)
    return replace(split, sharers=tuple(sharers.values()), excluded=tuple(still_out))


def _by_member(ctx: MemberContext, portions: tuple[Portion[int], ...]) -> dict[int, Portion[int]]:
    return {ctx.tx.roster.successor(portion.who).id: portion for portion in portions}


def _id_of(person: Person | None) -> int | None:
    return person.id if isinstance(person, Member) else None
