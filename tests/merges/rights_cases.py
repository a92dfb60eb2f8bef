from dataclasses import replace

from domain.core.model.members import Standing
from domain.merges import store
from domain.merges.model import MergeProposal
from domain.merges.service import members as merges
from domain.merges.service.adoption import adopt
from domain.people.service import members, settings
from tests.support.rights import PerTransaction, call, case


@case(merges.propose)
async def proposing(desk, cast):
    guest_id = await desk.guest("Gus")
    async with desk.tx() as tx:
        return call(tx.roster[guest_id], tx.roster[cast.itself])


@case(merges.agree)
@case(merges.decline)
async def answering(desk, cast):
    guest_id = await desk.guest("Gus")
    async with desk.tx() as tx:
        for member_id in set(cast.by_role.values()) - {None, cast.participant}:
            await members.change(tx, replace(tx.roster[member_id], standing=Standing.ONLOOKER))
        return call((await store.save(tx, MergeProposal(guest_id, cast.itself))).id)


@case(adopt)
async def adopting(desk, cast):
    async def young_group(tx):
        group_id = await settings.start(tx.connection)
        return await desk.runner.open(tx.connection, group_id, exclusive=True)

    return call(PerTransaction(young_group), lambda user_id: False)
