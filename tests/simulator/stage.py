"""One group's chat with the real bot, and what its people have seen there."""

from tests.support.chat import Card, Person


class Stage:
    def __init__(self, quits, chat, people):
        self.quits = quits
        self.chat = chat
        self.people = people
        # Each version of each card, as someone with a bad connection would still see it.
        self.faces = {}
        self.said = {}
        self.delivered = []
        self.plan = []
        self.taps = []
        self._rooms = [chat.room, *(person.private.chat.room for person in people.values())]
        self._calls_before = {}

    @classmethod
    async def set_up(cls, quits, members):
        # The same people are in every group, so the bot asks for it by its title in private.
        title = f"Group {len(quits.world.chats)}"
        chat = await quits.group(*(each.name for each in members if each.on_telegram), title=title)
        people = {
            each.name: Person(quits.telegram.user(each.real_name or each.name), chat)
            for each in members
        }
        guests = [
            f"@{each.name}" if each.has_username else each.name
            for each in members
            if not each.on_telegram
        ]
        await chat.people[0].says(f"/guest {', '.join(guests)}")
        return cls(quits, chat, people)

    def begin_step(self):
        self.taps, self._calls_before = [], {room: len(room.calls) for room in self._rooms}

    @property
    def touched(self):
        """The bot's messages that were sent or redrawn in this step."""
        return self._cards_of(self.chat.room, "")

    @property
    def sent(self):
        return self._cards_of(self.chat.room, "send")

    @property
    def sent_in_private(self):
        """About this group, and not about an earlier one of the run."""
        cards = (card for room in self._rooms[1:] for card in self._cards_of(room, "send"))
        return [card for card in cards if card.text.startswith(f"👥 {self.chat.room.title}\n")]

    def _cards_of(self, room, method):
        """A question that was answered in the same step is gone."""
        calls = room.calls[self._calls_before[room] :]
        found = (room.messages.get(c.message_id) for c in calls if c.method.startswith(method))
        return [Card(self.quits.world, message) for message in found if message]

    def card(self, message_id):
        return Card(self.quits.world, self.chat.room.messages[message_id])
