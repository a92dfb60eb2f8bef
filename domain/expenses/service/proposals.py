"""Working out what a message would record without writing anything, and then recording it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member, Person, Standing
from domain.core.model.money import Currency
from domain.core.service.idempotency import Outcome
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import accounts
from domain.expenses.model.expenses import Division, Expense, Terms, divide, have_a_word_in_common
from domain.expenses.model.proposals import Proposal, ProposedLine
from domain.expenses.model.readings import (
    Correction,
    DebtReading,
    ExpenseReading,
    LineReading,
    as_expense,
)
from domain.expenses.model.renumbering import Renumbering
from domain.expenses.model.source_messages import SourceMessage, wording_of
from domain.expenses.model.splits import Portion, exact_shares
from domain.expenses.service import expenses, sharing, terms
from domain.expenses.service.terms import Defaults
from domain.people.service import members

# How many recent expenses are searched for the one that a refund is about.
MOST_SEARCHED = 100


class Refund(NamedTuple):
    expense: Expense
    # Who got the money back, unless the reading says.
    recipient_id: int


@contextmanager
def provisional_roster(tx: GroupTransaction, newcomers: Iterable[Member] = ()) -> Iterator[None]:
    """Inside, the roster also holds these people, and whoever is added provisionally."""
    group = tx.group
    tx.remember(*newcomers)
    try:
        yield
    finally:
        tx.group = group


def add_provisionally(tx: GroupTransaction, people: Iterable[Person], *, joining: bool) -> None:
    """Put people on the roster in memory only, so that naming them writes no row."""
    for person in people:
        member = tx.roster[person.id] if isinstance(person, Member) else members.same_as(tx, person)
        if member is None:
            unused_id = min(0, *(each.id for each in tx.roster)) - 1
            member = Member(unused_id, **asdict(person), standing=Standing.ONLOOKER)
            tx.remember(member)
        if joining and not member.has_joined:
            tx.remember(replace(member, standing=Standing.ACTIVE))


def add_named_provisionally(tx: GroupTransaction, actor: Actor, reading: ExpenseReading) -> None:
    named = (portion.who for portion in (*reading.payers, *reading.sharers))
    add_provisionally(tx, [tx.roster[actor.id], *named], joining=True)
    add_provisionally(tx, reading.excluded, joining=False)


def provisional_members(tx: GroupTransaction) -> tuple[Member, ...]:
    return tuple(member for member in tx.roster if member.id < 0)


@use_case(rights.TAKE_PART)
async def of_reading(
    tx: GroupTransaction,
    actor: Actor,
    lines: Sequence[LineReading],
    defaults: Defaults,
    refund: Refund | None,
) -> list[Proposal]:
    """The lines as they were typed, after any way to share them that the books make likelier."""
    with provisional_roster(tx):
        typed = [await _line(tx, actor, line, defaults, refund) for line in lines]
        pairs = zip(lines, typed, strict=True)
        likelier = typed if refund else [await _likelier(tx, *each) for each in pairs]
        variants = [typed] if likelier == typed else [likelier, typed]
        return [Proposal(tuple(items), provisional_members(tx)) for items in variants]


@use_case(rights.TAKE_PART)
async def corrected(
    tx: GroupTransaction,
    actor: Actor,
    proposal: Proposal,
    place: int,
    correction: Correction,
    defaults: Defaults,
) -> Proposal:
    """Whatever it leaves out stays, so a refund's new amount needs no minus."""
    item = proposal.items[place]
    if item.terms.amount.minor < 0:
        correction = correction.as_money_back()
    stated = correction.stated
    with provisional_roster(tx, proposal.newcomers):
        add_named_provisionally(tx, actor, stated)
        add_provisionally(tx, correction.taken_in, joining=True)
        new_terms = await terms.corrected(tx, actor, item.terms, correction, defaults)
        proposal = replace(proposal, newcomers=provisional_members(tx))
    if stated.amount or stated.per_head:
        item = replace(item, terms=new_terms, per_head=stated.per_head, working="")
    return proposal.with_item(place, item.with_terms(new_terms))


