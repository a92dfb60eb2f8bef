"""The sweeps that end things: holds, idle requests, the time to undo, and old rows."""

from bot.conversation import drafts
from bot.conversation.announcing import occasion_in
from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.delivery import inbox
from domain.service.review import review
from domain.store import due


@routes.sweep
async def review_settlements(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        found = await due.settlements_to_review(connection)
    # One transaction each: holding two pairs' accounts at once could deadlock.
    for (group_id, settlement_id), debt_check_ids in found.items():
        async with occasion_in(runtime, group_id) as occasion:
            await review(occasion.work, settlement_id, debt_check_ids)


@routes.sweep
async def forget_old_rows(runtime: Runtime) -> None:
    async with runtime.engine.begin() as connection:
        await inbox.forget_old(connection)
        await drafts.forget_old(connection)
