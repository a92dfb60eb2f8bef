"""How often an update waits for the database, from its claim to its commit."""

from collections import Counter

import pytest
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.dispatch import Dispatcher
from bot.delivery.inbound import inbox
from domain.core.store.pipeline import PipelinedConnection


@pytest.fixture
def trips_of(monkeypatch):
    """Gives a count for each time that the handler was run."""
    trips, handled = Counter(), []

    def watch(owner, name, note):
        method = getattr(owner, name)

        async def watched(*arguments, **options):
            note(*arguments)
            return await method(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    # A connection serves several updates, so each claim starts a count of its own.
    claims = {}
    watch(inbox, "claim", lambda connection, *_: claims.update({connection: object()}))
    watch(PipelinedConnection, "_send", lambda connection: trips.update([claims.get(connection)]))
    watch(AsyncConnection, "execute", lambda connection, *_: trips.update([claims.get(connection)]))
    watch(Dispatcher, "handle", lambda _, connection, *__: handled.append(claims[connection]))

    async def trips_of(action):
        handled.clear()
        await action
        return [trips[claim] for claim in handled]

    return trips_of


async def test_the_round_trips_of_add_paid_and_confirm(quits, chat, ana, ben, trips_of):
    # A statement is compiled for good when it is used a second time.
    await ana.says("/add 900 villa")
    await ana.taps(await ben.says("/paid @ana 10"), "Confirm")

    counts = {"/add": await trips_of(ana.says("/add 30 pizza"))}
    counts["/paid"] = await trips_of(ben.says("/paid @ana 20"))
    counts["Confirm"] = await trips_of(ana.taps(chat.last, "Confirm"))
    await quits.skip(days=1)
    counts["first /add of a day"] = await trips_of(ana.says("/add 12 coffee"))

    assert counts == {"/add": [9], "/paid": [15], "Confirm": [10], "first /add of a day": [9]}
