"""The questions that a text with two readings raises.

The bot shows a button for each answer, then parses the same text again with the answer known.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import ClassVar, dataclass_transform

from bot.language.text.typed import ParseContext
from domain.core.model.members import Member
from domain.core.model.money import Currency
from domain.core.model.periods import Period

YES = "yes"
NO = "no"
NEW_GUEST = "new"
JUST_TEXT = "text"


@dataclass_transform(eq_default=False)
@dataclass(eq=False)
class Ambiguous(Exception):
    """`typed` is the text in doubt. The key includes it, so editing it discards the answer."""

    # Stored with drafts and source messages, so it must not change when its class is renamed.
    code: ClassVar[str]
    typed: str

    def __init_subclass__(cls, code: str | None = None) -> None:
        if code:
            cls.code = code
        dataclass(eq=False)(cls)

    @property
    def key(self) -> str:
        return f"{self.code}:{self.typed}"

    @property
    def answers(self) -> list[str]:
        return [YES, NO]

    def answer(self, context: ParseContext) -> str:
        """The answer that was given. Raises this question while there is none that fits it."""
        given = context.answers.get(self.key)
        if given is not None and given in self.answers:
            return given
        if context.assume:
            return context.assume(self)
        raise self


def assuming_first_answers(context: ParseContext, asked: list[Ambiguous]) -> ParseContext:
    """A context in which an open question is added to `asked`, and not raised."""

    def assume(question: Ambiguous) -> str:
        asked.append(question)
        return question.answers[0]

    return replace(context, assume=assume)


class IsThousands(Ambiguous, code="is_thousands"):
    """`1.500` is `grouped` or `fractional`."""

    grouped: Decimal
    fractional: Decimal


class IsMultiplied(Ambiguous, code="is_multiplied"):
    """`20 lucas` is `multiplied`, or `plain` and the start of a title."""

    plain: Decimal
    multiplied: Decimal


class IsOneAmount(Ambiguous, code="is_one_amount"):
    """`30 100` and `12 - 300` are one amount, or an amount beside a part of the title."""


class IsRefund(Ambiguous, code="is_refund"):
    """A dash before a space is a minus or the bullet of a list."""

    @property
    def answers(self) -> list[str]:
        return [NO, YES]


class WhichCurrency(Ambiguous, code="which_currency"):
    currencies: tuple[Currency, ...]
    may_be_text: bool = False

    @property
    def answers(self) -> list[str]:
        return [currency.code for currency in self.currencies] + [JUST_TEXT] * self.may_be_text


class WhichMember(Ambiguous, code="which_member"):
    members: tuple[Member, ...]
    # `with Alex and Alex` means two people, so each place is a question of its own.
    place: str

    @property
    def key(self) -> str:
        return f"{super().key}:{self.place}"

    @property
    def answers(self) -> list[str]:
        return [str(member.id) for member in self.members]


class UnknownName(Ambiguous, code="unknown_name"):
    """No member has this name. Those in `similar` have a name that is close to it."""

    similar: tuple[Member, ...]
    may_be_text: bool = False

    @property
    def answers(self) -> list[str]:
        members = [str(member.id) for member in self.similar]
        return [*members, NEW_GUEST] + [JUST_TEXT] * self.may_be_text


class IsItem(Ambiguous, code="is_item"):
    """A bill that starts with `pasta 12` has no title, and one that starts with `table 5` has."""


class WhichDates(Ambiguous, code="which_dates"):
    """A single day is given as a period of one day."""

    periods: tuple[Period, ...]
    may_be_text: bool = False

    @property
    def answers(self) -> list[str]:
        spans = [f"{period.first}/{period.last}" for period in self.periods]
        return spans + [JUST_TEXT] * self.may_be_text
