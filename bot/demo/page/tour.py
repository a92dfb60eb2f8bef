"""The guided tour: what to try next, and whether it has been tried.

A step counts by what the bot does, so tapping one of its buttons is as good as typing the command.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.demo.telegram.chats import Message, User

Action = Literal["say", "tap", "skip"]

_CLAIM = "Dispute"


@dataclass(frozen=True)
class TourStep:
    title: str
    hint: str
    actor: User
    action: Action
    # What to type, or the words on the button.
    words: str = ""
    # What is typed is done once the bot posts a card with this button.
    answer: str = ""


class Tour:
    def __init__(self, steps: Sequence[TourStep]) -> None:
        self.steps = list(steps)
        self._done: set[int] = set()
        self._counted: set[int] = set()

    @property
    def position(self) -> int:
        return min(set(range(len(self.steps) + 1)) - self._done)

    def notice_message(self, message: Message) -> None:
        """Each card counts once, however often it is redrawn."""
        labels = " ".join(key["text"] for row in message.keyboard for key in row)
        if message.id in self._counted:
            return
        for place, step in self._waiting("say"):
            if step.answer in labels:
                self._done.add(place)
                self._counted.add(message.id)
                if step.answer == _CLAIM:
                    self._follow_claim(place, message)
                return

    def notice_tap(self, label: str) -> None:
        """For a tap that the bot has accepted."""
        self._done.update([at for at, step in self._waiting("tap") if step.words in label][:1])

    def notice_skip(self) -> None:
        """A reminder comes only after the steps before it."""
        self._done.update(at for at, _ in self._waiting("skip") if at == self.position)

    def _waiting(self, action: Action) -> list[tuple[int, TourStep]]:
        waiting = ((at, step) for at, step in enumerate(self.steps) if at not in self._done)
        return [(at, step) for at, step in waiting if step.action == action]

    def _follow_claim(self, place: int, card: Message) -> None:
        """The plan may have sent the visitor to pay someone else, who must then answer."""
        for recipient in card.mentioned[:1]:
            self.steps[place + 1] = replace(self.steps[place + 1], actor=recipient)


def settling_up(lender: User, payer: User, doubted: User) -> Tour:
    """After the lender's dinner of 48, each of the other two must owe at least 10."""
    paid, pay = f"{lender.first_name} paid for dinner.", f"/paid @{lender.username} 10"
    claim = "Say so, or tap a line of the plan."
    return Tour(
        [
            TourStep("Add an expense", paid, lender, "say", "/add 48 dinner", "Not me"),
            TourStep("Settle up", "Ask who should pay whom.", payer, "say", "/settle", "Mine"),
            TourStep("Pay someone back", f"The money is sent. {claim}", payer, "say", pay, _CLAIM),
            TourStep(
                "Confirm it", "It counts once its recipient says so.", lender, "tap", "Confirm"
            ),
            TourStep("Claim another", f"More is on its way. {claim}", doubted, "say", pay, _CLAIM),
            TourStep("Dispute it", "This time nothing has arrived.", lender, "tap", _CLAIM),
            TourStep(
                "Let time pass", "After a day, Quits sends a friendly reminder.", doubted, "skip"
            ),
        ]
    )
