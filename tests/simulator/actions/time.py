"""The clock jumps, the sweep runs, the bot restarts, and old updates come back."""

from datetime import timedelta
from math import ceil

from tests.simulator.actions.catalogue import action
from tests.simulator.model import deadlines, schedules
from tests.simulator.model.machines import CANCEL_WINDOW, HOLD, IDLE
from tests.simulator.moves import Happens, changes_nothing

# Each is a whole number of cancel windows: see TICK. Those that fall short test the other side.
JUMPS = {
    CANCEL_WINDOW: 6,
    timedelta(days=1): 2,
    HOLD - CANCEL_WINDOW: 1,
    HOLD: 3,
    IDLE - CANCEL_WINDOW: 0.5,
    IDLE: 1.5,
}


@action(3)
def jump_and_sweep(books, random):
    return _jump(_any_span(random), sweep=True)


@action(3)
def jump_without_a_sweep(books, random):
    return _jump(_any_span(random), sweep=False)


@action(5)
def wait_for_a_reminder_or_a_cooldown(books, random):
    """Until just after it is due, or just before."""
    moments = [each.remind_at for each in books.settlements.values()] + [*books.cooldowns.values()]
    if not (ahead := sorted(each for each in moments if each and each > books.now)):
        return None
    windows = ceil((random.choice(ahead[:2]) - books.now) / CANCEL_WINDOW)
    return _jump(max(windows - (random.random() < 0.3), 1) * CANCEL_WINDOW, sweep=True)


@action(1)
def sweep(books, random):
    return Happens("the sweep runs", lambda stage: stage.quits.sweep(), deadlines.sweep)


@action(0.3)
def restart(books, random):
    if schedules.is_due(books):
        # What it posts could change what the second of two sweeps finds.
        return None

    async def perform(stage):
        await stage.quits.restart()
        # A bot sweeps as it starts. This one races that one, and says when the work is done.
        await stage.quits.sweep()

    return Happens("the bot restarts", perform, deadlines.sweep)


@action(1)
def deliver_an_old_update_again(books, random):
    age, new_id = random.randint(1, 12), random.random() < 0.5

    async def perform(stage):
        for update in stage.delivered[-age:][:1]:
            # With a new id, an edit is a new edit.
            is_edit = "edited_message" in update
            stage.quits.world.updates.redeliver(update, new_id=new_id and not is_edit)

    return Happens(f"the update from {age} updates ago arrives again", perform, changes_nothing)


def _any_span(random):
    return random.choices(list(JUMPS), list(JUMPS.values()))[0]


def _jump(span, *, sweep):
    async def perform(stage):
        await stage.quits.skip(seconds=span.total_seconds(), sweep=sweep)
        if span > CANCEL_WINDOW:
            # Telegram keeps an update for a day.
            stage.delivered.clear()

    def rule(books):
        books.now += span
        if sweep:
            deadlines.sweep(books)

    return Happens(f"{span} pass, with {'a' if sweep else 'no'} sweep", perform, rule)
