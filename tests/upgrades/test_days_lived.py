"""Release 0.1.0 kept no days of joining and leaving, so the upgrade estimates them."""

from pathlib import Path

import migrations

MIGRATION = Path(migrations.__file__).with_name("0002") / "20_membership_changes.sql"


async def upgrade(quits):
    async with quits.engine.begin() as connection:
        script = "DROP TABLE membership_changes;" + MIGRATION.read_text(encoding="utf-8")
        await connection.exec_driver_sql(script, execution_options={"no_parameters": True})


async def test_who_moved_before_the_upgrade_is_told_by_the_expenses_for_everyone(quits):
    await quits.skip_to("2026-04-01T10:00Z")
    chat = await quits.group("Ana", "Ben", "Gil")
    ana, _, gil = chat.people
    await ana.says("/guest Kimmy")
    await ana.says("/add 3 soap except @ben")
    await ana.says("/add 2 gum for me")
    await quits.skip_to("2026-04-25T10:00Z")
    await ana.says("/add 4 rice")
    kim = await chat.enters("Kim")
    card = await ana.says("/guest Kimmy = @kim")
    await ana.taps(card, "Confirm")
    await kim.taps(card, "Confirm")
    await quits.skip_to("2026-06-02T10:00Z")
    await gil.leaves()
    await (await chat.enters("Hana")).says("/join")
    await ana.taps(await ana.says("/add 4 tea"), "Yes")
    await quits.skip_to("2026-06-20T10:00Z")
    await (await chat.enters("Jo")).says("/join")

    await upgrade(quits)
    draft = await ana.says("/add 180 electricity from 25 apr to 20 jun")
    days = "Jo 1 day, Hana 19 days, Gil 38 days, Ana 57 days, Ben 57 days, Kim 57 days"
    assert days in draft.text
