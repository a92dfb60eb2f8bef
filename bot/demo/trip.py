"""The demo: four friends, part-way through a trip, on a throw-away database."""

from collections.abc import Callable
from functools import partial

from bot.database.connect import Database
from bot.demo.local_bot import LocalBot
from bot.demo.page.server import serve_page
from bot.demo.page.state import PageState
from bot.demo.page.tour import settling_up
from bot.demo.receipt import draw_receipt
from bot.demo.telegram.chats import User
from bot.demo.telegram.clients import Clients

FRIENDS = ("Ana", "Ben", "Cleo", "Dev")

# The messages of each day, ending with today's.
DAYS = (
    [("Ana", "/add 360 hotel"), ("Dev", "/add 28 taxi from the airport")],
    [("Cleo", "/add 54,60 groceries"), ("Ben", "/add 24 museum with @cleo")],
)
RECEIPT_CAPTION = "Today’s lunch. Reply to this photo with /add, and Quits reads it."


async def play(database: Database, port: int, opened: Callable[[str], None]) -> None:
    """Serve until it is cancelled, or the bot fails. `opened` is given the page's address."""
    async with LocalBot.serving(database, sweep_seconds=5) as local:
        world, clients = local.world, Clients(local.world)
        friends = {
            name: world.add_user(User(101 + place, name, name.lower(), language_code="en"))
            for place, name in enumerate(FRIENDS)
        }
        ana, ben, cleo, _ = friends.values()
        group = world.add_group("Lisbon trip", list(friends.values()))

        await local.skip(days=1 - len(DAYS))
        clients.set_bot_status(ana, group, "administrator")
        await local.settle()
        welcome = group.messages[group.last_message_id]
        buttons = {key["text"]: key["callback_data"] for row in welcome.keyboard for key in row}
        for friend in friends.values():
            clients.tap(friend, welcome, next(iter(buttons.values())))
        clients.tap(ana, welcome, buttons["EUR"])
        await local.settle()
        for day, conversation in enumerate(DAYS):
            await local.skip(days=min(day, 1))
            for name, text in conversation:
                clients.say(friends[name], group, text)
                await local.settle()
        receipt = world.add_file("photo", "lunch.png", draw_receipt(local.now.date()))
        clients.say(ana, group, RECEIPT_CAPTION, file=receipt)

        state = PageState(world, [group], settling_up(ana, ben, cleo), partial(local.skip, days=1))
        async with serve_page(state, port) as url:
            opened(url)
            await local.bot.supervisor.failure()
