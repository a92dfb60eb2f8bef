"""Holding what the bot says unasked against the model: reminders, statements and digests."""

import re

from tests.simulator import wording
from tests.simulator.checks import agree
from tests.simulator.model.books import DECIMALS
from tests.simulator.model.statements import Statement


def reminders_in(cards):
    return [card for card in cards if any(wording.SNOOZE in label for label in card.buttons)]


def check_reminders(stage, books, *, may_repeat):
    """A message whose response was lost is sent again, so it `may_repeat`."""
    cards = [card for card in reminders_in(stage.sent + stage.sent_in_private) if "🔔" in card.text]
    chats = [card.message.chat.id for card in cards]
    assert may_repeat or len(set(chats)) == len(chats), f"Reminders came apart: {cards}"
    agree("a reminder is sent", model=bool(books.reminded), bot=bool(cards))

    users = {stage.people[name].id: name for name in books.users}
    called = {users[each] for card in cards for each in card.mentions if each in users}
    expected = {each.who for each in books.reminded if each.who in books.users}
    agree("who is reminded", model=expected, bot=called)

    lines = [line for card in cards for line in card.text.lower().splitlines()]
    for each in books.reminded:
        its = [line for line in lines if books.shown(each.who).lower() in line]
        its = [line for line in its if not each.amount or _shown(each) in line]
        # A nudge may be about what the plan asks for the nudger's partner.
        abouts = [each.about] if each.amount else books.wallet(each.about)
        is_said = any(books.shown(name).lower() in line for line in its for name in abouts)
        assert is_said, f"Nothing says {each}"
    if all(each.amount for each in books.reminded):
        amounts = set(re.findall(r"[€¥][\d,.]*\d", "\n".join(lines)))
        agree("the amounts reminded of", model=set(map(_shown, books.reminded)), bot=amounts)


def check_statement(stage, books):
    cards = [card for card in stage.sent if wording.STATEMENT in card.text]
    agree("statements", model=books.happened.count(Statement.SENT), bot=len(cards))
    assert not any(card.mentions for card in cards), "A statement mentions someone"


def check_digest(stage, before, books):
    """An expense that is added in private gets a line, and only a new digest is a new message."""
    if books.digest != before.digest:
        digest = next(card for card in reversed(stage.touched) if wording.DIGEST in card.text)
        listed = [f"#{number}" for number in books.digest.numbers]
        agree("the digest's lines", model=listed, bot=digest.buttons)
        agree("the digest is new", model=len(listed) == 1, bot=digest in stage.sent)


def _shown(reminder):
    decimals = DECIMALS[reminder.currency]
    return f"{wording.SIGNS[reminder.currency]}{reminder.amount / 10**decimals:,.{decimals}f}"
