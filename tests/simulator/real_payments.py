"""Real payments as the ground truth: money changes hands once, and is reported in every way.

Nothing here knows the bot's rules. Ben and Ana know which real payments each card is about, as
the people who made the cards do, and they never say anything untrue. Where each has a partner, the
couple knows the same, and either of the two acts.
"""

import re
from dataclasses import dataclass, field

from tests.simulator import wording
from tests.simulator.model.machines import HOLD
from tests.support.chat import Card

# Few, so that different payments often look alike.
AMOUNTS = [10, 10, 20, 30]
PAID = ["/paid @{to} {}", "/paid @{to} {}", "/add I paid {to} back {}"]
RECEIVED = ["/received @{by} {}", "/received @{by} {}", "/add {by} paid me back {}"]

_SETTLEMENTS = """
    SELECT settlements.id, state, amount_minor / 100, reversed, changed_at, turn_since, (
        SELECT max(message_id) FROM cards
        WHERE subject = 'settlement:' || settlements.id AND chat_id = chats.id
    )
    FROM settlements JOIN chats USING (group_id) WHERE chats.id = :chat_id
"""
_LEDGER = """
    SELECT coalesce(sum(amount_minor), 0) / 100 FROM entries
    JOIN postings ON entry_id = entries.id JOIN members ON members.id = member_id
    JOIN chats ON chats.group_id = entries.group_id
    WHERE chats.id = :chat_id AND kind = 'payment' AND name IN ('Ben', 'Bea')
"""
_QUESTION = "SELECT question FROM drafts WHERE said IS NOT NULL AND chat_id = :chat_id"


@dataclass(eq=False)
class RealPayment:
    number: int
    amount: int
    has_arrived: bool
    is_claimed: bool = False

    def __repr__(self):
        return f"#{self.number} (€{self.amount})"


@dataclass
class Settlement:
    state: str
    amount: int
    is_reversed: bool
    changed_at: object
    since: object
    card: Card
    about: set = field(default_factory=set)

    @property
    def counts(self):
        return self.state == "confirmed" and not self.is_reversed

    def offers(self, label):
        return any(label in button for button in self.card.buttons)


