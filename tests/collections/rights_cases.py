from datetime import date

from domain.collections.model.collections import CollectionReading
from domain.collections.service import checklists, collections, lines
from domain.core.model.members import Newcomer
from tests.support.desk import cents
from tests.support.rights import PerTransaction, call, case

TERMS = {"reading": CollectionReading(cents(20), "shirts"), "day": date(2026, 2, 4)}


async def started(desk, organiser, *, is_pot=False):
    return (await desk.run(collections.start, desk.actor(organiser), is_pot, **TERMS)).value


async def with_a_guest_as_organiser(desk, cast):
    """So that every member has a line to pay."""
    guest = await desk.guest("Gus")
    return await started(desk, guest)


async def without_anyone(desk, cast):
    collection_id = await with_a_guest_as_organiser(desk, cast)
    for member_id in filter(None, cast.by_role.values()):
        await desk.run(collections.remove_own_line, desk.actor(member_id), collection_id)
    return collection_id


@case(collections.start)
async def starting(desk, cast):
    return call(False, **TERMS)


@case(collections.top_up)
async def topping_up(desk, cast):
    await started(desk, cast.author, is_pot=True)
    return call(reading=TERMS["reading"])


@case(collections.restate)
async def restating(desk, cast):
    return call(await started(desk, cast.author), CollectionReading(cents(25)))


@case(collections.change_people)
async def adding_someone(desk, cast):
    return call(await started(desk, cast.author), [Newcomer("Gus")], [])


@case(collections.close)
@case(collections.take_back)
async def ending(desk, cast):
    return call(await started(desk, cast.author))


@case(collections.add_own_line)
async def joining(desk, cast):
    return call(await without_anyone(desk, cast))


@case(collections.add_missed_lines)
async def taking_in(desk, cast):
    return call(cast.author)


@case(lines.take_due_reminders)
async def with_nothing_due(desk, cast):
    return call()


@case(collections.remove_own_line)
async def opting_out(desk, cast):
    return call(await with_a_guest_as_organiser(desk, cast))


@case(lines.pay)
async def paying(desk, cast):
    return call(await with_a_guest_as_organiser(desk, cast), 1)


@case(lines.receive)
async def receiving(desk, cast):
    return call(await started(desk, cast.recipient), cast.payer, cents(20))


@case(lines.tick_off)
async def ticking_off(desk, cast):
    return call(await started(desk, cast.recipient), cast.payer, 20)


@case(lines.confirm_all)
async def confirming(desk, cast):
    collection_id = await started(desk, cast.recipient)
    await desk.run(lines.pay, desk.actor(cast.payer), collection_id, 1)
    return call(collection_id, 10**9)


@case(lines.note_call)
async def calling(desk, cast):
    collection_id = await started(desk, cast.recipient)
    return call(PerTransaction(lambda tx: checklists.find(tx, collection_id)))
