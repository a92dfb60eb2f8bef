from dataclasses import replace

from bot.features.erasure.purging import erase_group
from domain.core.model.actors import Actor
from domain.core.model.members import Standing
from domain.erasure.model.redaction import NameRules, Redactor
from domain.erasure.service import erasure, forgetting
from domain.people.service import members
from tests.support.rights import call, case


@case(erasure.request)
async def asking_to_erase(desk, cast):
    return call()


@case(erasure.waiting)
@case(erasure.review)
@case(erasure.withdraw)
@case(erase_group)
async def a_request_waits(desk, cast):
    async with desk.tx(exclusive=True) as tx:
        await erasure.request(tx, Actor(cast.author, "erase", lambda: True))
    return call()


@case(erasure.stop)
async def stopping_an_erasure(desk, cast):
    async with desk.tx() as tx:
        for member in [each for each in tx.roster if each.id != cast.participant]:
            await members.change(tx, replace(member, standing=Standing.LEFT))
    return await a_request_waits(desk, cast)


@case(forgetting.forget)
async def being_forgotten(desk, cast):
    return call(cast.itself, "Anonymous {}".format, NameRules(lambda _: (), lambda _: False))


@case(forgetting.forget_in_adopted)
async def forgetting_in_an_adopted_group(desk, cast):
    return call(Redactor(frozenset({("ana",)})))
