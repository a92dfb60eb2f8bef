"""What goes wrong around a move. None of it may change how the move ends."""

from tests.simulator.model.outcomes import Outcome

_SENDING = ["sendMessage", "sendMessage", "editMessageText", "answerCallbackQuery"]


class Trouble(Outcome):
    FLOOD = "Telegram answered 429"
    SERVER_ERROR = "Telegram answered 5xx"
    LOST_RESPONSE = "Telegram's response was lost"
    DELIVERED_TWICE = "an update arrived twice"
    PAST_THE_INBOX = "a write got past the inbox twice"
    DOUBLE_TAP = "a double tap"


def arm(faults, trouble, random):
    """The fault that Telegram will strike the bot's next calls with, if this trouble is one."""
    scope = {"method": random.choice(_SENDING), "times": random.choice([1, 1, 2])}
    match trouble:
        case Trouble.FLOOD:
            # The bot waits in real time to answer a tap again.
            return faults.flood(retry_after=1, **scope | {"method": "sendMessage"})
        case Trouble.SERVER_ERROR:
            return faults.fail(random.choice([500, 502, 504]), **scope)
        case Trouble.LOST_RESPONSE:
            return faults.lose_response(**scope)
    return None


def disguised(update):
    """The inbox knows a repeat by its content, so only the write's own key can stop this one."""
    message = update["message"]
    return update | {"message": message | {"from": message["from"] | {"is_premium": True}}}


async def ride_out(quits):
    """Move the clock past the bot's pauses, until it has sent everything."""
    quits.world.faults.clear()
    for _ in range(3):
        if not await quits.sql("SELECT FROM outbox"):
            return
        await quits.skip(seconds=1, sweep=False)
        quits.bot.sender.wakeup.notify()
        await quits.settle()
    assert not await quits.sql("SELECT FROM outbox"), "Messages are stuck after a failure"
