"""How the files beside this one were made, by release 0.1.0 (commit 467bb21).

Copy it into that release as tests/test_record.py, and run it with FOLDER set to this folder.
"""

import json
import os
from pathlib import Path

from bot.conversation.routes import routes
from bot.database.backup import backup
from bot.delivery import inbox
from bot.delivery.arrivals import arrival_of

SHEET = b'date,title,amount,paid by,for\n2026-05-20,ferry,21.00,Ana,"Ana, Ben, Cleo"\n'


async def test_record(quits):
    folder, world = Path(os.environ["FOLDER"]), quits.world
    await quits.skip_to("2026-06-01T09:00:00Z")
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    marks, updates = {}, []

    async def say(person, text, mark=None, **manner):
        card = await person.says(text, **manner)
        updates.append(world.updates.last)
        if mark:
            marks[mark] = [person.chat.id, card.id]
            marks[f"{mark} command"] = [person.chat.id, person.last_message.id]
        return card

    async def tap(person, card, label):
        answer = await person.taps(card, label)
        assert not answer.show_alert, answer.text
        updates.append(world.updates.last)

    await say(ana, "/guest Gus")
    await say(ana, "/team drinkers @ben @dev")
    await say(ana, "/add 500 cabin", "expense")
    await say(ben, "/add 12 bread\n8 milk", "batch")
    await say(cleo, "/add 1000 czk tram", "crowns")
    await say(ana, "/edit 2 15")
    await tap(dev, await say(dev, "/add 7 mistake", "undone"), "Undo")
    question = await say(dev, "/add 20 gift for Ana", "answered")
    await tap(dev, question, question.buttons[0])
    await ana.sends_photo(reply_to=chat.last)
    await say(cleo, "/away 10-14 june", "absence")
    await tap(ana, await say(dev, "/paid @ana 5"), "Confirm")
    await say(dev, "/paid @ana 6", "expired")
    await quits.skip(days=8)

    await say(ana, "/repeat monthly from 2026-06-09 100 rent", "schedule")
    await tap(ana, await say(cleo, "/paid @ana 11", "confirmed"), "Confirm")
    await tap(ana, await say(cleo, "/paid @ana 13", "disputed"), "Dispute")
    await say(ben, "/paid @ana 30", "claim")
    await say(ana, "/request @dev 20", "request")
    await say(ana, "/forgive @dev 1", "write-off")
    await say(cleo, "/paid @dev 900 eur", "over the guard")
    await say(ana, "/forgive @ben 900")
    await tap(ben, await say(ana, "/bill dinner\npasta 12\nsteak 18 me\ntip 10%", "bill"), "pasta")
    await say(ben, "/add 10.005 boat", "question")
    second = await say(cleo, "/add 1.500 flowers for Ana", "second question")
    await tap(cleo, second, second.buttons[0])
    await say(dev, "/add", "prompt")
    await say(ana, "/history tram", "history")
    await say(ana, "/settle", "plan")
    await say(ana.private, "/start")
    await say(ana.private, "/payto paypal ana")
    await say(ana.private, "/balance", "private")
    preview = await ana.sends_file("ferry.csv", SHEET, caption="/import")
    marks["import"] = [chat.id, preview.id]
    await say(ana, "/convert CZK 0.04", "conversion")
    await say(ana, "/add 10 ice")
    export = (await ana.says("/export json")).document

    # A muted chat keeps its messages queued.
    muted = await quits.group("Eli", "Fay", title="Flat")
    eli, fay = muted.people
    await say(eli, "/add 40 soap")
    await eli.mutes_bot()
    await say(fay, "/paid @eli 20")
    assert await quits.sql("SELECT FROM outbox WHERE card_id IS NOT NULL")

    # The bot stops with one update taken in and not yet handled.
    await quits.skip(seconds=2, sweep=False)
    engine = quits.engine
    await quits.stop()
    await eli.says("/add 8 sponges", wait=False)
    async with engine.begin() as connection:
        await inbox.store(connection, [arrival_of(world.updates.last, world.bot.id, "quits_bot")])
    await engine.dispose()
    backup(quits.database, folder / "backup.zip")

    telegram = {
        "taken_at": quits.now.isoformat(),
        "marks": marks,
        "chats": [described(room) for room in (chat.room, muted.room, ana.private.chat.room)],
        "files": {
            file.id: file.content.decode()
            for file in world.files.values()
            if file.name == "ferry.csv"
        },
        "updates": updates,
        "actions": {
            place: {
                name: [kind.__name__ for kind in route.argument_types]
                for name, route in table.items()
                if name.isidentifier()
            }
            for place, table in (("group", routes.in_group), ("private", routes.in_private))
        },
    }
    (folder / "export.json").write_bytes(export)
    (folder / "telegram.json").write_text(json.dumps(telegram, ensure_ascii=False) + "\n")
    await quits.start()


def described(room):
    return {
        "id": room.id,
        "title": room.title,
        "people": [user.first_name for user in room.members.values()],
        "messages": [
            [each.id, each.sender.id, each.date, each.edit_date, each.body.text, each.keyboard]
            for each in room.messages.values()
        ],
    }
