"""Working out what a message would record without writing anything, and then making it real."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace

from domain.core.model.members import Member, Newcomer, Person, Standing
from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Division, Terms, divide
from domain.expenses.model.proposals import Proposal
from domain.expenses.model.renumbering import Renumbering
from domain.payments.store import balances
from domain.people.service import members


@contextmanager
def supposing(tx: GroupTransaction, newcomers: Iterable[Member] = ()) -> Iterator[None]:
    """Inside, the roster also holds these people, and whoever `suppose` adds."""
    group = tx.group
    tx.remember(*newcomers)
    try:
        yield
    finally:
        tx.group = group


def suppose(tx: GroupTransaction, people: Iterable[Person], *, joining: bool) -> None:
    """Put people on the roster in memory only, so that naming them writes no row."""
    for person in people:
        member = tx.roster[person.id] if isinstance(person, Member) else members.same_as(tx, person)
        if member is None:
            unused_id = min(0, *(each.id for each in tx.roster)) - 1
            member = Member(unused_id, **asdict(person), standing=Standing.ONLOOKER)
        if joining and not member.has_joined:
            member = replace(member, standing=Standing.ACTIVE)
        tx.remember(member)


def supposed(tx: GroupTransaction) -> tuple[Member, ...]:
    return tuple(member for member in tx.roster if member.id < 0)


async def realise(tx: GroupTransaction, proposal: Proposal) -> list[Terms]:
    """Its terms with real members. Whoever pays or shares in an expense joins the group."""
    ids = {member.id: tx.roster.successor(member.id).id for member in tx.roster.with_merged}
    splits = [item.terms.split for item in proposal.items]
    taking_part = [each.who for split in splits for each in (*split.payers, *split.sharers)]
    named = {*taking_part, *(who for split in splits for who in split.excluded)}
    for each in proposal.newcomers:
        if each.id in named:
            newcomer = Newcomer(each.name, each.username, each.user_id)
            ids[each.id] = (await members.identify(tx, newcomer)).id
    if not any(item.is_repayment for item in proposal.items):
        for who in dict.fromkeys(taking_part):
            await members.enrol(tx, tx.roster[ids[who]])
    trips = {trip_id: trip_id for item in proposal.items if (trip_id := item.terms.trip_id)}
    return [Renumbering(ids, trips).terms(item.terms) for item in proposal.items]


class Previews:
    """Divides terms as recording them now would, spare cents included."""

    def __init__(self, rounded_down_nanos: dict[str, dict[int, int]]) -> None:
        self._rounded_down_nanos = rounded_down_nanos

    @classmethod
    async def load(cls, tx: GroupTransaction) -> "Previews":
        positions = await balances.positions(tx, tx.now)
        return cls(
            {
                currency.code: {
                    who: position.account.rounded_down_nanos
                    for who, position in each.by_member.items()
                }
                for currency, each in positions.items()
            }
        )

    def divide(self, terms: Terms) -> Division:
        return divide(terms, self._rounded_down_nanos.get(terms.amount.currency.code, {}))
