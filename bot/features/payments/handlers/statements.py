"""The sweep that sends monthly statements."""

from bot.chat.contexts import GroupContext
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_groups
from bot.features.payments.handlers.settle import plan_screen
from bot.features.payments.views.statements import statement
from domain.core.model.actors import Actor
from domain.payments.service import statements


async def send_due_statements(runtime: Runtime) -> None:
    await sweep_groups(runtime, statements.groups_due, _send_due)


async def _send_due(ctx: GroupContext) -> None:
    if due := await statements.take_due(ctx.tx, Actor.system()):
        ctx.tell(statement(ctx.group_words, await plan_screen(ctx, ctx.group_words, *due)))
