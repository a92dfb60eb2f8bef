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
        self._calls_before = 0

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
        self.taps, self._calls_before = [], len(self.chat.room.calls)

    @property
    def touched(self):
        """The bot's messages that were sent or redrawn in this step."""
        return self._cards_of("")

    @property
    def sent(self):
        return self._cards_of("send")

    def _cards_of(self, method):
        """A question that was answered in the same step is gone."""
        room = self.chat.room
        calls = [
            call for call in room.calls[self._calls_before :] if call.method.startswith(method)
        ]
        return [self.card(call.message_id) for call in calls if call.message_id in room.messages]

    def card(self, message_id):
        return Card(self.quits.world, self.chat.room.messages[message_id])
