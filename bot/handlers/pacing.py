"""The sweep that forgets sends which no longer count towards any limit."""

from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.delivery import pacing


@routes.sweep
async def forget_old_sends(runtime: Runtime) -> None:
    async with runtime.engine.begin() as connection:
        await pacing.forget_old(connection)