class Friends:
    """Ben pays Ana. Each action returns False if there is no occasion for it."""

    def __init__(self, quits, chat, random):
        self.quits, self.chat, self.random = quits, chat, random
        self.recipients, self.payers = chat.people[::2], chat.people[1::2]
        self.payments = []
        self.settlements = {}
        self.log = []

    @property
    def ana(self):
        return self.random.choice(self.recipients)

    @property
    def ben(self):
        return self.random.choice(self.payers)

    async def step(self):
        weights = {
            self.spend: 1,
            self.send_money: 3,
            self.notice_money: 3,
            self.wait: 3,
            self.say_paid: 5,
            self.say_received: 2,
            self.pay_by_the_plan: 1,
            self.request: 2,
            self.answer_a_request: 4,
            self.answer_a_claim: 3,
            self.answer_an_expired_claim: 3,
            self.insist_or_cancel: 1,
            self.undo: 0.4,
            self.say_undo: 0.6,
            self.forgive: 0.4,
            self.switch_autoconfirm: 0.3,
        }
        while True:
            [action] = self.random.choices(list(weights), list(weights.values()))
            if await action() is not False:
                return await self.check()

    async def check(self):
        ledger, paid = await self._ledger(), sum(each.amount for each in self.payments)
        assert ledger <= paid, f"The ledger has €{ledger}, but only €{paid} was paid"
        # Payments that are not yet reported must not hide one that counts twice.
        once = sum(each.amount for each in self.payments if self._counted_in(each))
        assert ledger == once, f"The ledger has €{ledger} for real payments of €{once}"

    async def finish(self):
        """Ana reports whatever is missing, and then the ledger is exact."""
        for payment in self.payments:
            if not self._counted_in(payment):
                await self._say(self.ana, f"/received @ben {payment.amount}", {payment})
        assert await self._ledger() == sum(each.amount for each in self.payments)

    async def spend(self):
        await self._say(self.ana, f"/add {self.random.choice([20, 30, 90])} tickets for @ben")

    async def send_money(self):
        if sum(not self._counted_in(each) for each in self.payments) >= 3:
            return False
        return self._send(self.random.choice(AMOUNTS))

    async def notice_money(self):
        if not (payment := self._any(each for each in self.payments if not each.has_arrived)):
            return False
        self.log.append(f"{payment} arrives")
        payment.has_arrived = True
        return True

    async def wait(self):
        days = self.random.choice([1, 8, 8])
        self.log.append(f"{days} days pass")
        await self.quits.skip(days=days, minutes=1)
        await self._follow_up(self.ana, set())

    async def say_paid(self):
        if not (payment := self._any(self._reportable())):
            return False
        waiting = self._in_state("marked_paid")
        alike = [each for each in waiting if each.amount == payment.amount][:1]
        shown = alike or (waiting if sum(each.amount for each in waiting) == payment.amount else [])
        payment.is_claimed, who = True, self.ben
        await self._say(who, self._worded(PAID, payment), {payment})
        if shown and not any(payment in each.about for each in shown):
            if shown[1:]:
                listed = self.chat.last
                await who.taps(listed, listed.buttons[-1])
            await self._tap(who, self.chat.last, wording.ONE_MORE, {payment})
        return True

    async def say_received(self):
        if not (payment := self._any(each for each in self._reportable() if each.has_arrived)):
            return False
        return await self._say(self.ana, self._worded(RECEIVED, payment), {payment})

    async def pay_by_the_plan(self):
        plan = await self.ben.says("/settle")
        if line := re.search(r"Ben.* pays? Ana.* €(\d+)\.00", plan.text):
            payment = self._unclaimed(int(line[1])) or self._send(int(line[1]))
            payment.is_claimed = True
            await self._tap(self.ben, plan, wording.I_PAID, {payment})

    async def request(self):
        missing = [each.amount for each in self.payments if not self._counted_in(each)]
        await self._say(self.ana, f"/request @ben {self.random.choice(missing or AMOUNTS)}")

    async def answer_a_request(self):
        """A request asks for money that did not count when it was made."""
        if not (asked := self._any(self._in_state("requested"))):
            return False
        if self.random.random() < 0.3 and (payment := self._unclaimed(asked.amount)):
            payment.is_claimed = True
            return await self._tap(self.ben, asked.card, wording.I_PAID, {payment})
        payment = self._any(
            each
            for each in self.payments
            if each.has_arrived and each.amount == asked.amount
            if all(known.changed_at > asked.since for known in self._counted_in(each))
        )
        if not payment:
            return False
        if self.random.random() < 0.5 and payment in self._reportable():
            return await self._say(self.ana, f"/received @ben {payment.amount}", {payment})
        return await self._tap(self.ana, asked.card, wording.CONFIRM, {payment})

    async def answer_a_claim(self):
        if not (claim := self._any(self._in_state("marked_paid", "disputed"))):
            return False
        label = wording.CONFIRM if _have_arrived(claim) else wording.DISPUTE
        return claim.offers(label) and await self._tap(self.ana, claim.card, label, claim.about)

    async def answer_an_expired_claim(self):
        offers = [
            (who, claim.card, label, claim.about)
            for claim in self._in_state("expired")
            for who, label in [
                (
                    self.ana,
                    wording.RECEIVED_AFTER_ALL if _have_arrived(claim) else wording.NEVER_CAME,
                ),
                (self.ben, wording.ASK_AGAIN),
            ]
            if claim.offers(label)
        ]
        return bool(offers) and await self._tap(*self.random.choice(offers))

    async def insist_or_cancel(self):
        if not (claim := self._any(self._in_state("marked_paid", "disputed"))):
            return False
        label = self.random.choice([wording.I_PAID, wording.CANCEL])
        return claim.offers(label) and await self._tap(self.ben, claim.card, label, claim.about)

    async def undo(self):
        """Not where one real payment is spread over two settlements."""
        whole = [
            each
            for each in self.settlements.values()
            if each.counts and each.amount == sum(payment.amount for payment in each.about)
        ]
        return bool(whole) and await self._tap(self.ben, whole[-1].card, wording.UNDO, set())

    async def say_undo(self):
        await self._say(self.random.choice([self.ana, self.ben]), "/undo last")

    async def forgive(self):
        await self._say(self.ana, f"/forgive @ben {self.random.choice(AMOUNTS)}")

    async def switch_autoconfirm(self):
        await self._say(self.ana, f"/autoconfirm {self.random.choice(['on', 'off', 'off'])}")

    def _send(self, amount):
        payment = RealPayment(len(self.payments) + 1, amount, self.random.random() < 0.7)
        self.payments.append(payment)
        self.log.append(f"Ben really sends {payment}")
        return payment

    def _worded(self, wordings, payment):
        return self.random.choice(wordings).format(payment.amount, to=self.ana, by=self.ben)

    def _reportable(self):
        """A week after it was counted, a new report of an amount means a new payment."""
        return [
            each
            for each in self.payments
            if all(self.quits.now < known.changed_at + HOLD for known in self._counted_in(each))
        ]

    def _unclaimed(self, amount):
        """For a button that asks for what is left, which Ben would not tap for an older report."""
        return self._any(p for p in self._reportable() if p.amount == amount and not p.is_claimed)

    def _counted_in(self, payment):
        return [each for each in self.settlements.values() if each.counts and payment in each.about]

    def _in_state(self, *states):
        return [each for each in self.settlements.values() if each.state in states]

    def _any(self, candidates):
        return self.random.choice([*candidates] or [None])

    async def _say(self, who, text, meant=frozenset()):
        self.log.append(f"{who} says {text!r}" + (f", meaning {meant}" if meant else ""))
        await who.says(text)
        await self._follow_up(who, meant)

    async def _tap(self, who, card, label, meant):
        self.log.append(f"{who} taps [{label}] on {card.text.splitlines()[0]!r}, meaning {meant}")
        await who.taps(card, label)
        await self._follow_up(who, meant)

    async def _follow_up(self, who, meant):
        """Answer every question, and then note what the cards have come to be about."""
        while asked := await self.quits.sql(_QUESTION, chat_id=self.chat.id):
            card = next(
                c for c in reversed(self.chat.bot_messages) if wording.NEVER_MIND in c.buttons
            )
            label = self._truthful_answer(asked[0].question, card, meant)
            self.log.append(f"    {card.text!r} [{label}]")
            await who.taps(card, label)
        for number, *facts, message_id in await self.quits.sql(_SETTLEMENTS, chat_id=self.chat.id):
            card = Card(self.quits.world, self.chat.room.messages[message_id])
            before, after = self.settlements.get(number), Settlement(*facts, card)
            after.about = _about(before, after, meant)
            self.settlements[number] = after

    def _truthful_answer(self, key, card, meant):
        """A question's key names the settlements that it shows."""
        topic, _, shown = key.partition(":")
        if topic == "over":
            is_offered = wording.RECORD_ANYWAY in card.buttons
            return wording.RECORD_ANYWAY if is_offered else wording.NEVER_MIND
        if topic.startswith("part"):
            # Nobody here reports a sum of several payments.
            return wording.ON_TOP
        known = [self.settlements[int(each.partition(":")[0])] for each in shown.split(",")]
        is_same = any(each.about & meant for each in known)
        if topic == "more":
            return wording.NEVER_MIND if is_same else wording.ONE_MORE
        return wording.SAME_PAYMENT if is_same else wording.ANOTHER_PAYMENT

    async def _ledger(self):
        [(euros,)] = await self.quits.sql(_LEDGER, chat_id=self.chat.id)
        return int(euros)


def _have_arrived(claim):
    return all(payment.has_arrived for payment in claim.about)


def _about(before, after, meant):
    if before and (before.state, before.amount) == (after.state, after.amount):
        return before.about
    if before and before.state == after.state == "marked_paid":
        return before.about | meant
    if after.state in ("marked_paid", "confirmed"):
        return set(meant)
    return before.about if before else set()