@use_case(rights.TAKE_PART)
async def record(
    tx: GroupTransaction, actor: Actor, proposal: Proposal, source: SourceMessage
) -> Outcome[list[int]]:
    """The actor joins the group, and so does whoever pays or shares."""
    await members.enrol(tx, tx.roster[actor.id])
    splits = [item.terms.split for item in proposal.items]
    taking_part = [each.who for split in splits for each in (*split.payers, *split.sharers)]
    named = {*taking_part, *(who for split in splits for who in split.excluded)}
    # Newcomers get their rows in the order in which they were named.
    ids = {
        who: (await members.identify(tx, proposal.person(who, tx.roster))).id
        for who in sorted(named, reverse=True)
    }
    for who in dict.fromkeys(taking_part):
        await members.enrol(tx, tx.roster[ids[who]])
    trips = {trip_id: trip_id for item in proposal.items if (trip_id := item.terms.trip_id)}
    stated = [Renumbering(ids, trips).terms(item.terms) for item in proposal.items]
    # A message counts once, whether it goes through at once, from a draft or by an edit.
    by_message = replace(actor, key=source.origin)
    return await expenses.record(tx, by_message, stated, source.origin, source)


async def divider(tx: GroupTransaction) -> Callable[[Terms], Division]:
    """A function that divides terms as recording them now would, spare cents included."""
    nanos: dict[Currency, dict[int, int]] = defaultdict(dict)
    for account in await accounts.load(tx):
        nanos[account.currency][account.member_id] = account.rounded_down_nanos
    return lambda each: divide(each, nanos[each.amount.currency])


async def _line(
    tx: GroupTransaction,
    actor: Actor,
    stated: LineReading,
    defaults: Defaults,
    refund: Refund | None,
) -> ProposedLine:
    reading = as_expense(stated)
    add_named_provisionally(tx, actor, reading)
    if refund and reading.is_refund:
        line_terms = await _refund_terms(tx, reading, defaults, refund)
    else:
        line_terms = await terms.of_reading(tx, actor, stated, defaults)
    working = reading.working if line_terms.amount == reading.amount else ""
    return ProposedLine(
        line_terms, wording=wording_of(stated), per_head=reading.per_head, working=working
    )


async def _refund_terms(
    tx: GroupTransaction, reading: ExpenseReading, defaults: Defaults, refund: Refund
) -> Terms:
    assert reading.amount is not None
    refunded = refund.expense
    split = refunded.refund_split((Portion(refund.recipient_id),))
    like_it = replace(refunded.terms, amount=reading.amount, day=defaults.day, split=split)
    amended = await terms.amended(tx, like_it, reading, defaults, refunded.number)
    return amended if reading.category else replace(amended, category=refunded.terms.category)


async def _likelier(tx: GroupTransaction, stated: LineReading, item: ProposedLine) -> ProposedLine:
    if isinstance(stated, DebtReading):
        return item
    if lived := await sharing.by_days_lived(tx, item.terms):
        return replace(item, terms=lived)
    names_sharers = stated.sharers or stated.everyone or stated.excluded or stated.per_head
    if stated.is_refund and stated.title and not names_sharers:
        return _shared_like_its_expense(item, await expenses.latest(tx, MOST_SEARCHED))
    return item


def _shared_like_its_expense(item: ProposedLine, recent: Iterable[Expense]) -> ProposedLine:
    """A refund is shared like the latest expense that its title names."""
    refund = item.terms
    for expense in recent:
        if (
            not expense.terms.split.debt
            and expense.terms.amount.currency == refund.amount.currency
            and expense.terms.amount.minor >= -refund.amount.minor
            and have_a_word_in_common(expense.terms, refund)
        ):
            split = expense.refund_split(refund.split.payers)
            shares = partial(exact_shares, refund.amount)
            if shares(split.sharers) == shares(refund.split.sharers):
                break
            return replace(item, terms=replace(refund, split=split), refunds=expense.number)
    return item
