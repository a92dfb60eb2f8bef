"""Who "everyone" is."""

from bot.conversation.turn import Turn


async def everyone_in(turn: Turn) -> list[int]:
    return [member.id for member in turn.group.everyone]
