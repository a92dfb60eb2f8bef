"""/settle and its lines, and /export json, which also shows the plan."""

from tests.simulator.actions import offers
from tests.simulator.actions.catalogue import action
from tests.simulator.exports import check_export
from tests.simulator.model import plans
from tests.simulator.model.questions import asks
from tests.simulator.moves import Happens, changes_nothing


@action(1)
def export(books, random):
    async def perform(stage):
        check_export(books, await stage.chat.export())

    return Happens("the books are exported", perform, changes_nothing)


@action(1.2)
def settle(books, random):
    who = random.choice(books.users)

    async def perform(stage):
        await stage.people[who].says("/settle")
        stage.plan = check_export(books, await stage.chat.export())

    return Happens(f"{who} says '/settle', and the books are exported", perform, plans.settle)


@action(8)
def tap_a_line_of_the_plan(books, random):
    """Only while the model knows the plan, which it might not when a question is answered."""
    if not books.plan:
        return None
    shown = [each for each in books.offers.values() if each.topic == "plan"]
    move = offers.tap(books, random, random.choice(shown[-2:]))
    return None if asks(books, move) else move
