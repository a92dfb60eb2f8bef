"""The sweep that ends things: holds, idle requests and the time to undo."""

from functools import partial

from bot.chat.contexts import GroupContext
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_group
from domain.core.model.actors import Actor
from domain.payments.service import deadlines


async def review_settlements(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        found = await deadlines.find_due(connection)
    # One transaction each: holding two pairs' accounts at once could deadlock.
    for (group_id, settlement_id), debt_check_ids in found.items():
        await sweep_group(runtime, group_id, partial(_review, settlement_id, debt_check_ids))


async def _review(settlement_id: int, debt_check_ids: list[int], ctx: GroupContext) -> None:
    await deadlines.review(ctx.tx, Actor.system(), settlement_id, debt_check_ids)
