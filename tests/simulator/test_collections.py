"""A club collects, keeps a pot, spends, edits and undoes at random, with stale and wrong taps."""

from collections import Counter
from random import Random

import pytest

from tests.collections.checklist import marked
from tests.simulator import sizes
from tests.simulator.checks import agree
from tests.simulator.model.collections import Club, Due, Sheet
from tests.simulator.notices import reminders_in

NAMES = ["Ana", "Ben", "Cleo", "Dev"]
STEPS = sizes.steps("collections", 70)
STEPS_A_GROUP = 90


class Play:
    def __init__(self, quits, chat, random, tally):
        self.quits, self.chat, self.random, self.tally = quits, chat, random, tally
        self.people = dict(zip(NAMES, chat.people, strict=True))
        self.club, self.log = Club(), []
        # By the sheet's place: its card, and each state of that with the claims made by then.
        self.cards, self.faces = [], []
        self.commands = []
        # The card and each one's share of the open pot's expenses.
        self.from_pot = []

    async def step(self):
        actions = {
            self.start: 2 if len(self.open) < 3 else 0,
            self.spend: 2,
            self.spend_the_pot: 2 if self.club.pot else 0,
            self.undo_spending: 1 if self.club.pot and self.from_pot else 0,
            self.pay_the_plan: 2,
        }
        if self.open:
            actions |= {self.claim: 7, self.confirm_all: 4, self.dispute: 2}
            actions |= {self.opt_out: 1, self.edit: 1, self.close: 1, self.wait: 3}
        [action] = self.random.choices([*actions], [*actions.values()])
        await action()
        for card, faces, sheet in zip(self.cards, self.faces, self.club.sheets, strict=True):
            faces.append((card.snapshot(), self.club.claims_made, sheet.version))
        rows = await self.quits.sql(
            "SELECT name, net_minor, net_minor - set_aside_minor "
            "FROM accounts JOIN members ON members.id = member_id "
            "WHERE members.group_id = (SELECT group_id FROM chats WHERE id = :chat_id)",
            chat_id=self.chat.id,
        )
        agree("nets", model=self.club.nets(), bot={who: net for who, net, _ in rows if net})
        free = {who: net for who, _, net in rows if net}
        agree("nets that the plan sees", model=self.club.nets(free=True), bot=free)
        for sheet, card in zip(self.club.sheets, self.cards, strict=True):
            agree(f"claims on\n{card}\n", model=len(sheet.claims), bot=len(marked(card, "⏳")))

    @property
    def open(self):
        return [place for place, sheet in enumerate(self.club.sheets) if sheet.is_open]

    def pick(self):
        place = self.random.choice(self.open)
        return place, self.club.sheets[place]

    def mostly(self, name):
        return self.random.choice([name] * 8 + NAMES)

    async def says(self, name, text, **options):
        self.log.append(f"{name} says {text!r}")
        return await self.people[name].says(text, **options)

    async def taps(self, name, card, label, goes_through):
        self.log.append(f"{name} taps [{label}] on {card}")
        tap = await self.people[name].taps(card, label)
        agree("the tap goes through", model=goes_through, bot=not tap.show_alert)

    def face_with(self, place, label):
        faces = [each for each in self.faces[place] if label in " ".join(each[0].buttons)]
        return self.random.choice(faces[-8:]) if faces else (None, None, None)

    async def start(self):
        name, number = self.random.choice(NAMES), len(self.cards)
        is_pot = not self.club.pot and self.random.random() < 0.5
        card = await self.says(name, f"/{'pot' if is_pot else 'collect'} {101 + number} things")
        each = (101 + number) * 100
        own = frozenset(self.club.wallet(name))
        self.club.start(Sheet(name, each, is_pot, dict.fromkeys(NAMES, each), own=own))
        self.commands.append(self.people[name].last_message)
        self.from_pot = [] if is_pot else self.from_pot
        self.cards.append(card)
        self.faces.append([])

    async def spend(self):
        (payer, sharer), euros = self.random.sample(NAMES, 2), self.random.randint(1, 99)
        await self.says(payer, f"/add {euros} lunch for @{sharer.lower()}")
        self.club.other_nets.update({payer: euros * 100, sharer: -euros * 100})

    async def spend_the_pot(self):
        pot, name, share = self.club.pot, self.random.choice(NAMES), self.random.randint(1, 24)
        answer = await self.says(name, f"/add {share * 4} tram from the pot")
        is_asked = "Record anyway" in answer.buttons
        agree("overspending is asked about", model=share * 400 > pot.holds, bot=is_asked)
        if is_asked:
            await self.taps(name, answer, "Record anyway", True)
        pot.spend(NAMES, share * 100)
        self.from_pot.append((self.chat.last, share * 100))

    async def undo_spending(self):
        card, share = self.from_pot.pop(self.random.randrange(len(self.from_pot)))
        await self.taps(self.club.pot.organiser, card, "Undo", True)
        self.club.pot.spend(NAMES, -share)

    async def edit(self):
        place, sheet = self.pick()
        text = f"/{'pot' if sheet.is_pot else 'collect'} {sheet.each // 100 + 7} things"
        self.log.append(f"{sheet.organiser} edits it to {text!r}")
        await self.people[sheet.organiser].edits(self.commands[place], text)
        self.club.edit(sheet, sheet.each + 700)

    async def pay_the_plan(self):
        export = await self.chat.export()
        names = {member["id"]: member["name"] for member in export["members"]}
        lines = [
            (names[e["payer"]], names[e["recipient"]], e["amount_minor"]) for e in export["plan"]
        ]
        cleared = Counter()
        for payer, recipient, minor in lines:
            cleared.update({payer: -minor, recipient: minor})
        owed, cleared = map(self.club.by_wallet, (self.club.nets(free=True), cleared))
        agree("what the plan clears", model=owed, bot=cleared)
        for payer, recipient, minor in lines[:1]:
            answer = await self.says(recipient, f"/received @{payer.lower()} {minor // 100}")
            while no := next((b for b in answer.buttons if b.startswith("No")), None):
                await self.taps(recipient, answer, no, True)
                if answer.is_deleted:
                    break
            self.club.other_nets.update({payer: minor, recipient: -minor})

    async def claim(self):
        (place, sheet), name = self.pick(), self.random.choice(NAMES)
        face, _seen, version = self.face_with(place, "I paid")
        if face:
            await self.taps(name, face, "I paid", self.club.claim(sheet, name, version))

    async def confirm_all(self):
        place, sheet = self.pick()
        face, seen, _version = self.face_with(place, "Confirm all")
        name = self.mostly(sheet.organiser)
        if face:
            await self.taps(name, face, "Confirm all", self.club.confirm_all(sheet, name, seen))

    async def dispute(self):
        place, sheet = self.pick()
        if sheet.claims:
            card, name = self.cards[place], self.mostly(sheet.organiser)
            call = next(each for each in reversed(self.chat.bot_messages) if _calls(each, card))
            payer = self.random.choice([*sheet.claims])
            await self.taps(name, call, f"Dispute {payer}", self.club.dispute(sheet, name, payer))

    async def opt_out(self):
        (place, sheet), name = self.pick(), self.random.choice(NAMES)
        if len(sheet.asked) > 2 and (face := self.face_with(place, "Not me")[0]):
            await self.taps(name, face, "Not me", self.club.opt_out(sheet, name))

    async def close(self):
        place, sheet = self.pick()
        command = "/pot close" if sheet.is_pot else "/collect close"
        await self.says(sheet.organiser, command, reply_to=self.cards[place])
        self.club.close(sheet)

    async def wait(self):
        days, seen = self.random.choice([1, 1, 1, 2, 3, 8]), self.chat.last.id
        self.log.append(f"{days} days pass")
        await self.quits.skip(days=days)
        due = self.club.wait(days)
        self.tally.update(kind for kind, _name in due)
        cards = reminders_in(card for card in self.chat.bot_messages if card.id > seen)
        called = {each for card in cards for each in card.mentions}
        called = {name for name, person in self.people.items() if person.id in called}
        agree(f"who is reminded by {cards}", model={name for _kind, name in due}, bot=called)
        agree("messages of reminders", model=min(len(due), 1), bot=len(cards))
        # Keeps the group from being asked who "everyone" is after a quiet month.
        await self.says("Ana", "/add 4 gum for all")
        self.club.other_nets.update({"Ana": 300, "Ben": -100, "Cleo": -100, "Dev": -100})


def _calls(message, card):
    return message.reply_to == card and "Confirm all" in " ".join(message.buttons)


@pytest.mark.parametrize("seed", sizes.seeds(11))
async def test_lines_and_the_pot_stay_out_of_the_plan(quits, seed, record_property):
    random, tally = Random(seed), Counter(dict.fromkeys(Due, 0))
    for done in range(0, STEPS, STEPS_A_GROUP):
        play = Play(quits, await quits.group(*NAMES), random, tally)
        invitation = await play.says("Cleo", "/wallet @dev")
        await play.taps("Dev", invitation, "Join the wallet", True)
        play.club.couple = "Cleo", "Dev"
        try:
            for _ in range(min(STEPS_A_GROUP, STEPS - done)):
                await play.step()
        except Exception as error:
            error.add_note("\n".join([f"\nSeed {seed}:", *play.log[-25:]]))
            raise
    tally = {kind.value: count for kind, count in tally.items()}
    record_property("simulation", {"steps": STEPS, "tally": tally})
