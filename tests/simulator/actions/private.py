"""Other actions' commands, sent in the private chat."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tests.simulator import trouble, wording
from tests.simulator.actions import corrections, expenses, payments, people
from tests.simulator.actions.catalogue import action
from tests.simulator.model import private
from tests.simulator.model.questions import asks
from tests.simulator.moves import changes_nothing


@dataclass(frozen=True)
class SaysInPrivate:
    who: str
    text: str
    rule: Callable
    # It repeats itself, since the last update of its step may be a tap.
    is_delivered_twice: bool = False
    may_post: bool = True
    # A leaver's message may go to an earlier group of the run, where they are still a member.
    may_go_elsewhere: bool = False
    has_key = False

    def __str__(self):
        return f"{self.who} says {self.text!r} in private{', twice' * self.is_delivered_twice}"

    async def perform(self, stage):
        quits, me = stage.quits, stage.people[self.who].private
        # A former guest has spoken in the chat, but the server has not seen them join it.
        stage.chat.room.members.setdefault(me.id, me.user)
        before = me.chat.last
        await me.says(self.text)
        update = quits.world.updates.last
        await trouble.ride_out(quits)
        assert me.chat.last != before, "A private command got no answer"
        if stage.chat.room.title in me.chat.last.buttons:
            await me.taps(me.chat.last, stage.chat.room.title)
        names_group = me.chat.last.text.startswith(f"👥 {stage.chat.room.title}\n")
        assert names_group or self.may_go_elsewhere, f"No group is named in\n{me.chat.last}"
        if self.is_delivered_twice:
            quits.world.updates.redeliver(trouble.disguised(update), new_id=True)
            await quits.settle()
        assert self.may_post or not stage.touched, "The group was shown a private look"

        # The model's taps are made on the card that the expense's line opens in the group.
        if self.text.startswith("/add") and stage.touched:
            digest = stage.touched[-1]
            assert digest.text.startswith(wording.DIGEST), f"More than a line:\n{digest}"
            await stage.people[self.who].taps(digest, digest.buttons[-1])


@action(1.5)
def add_in_private(books, random):
    draw = random.choice([expenses.add_for_some, expenses.add_for_everyone, expenses.add_a_refund])
    return _in_private(books, random, draw(books, random))


@action(1)
def change_something_in_private(books, random):
    changes = [corrections.edit, corrections.void, people.mark_away]
    draw = random.choice([*changes, payments.paid, payments.received, payments.forgive])
    return _in_private(books, random, draw(books, random))


@action(1)
def write_in_private_after_leaving(books, random):
    gone = [name for name in books.users if name not in books.current]
    if not gone:
        return None
    rule = partial(private.say, who=(who := random.choice(gone)), rule=changes_nothing)
    return SaysInPrivate(who, "/add 5 tea", rule, may_post=False, may_go_elsewhere=True)


@action(0.3)
def look_in_private(books, random):
    who, text = random.choice(books.current_users), random.choice(["/history", "/members"])
    return SaysInPrivate(who, text, changes_nothing, may_post=False)


def _in_private(books, random, move):
    if not move or move.who not in books.current:
        return None
    rule = partial(private.say, who=move.who, rule=move.rule)
    moved = SaysInPrivate(move.who, move.text, rule, move.has_key and random.random() < 0.3)
    return None if asks(books, moved) else moved
