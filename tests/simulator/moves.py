"""A move has two halves that never meet: `perform` for the bot, and `rule` for the model."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Says:
    who: str
    text: str
    rule: Callable
    # Whether it is a money write, which must count once even if it gets past the inbox twice.
    has_key: bool = False
    # By which it can be edited later.
    message_id: int | None = None

    def __str__(self):
        return f"{self.who} says {self.text!r}"

    async def perform(self, stage):
        await stage.people[self.who].says(self.text, wait=False)
        stage.said[self.message_id] = stage.people[self.who].last_message


@dataclass(frozen=True)
class Edits:
    who: str
    message_id: int
    text: str
    rule: Callable
    has_key = False

    def __str__(self):
        return f"{self.who} edits a message to {self.text!r}"

    async def perform(self, stage):
        await stage.people[self.who].edits(stage.said[self.message_id], self.text, wait=False)


@dataclass(frozen=True)
class Taps:
    who: str
    kind: str
    number: int
    version: int
    label: str
    rule: Callable
    has_key = False

    def __str__(self):
        return f"{self.who} taps [{self.label}] on {self.kind} {self.number}, v{self.version}"

    async def perform(self, stage):
        card = stage.faces[self.kind, self.number, self.version]
        stage.taps.append(await stage.people[self.who].taps(card, self.label, wait=False))


@dataclass(frozen=True)
class Happens:
    what: str
    perform: Callable
    rule: Callable
    who: str | None = None
    has_key = False

    def __str__(self):
        return self.what


def changes_nothing(books):
    pass
