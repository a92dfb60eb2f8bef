"""Which of several expenses a message means."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.incoming import Incoming
from bot.delivery.outbound.cards import JOINED
from bot.features.expenses.views import corrections as view
from bot.language.corrections.reading import blanked, without_title
from bot.language.text.typed import Typed
from domain.expenses.model.expenses import Expense

_WHICH = "expense"
MARKED_NUMBER = re.compile(r"(?<!\S)[#№](?P<number>\d{1,9})(?![\w-])")


class IsNewExpense(Exception):
    """A message that mentions the bot turns out to be about a new expense."""


def with_number_as_answer(incoming: Incoming, listed: Sequence[Expense]) -> Incoming | None:
    """The message without its `#9`, if that names one of several and so answers `one_of`."""
    marked = [*MARKED_NUMBER.finditer(incoming.typed.text)]
    numbers = [each.number for each in listed]
    if _is_the_only_one(incoming, listed) or len(marked) != 1:
        return None
    if (number := int(marked[0]["number"])) not in numbers:
        return None
    rest = blanked(incoming.typed, *marked[0].span())
    return replace(incoming.answering(_WHICH, str(number)), typed=rest)


def one_of(ctx: MemberContext, listed: Sequence[Expense], typed: Typed) -> Expense:
    """The one whose title the text names. Otherwise this asks."""
    answered = [each for each in listed if str(each.number) == ctx.incoming.answers.get(_WHICH)]
    named = answered or titled(ctx, listed, typed)
    if len(named) == 1 or _is_the_only_one(ctx.incoming, listed):
        return (named or listed)[0]
    return chosen(ctx, named or listed)


def all_or_one_of(ctx: MemberContext, listed: Sequence[Expense]) -> Sequence[Expense]:
    """All if one message added them. Those of a joined message or a digest are unrelated."""
    if are_unrelated(listed) or _replies_to_joined(ctx.incoming):
        return [one_of(ctx, listed, ctx.incoming.typed)]
    return listed


def _is_the_only_one(incoming: Incoming, listed: Sequence[Expense]) -> bool:
    """A reply to a joined message may be about any answer in it, and not its one expense."""
    return len(listed) == 1 and not _replies_to_joined(incoming)


def _replies_to_joined(incoming: Incoming) -> bool:
    return incoming.route == f"reply {JOINED}"


def are_unrelated(listed: Sequence[Expense]) -> bool:
    return len({each.origin or each.number for each in listed}) > 1


def titled(ctx: MemberContext, listed: Sequence[Expense], typed: Typed) -> list[Expense]:
    context = ctx.parse_context
    return [each for each in listed if without_title(typed, each.terms.title, context)]


def chosen(ctx: MemberContext, offered: Sequence[Expense], *, may_be_new: bool = False) -> Expense:
    answer = ctx.choose(_WHICH, *view.ask_which(ctx.words, offered, may_be_new))
    if answer == view.A_NEW_ONE:
        raise IsNewExpense
    return next(each for each in offered if each.number == int(answer))
