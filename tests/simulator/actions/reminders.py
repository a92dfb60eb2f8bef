"""/nudge, and the ways to be left in peace."""

from datetime import timedelta
from functools import partial

from tests.simulator.actions.catalogue import action
from tests.simulator.actions.payments import any_terms
from tests.simulator.actions.typing import mention
from tests.simulator.model import reminders
from tests.simulator.model.machines import CANCEL_WINDOW, HOLD
from tests.simulator.moves import Says


@action(2.5)
def nudge(books, random):
    payer, recipient, _ = any_terms(books, random)
    return _nudge(books, *random.choice([(recipient, payer)] * 2 + [(payer, recipient)]))


@action(3)
def nudge_shortly_before_a_reminder(books, random):
    soon = _reminded_within(books, reminders.COOLDOWN - CANCEL_WINDOW)
    return _nudge(books, *reversed(reminders.turn(random.choice(soon)))) if soon else None


@action(4)
def nudge_as_a_cooldown_ends(books, random):
    near = [pair for pair, end in books.cooldowns.items() if abs(end - books.now) < CANCEL_WINDOW]
    return _nudge(books, *reversed(random.choice(near))) if near else None


@action(1)
def pause_reminders(books, random):
    turns = [reminders.turn(each)[0] for each in _reminded_within(books, HOLD)]
    paused = [name for name in books.users if books.is_paused(name)]
    who, days = random.choice([*turns * 3, *paused, books.admin]), random.choice([2, 4])
    if who not in books.current_users:
        return None
    ways = [("/mute on", None), (f"/snooze {days} days", timedelta(days=days))]
    text, span = ("/unmute", timedelta(0)) if who in paused else random.choice(ways)
    return Says(who, text, partial(reminders.pause, who=who, span=span))


@action(0.1)
def switch_statements(books, random):
    is_on = not books.has_statements
    text = f"/settings statements {'on' if is_on else 'off'}"
    return Says(books.admin, text, lambda books: setattr(books, "has_statements", is_on))


def _reminded_within(books, span):
    waiting = (each for each in books.settlements.values() if each.remind_at)
    return [each for each in waiting if each.remind_at < books.now + span]


def _nudge(books, who, other):
    if who not in books.current_users or other not in books.current or other in books.wallet(who):
        return None
    # The bot would show that claim's card again.
    if reminders.has_unanswered_claim(books, other, who):
        return None
    rule = partial(reminders.nudge, who=who, other=other)
    return Says(who, f"/nudge {mention(books, other)}", rule)
