"""The guided tour: what to try next, and whether it has been tried."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.demo.telegram.chats import User

Action = Literal["say", "tap", "skip"]


@dataclass(frozen=True)
class TourStep:
    title: str
    hint: str
    actor: User
    action: Action
    # What to type, or the words on the button.
    words: str = ""


@dataclass
class Tour:
    steps: Sequence[TourStep]
    position: int = 0

    @property
    def step(self) -> TourStep | None:
        return self.steps[self.position] if self.position < len(self.steps) else None

    def notice_text(self, text: str) -> None:
        """The step's command counts whoever sends it, with any arguments."""
        step = self.step
        if step and step.action == "say" and text.lower().split()[:1] == step.words.split()[:1]:
            self.position += 1

    def notice_tap(self, user: User, label: str) -> None:
        step = self.step
        if step and step.action == "tap" and user is step.actor and step.words in label:
            self.position += 1

    def notice_skip(self) -> None:
        if self.step and self.step.action == "skip":
            self.position += 1


def settling_up(lender: User, payer: User, doubted: User) -> Tour:
    """After the lender's dinner of 48, each of the other two must owe at least 10."""
    lender_name, payer_name, doubted_name = (u.first_name for u in (lender, payer, doubted))
    pay = f"/paid @{lender.username} 10"
    steps: list[tuple[str, str, User, Action, str]] = [
        ("Add an expense", f"{lender_name} paid for dinner.", lender, "say", "/add 48 dinner"),
        ("Settle up", "Ask who should pay whom.", payer, "say", "/settle"),
        ("Pay someone back", f"{payer_name} has sent {lender_name} 10.", payer, "say", pay),
        ("Confirm it", f"It counts only once {lender_name} says so.", lender, "tap", "Confirm"),
        ("Claim another", f"{doubted_name} says that 10 is on its way.", doubted, "say", pay),
        ("Dispute it", f"Nothing has reached {lender_name}.", lender, "tap", "Dispute"),
        ("Let time pass", "After a day, Quits sends a friendly reminder.", doubted, "skip", ""),
    ]
    return Tour([TourStep(*step) for step in steps])
