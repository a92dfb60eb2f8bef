"""Households form, part and pay at random in the chat, against a model that knows only sums."""

from collections import Counter
from random import Random

import pytest

from tests.simulator import sizes

STEPS = sizes.steps("wallets", 60)
ADULTS, CHILD = ["Ana", "Ben", "Cleo", "Dev", "Eve"], "Kit"


class Households:
    def __init__(self, chat, random):
        self.chat, self.random = chat, random
        self.people = {person.name: person for person in chat.people}
        self.wallet = {name: {name} for name in [*ADULTS, CHILD]}
        self.nets = Counter()
        # Each is a payer, a recipient, an amount and a card.
        self.claims = []
        self.used_amounts = set()

    def net(self, name):
        return sum(self.nets[each] for each in self.wallet[name])

    def on_hold(self, name, side):
        return sum(claim[2] for claim in self.claims if claim[side] in self.wallet[name])

    def is_settling(self, name):
        return bool(self.on_hold(name, 0) or self.on_hold(name, 1))

    def adult_of(self, name):
        return self.people[self.random.choice(sorted(self.wallet[name] - {CHILD}))]

    async def spend(self):
        payer, share = self.random.choice(ADULTS), self.random.randint(1, 30)
        await self.people[payer].says(f"/add {share * len(self.wallet)} dinner")
        self.nets.subtract(dict.fromkeys(self.wallet, share * 100))
        self.nets[payer] += share * 100 * len(self.wallet)

    async def join(self):
        sender = self.random.choice(ADULTS)
        alone = [name for name in self.wallet if name != sender and len(self.wallet[name]) == 1]
        if len(self.wallet[sender]) > 2 or not alone:
            return
        invited = self.random.choice(alone)
        card = await self.people[sender].says(f"/wallet {invited}")
        outsider = next(name for name in ADULTS if name not in self.wallet[sender])
        tap = await self.people[outsider if invited == CHILD else invited].taps(card, "Join")
        must_wait = self.is_settling(sender) or self.is_settling(invited)
        assert bool(tap.show_alert) == must_wait
        if must_wait:
            await self.people[sender].taps(card, "No")
        else:
            joined = self.wallet[sender] | {invited}
            self.wallet |= dict.fromkeys(joined, joined)

    async def leave(self):
        leaver = self.random.choice(ADULTS)
        question = await self.people[leaver].says("/wallet leave")
        rest = self.wallet[leaver] - {leaver}
        assert bool(question.buttons) == bool(rest and not self.is_settling(leaver))
        if question.buttons:
            await self.people[leaver].taps(question, "Leave the wallet")
            self.wallet |= {leaver: {leaver}} | dict.fromkeys(rest, rest)

    async def pay(self):
        payer = min(ADULTS, key=lambda name: (self.net(name) >= 0, self.random.random()))
        recipient = min(ADULTS, key=lambda name: (self.net(name) <= 0, self.random.random()))
        sides = self.wallet[payer], self.wallet[recipient]
        room = min(
            -self.net(payer) - self.on_hold(payer, 0),
            self.net(recipient) - self.on_hold(recipient, 1),
        )
        amount = max(room, 0) + self.random.choice([1, 0, -room // 2]) * (room > 1)
        is_known = amount in self.used_amounts or any(
            claim[0] in sides[0] and claim[1] in sides[1] for claim in self.claims
        )
        if room <= 0 or is_known:
            return
        card = await self.people[payer].says(f"/paid {recipient} {amount / 100:.2f}")
        assert ("says they paid" in card.text) == (amount <= room)
        if amount <= room:
            self.claims.append((payer, recipient, amount, card))
            self.used_amounts.add(amount)
            await self.adult_of(payer).says(f"/paid {self.adult_of(recipient)} {amount / 100:.2f}")

    async def confirm(self):
        if not self.claims:
            return
        claim = payer, recipient, amount, card = self.random.choice(self.claims)
        tapper = self.random.choice([self.adult_of(payer), *[self.adult_of(recipient)] * 3])
        await tapper.taps(card, "✅ Confirm")
        if tapper.name in self.wallet[recipient]:
            self.claims.remove(claim)
            self.nets.update({payer: amount, recipient: -amount})

    async def check(self):
        export = await self.chat.export()
        names = {member["id"]: member["name"] for member in export["members"]}
        nets = Counter({names[e["member"]]: e["amount_minor"] for e in export["balances"]})
        assert nets == self.nets
        waiting = [each for each in export["settlements"] if each["state"] == "marked_paid"]
        assert len(waiting) == len(self.claims)
        left = self.nets.copy()
        for line in export["plan"]:
            payer, recipient = names[line["payer"]], names[line["recipient"]]
            assert recipient not in self.wallet[payer]
            assert CHILD not in (payer, recipient) or self.wallet[CHILD] == {CHILD}
            left.update({payer: line["amount_minor"], recipient: -line["amount_minor"]})
        if not self.claims:
            assert not any(sum(left[name] for name in each) for each in self.wallet.values())


@pytest.mark.parametrize("seed", sizes.seeds(1))
async def test_the_bot_agrees_with_the_model_of_wallets(quits, seed, record_property):
    chat, random = await quits.group(*ADULTS), Random(seed)
    await chat.people[0].says(f"/guest {CHILD}")
    model = Households(chat, random)
    actions = {model.spend: 2, model.join: 3, model.leave: 2, model.pay: 4, model.confirm: 4}
    for step in range(STEPS):
        await random.choices([*actions], [*actions.values()])[0]()
        if step % 3 == 2:
            await model.check()
    assert model.used_amounts
    record_property("simulation", {"steps": STEPS})
