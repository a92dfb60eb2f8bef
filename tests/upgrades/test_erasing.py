from bot.features.erasure.purging import erase_group
from domain.core.model.actors import Actor


async def test_all_that_the_first_release_stored_of_its_groups_can_be_erased(old):
    async with old.engine.begin() as connection:
        for (group_id,) in await old.sql("SELECT id FROM groups"):
            tx = await old.bot.runtime.runner.open(connection, group_id, exclusive=True)
            await erase_group(tx, Actor.system())
    for table in ("groups", "members", "entries", "transitions", "statements", "bills", "outbox"):
        assert await old.sql(f"SELECT FROM {table}") == [], table
