"""One run: each move is made in the chat and on the model, and the two must agree."""

from collections import deque
from datetime import UTC, datetime, timedelta
from itertools import cycle
from random import Random

from tests.simulator import checks, notices, trouble
from tests.simulator.director import Director
from tests.simulator.exports import check_export
from tests.simulator.model import deadlines, plans, statements
from tests.simulator.model.books import Books, Member
from tests.simulator.model.machines import CANCEL_WINDOW
from tests.simulator.model.questions import play
from tests.simulator.model.residence import Move
from tests.simulator.moves import Happens, Taps
from tests.simulator.stage import Stage
from tests.simulator.tables import read_tables
from tests.simulator.trouble import Trouble

START = datetime(2031, 1, 20, 12, tzinfo=UTC)
STEPS_A_GROUP = 100
# The bot's clock runs on during a step. But all deadlines and jumps are whole cancel windows, and
# a group's ticks add up to less than one, so no step starts within a tick of a deadline.
TICK = CANCEL_WINDOW / (STEPS_A_GROUP + 5)
TROUBLE_CHANCE = 0.2

_ANA, _BEN, _CLEO, _DEV = Member("Ana", is_admin=True), *map(Member, ["Ben", "Cleo", "Dev"])
_GUS = Member("Gus", on_telegram=False, has_username=False, real_name="Lars")
_YUSUF = Member("Yusuf", on_telegram=False)
# In the small ones there is often nobody but the other party to stand in for a guest.
CASTS = [
    [_ANA, _BEN, _CLEO, _GUS],
    [_ANA, _BEN, _GUS, _YUSUF],
    [_ANA, _GUS, _YUSUF],
    [_ANA, _BEN, _CLEO, _DEV, _GUS, _YUSUF],
]


class Simulation:
    def __init__(self, quits, connection, seed):
        """Each step sets the clock and reads the tables. A plain connection costs least."""
        self.quits = quits
        self.connection = connection
        self.random = Random(seed)
        self.director = Director(self.random)
        self.steps = 0
        self.log = deque(maxlen=STEPS_A_GROUP + 1)
        self.books = self.stage = None
        self._casts = cycle(CASTS)

    async def step(self):
        if self.steps % STEPS_A_GROUP == 0:
            await self._start_a_group()
        self.steps += 1
        self.books.now += TICK
        self._set_clock(self.books.now)
        self.stage.begin_step()

        move = self.director.next_move(self.books)
        mishap = self._any_trouble(move)
        self.log.append(f"{self.steps}. {move}" + (f" ({mishap})" if mishap else ""))
        fault = await self._perform(move, mishap)
        self._check(move, mishap, fault)

    async def finish_the_group(self):
        if self.stage:
            check_export(self.books, await self.stage.chat.export())
            # Otherwise each later jump of the clock would look at this group again.
            await self.stage.people[self.books.admin].says("/settings statements off")

    async def _start_a_group(self):
        await self.finish_the_group()
        now = self.books.now + timedelta(days=1) if self.books else START
        now = now.replace(minute=0, second=0, microsecond=0)
        self._set_clock(now)
        cast = next(self._casts)
        joinings = [Move(member.name, now.date(), is_in=True) for member in cast]
        self.books = Books(now, {member.name: member for member in cast}, moves=joinings)
        self.books.statement_due_at = now + statements.MONTH
        self.stage = await Stage.set_up(self.quits, cast)
        self.log.append(f"A new group: {', '.join(self.books.members)}")

    def _set_clock(self, moment):
        self.quits.shift = moment - datetime.now(UTC)
        self.connection.execute("UPDATE clock SET shift = %s", [self.quits.shift])

    def _any_trouble(self, move):
        if isinstance(move, Happens) or self.random.random() > TROUBLE_CHANCE:
            return None
        tally = self.director.tally
        mishap = self.random.choices(list(Trouble), [1 if tally[t] else 5 for t in Trouble])[0]
        after, stop = play(self.books.for_next_move(), move.who, move.rule)
        if mishap is Trouble.DOUBLE_TAP:
            # Whether two taps get one question or two is the bot's choice.
            asks_anew = len(after.questions) > len(self.books.questions)
            return mishap if isinstance(move, Taps) and not asks_anew else None
        if mishap is Trouble.PAST_THE_INBOX:
            return mishap if move.has_key and not stop else None
        return mishap

    async def _perform(self, move, mishap):
        updates = self.quits.world.updates
        fault = trouble.arm(self.quits.world.faults, mishap, self.random)
        await move.perform(self.stage)
        if mishap is Trouble.DOUBLE_TAP:
            await move.perform(self.stage)
        if mishap is Trouble.DELIVERED_TWICE:
            await updates.drained()
            updates.redeliver(updates.last, new_id=self.random.random() < 0.5)
        if mishap is Trouble.PAST_THE_INBOX:
            updates.redeliver(trouble.disguised(updates.last), new_id=True)
        await self.quits.settle()
        if not isinstance(move, Happens):
            self.stage.delivered.append(updates.last)
        if fault:
            await trouble.ride_out(self.quits)
        if mishap and (fault is None or fault.hits):
            self.director.tally[mishap] += 1
        return fault

    def _check(self, move, mishap, fault):
        tables = read_tables(self.connection, self.stage)
        before, stops = self.books, []
        books = before.for_next_move(tables)
        deadlines.catch_up(books)
        for _ in range(2 if mishap is Trouble.DOUBLE_TAP else 1):
            books, stop = play(books, move.who, move.rule)
            stops.append(stop)
        deadlines.catch_up(books)
        plans.forget_if_outdated(books)
        self.books = books
        self.director.tally.update(books.happened)
        self.log[-1] += "".join(f"\n      {outcome}" for outcome in dict.fromkeys(books.happened))

        checks.check_questions(self.stage, before, books)
        checks.check_tables(books, tables)
        checks.check_cards(self.stage, before, books, tables)
        checks.check_offers(self.stage, before, books, tables)
        checks.check_told(self.stage, books)
        notices.check_reminders(self.stage, books, may_repeat=mishap is Trouble.LOST_RESPONSE)
        notices.check_statement(self.stage, books)
        notices.check_digest(self.stage, before, books)
        checks.check_reply(self.stage, move, stops, taps_are_answered=not (fault and fault.hits))

    def account(self):
        """The last steps, and what the bot made of the very last."""
        alerts = [f"alert: {tap.text}" for tap in self.stage.taps if tap.text]
        cards = self.stage.touched + self.stage.sent_in_private
        return "\n".join([*self.log, "", *alerts, *map(repr, dict.fromkeys(cards))])
