from datetime import date
from fractions import Fraction

from domain.core.model.members import Newcomer
from domain.core.model.periods import Period
from domain.people.model.members import Selection
from domain.people.model.settings import Option, Setting
from domain.people.model.setup import Setup
from domain.people.service import absences, members, membership, settings, teams, trips
from domain.setup import service as setup
from tests.support.desk import EUR, cents
from tests.support.rights import call, case

GUS = Newcomer("Gus")
WEEK = Period(date(2026, 7, 1), date(2026, 7, 7))
EVERYONE = Selection(everyone=True)


async def prepared(desk, cast, use_case, *arguments):
    async with desk.tx(exclusive=True) as tx:
        return await use_case(tx, desk.actor(cast.author), *arguments)


async def member(desk, member_id):
    async with desk.tx() as tx:
        return tx.roster[member_id]


async def start_trip(desk, cast):
    await prepared(desk, cast, trips.start, "Prague", None, EVERYONE)
    return (await desk.run(trips.of_group))[0]


def case_in_a_new_group(use_case, *arguments):
    async def prepare(desk, cast):
        return call(*arguments)

    prepare.__name__ = f"{use_case.__module__}.{use_case.__name__}"
    case(use_case)(prepare)


case_in_a_new_group(membership.note_user, 99, "Zoe", None)
case_in_a_new_group(membership.identify, GUS)
case_in_a_new_group(membership.enrol, GUS)
case_in_a_new_group(membership.add_guest, GUS)
case_in_a_new_group(settings.choose, Setting.CURRENCY, EUR)
case_in_a_new_group(teams.save, "all", EVERYONE)
case_in_a_new_group(trips.start, "Prague", None, EVERYONE)
case_in_a_new_group(setup.record, "a message", Setup())


@case(membership.join)
async def adding_an_onlooker(desk, cast):
    return call(await desk.run(members.recognise, 99, "Zoe", None))


@case(membership.leave)
async def leaving(desk, cast):
    return call(await member(desk, cast.itself))


@case(membership.undo_leaving)
async def undoing_a_leaving(desk, cast):
    return call(await desk.run(members.leave, await member(desk, cast.itself)))


@case(membership.set_moving_day)
async def giving_a_day_of_moving(desk, cast):
    return call(await member(desk, cast.itself), WEEK.first)


@case(membership.set_weights)
async def setting_a_weight(desk, cast):
    return call({cast.itself: Fraction(2)})


@case(membership.rename_guest)
async def renaming_a_guest(desk, cast):
    return call(await prepared(desk, cast, membership.add_guest, GUS), "Gustav")


@case(membership.remove_guest)
async def removing_a_guest(desk, cast):
    return call(await prepared(desk, cast, membership.add_guest, GUS))


@case(membership.set_ratio)
async def setting_a_ratio(desk, cast):
    return call({cast.itself: Fraction(3, 5), cast.payer: Fraction(2, 5)})


@case(absences.come_back)
async def coming_back(desk, cast):
    return call(cast.itself, WEEK.first)


@case(absences.mark)
async def marking_an_absence(desk, cast):
    return call(cast.itself, WEEK)


@case(absences.withdraw)
async def withdrawing_an_absence(desk, cast):
    return call(await prepared(desk, cast, absences.mark, cast.itself, WEEK))


@case(absences.withdraw_days)
async def withdrawing_days_away(desk, cast):
    await prepared(desk, cast, absences.mark, cast.itself, WEEK)
    return call(cast.itself, WEEK)


@case(settings.set_preference)
async def muting(desk, cast):
    return call(cast.itself, Option.MUTE)


@case(settings.set_overpay_limit)
async def allowing_overpayment(desk, cast):
    return call(await member(desk, cast.itself), cents(500))


@case(teams.rename)
async def renaming_a_team(desk, cast):
    await prepared(desk, cast, teams.save, "all", EVERYONE)
    return call("all", "us")


@case(teams.remove)
async def deleting_a_team(desk, cast):
    await prepared(desk, cast, teams.save, "all", EVERYONE)
    return call("all")


@case(trips.change)
async def renaming_a_trip(desk, cast):
    await start_trip(desk, cast)
    return call("Praha", None, Selection())


@case(trips.end)
async def ending_a_trip(desk, cast):
    await start_trip(desk, cast)
    return call()


@case(trips.resume)
async def resuming_a_trip(desk, cast):
    await start_trip(desk, cast)
    await prepared(desk, cast, trips.end)
    return call("prague")


@case(trips.set_travelling)
async def leaving_someone_at_home(desk, cast):
    return call((await start_trip(desk, cast)).id, cast.itself, False)


@case(trips.choose_everyone)
async def choosing_who_everyone_is(desk, cast):
    return call("3 July", {cast.itself})


@case(setup.undo)
async def undoing_the_start_of_a_trip(desk, cast):
    async with desk.tx(exclusive=True) as tx:
        before = await setup.snapshot(tx)
    await start_trip(desk, cast)
    return call(await prepared(desk, cast, setup.record, "a message", before))
