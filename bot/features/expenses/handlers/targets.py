"""Which expense a message is about: by its number, by what it replies to, or by its title."""

import re
from collections.abc import Sequence

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.expenses.handlers.cards import replied_expenses
from bot.features.expenses.views import corrections as view
from bot.language.corrections.reading import blanked, without_title
from bot.language.text.typed import Typed
from domain.expenses.model.expenses import Expense
from domain.expenses.service import expenses

_LEADING_NUMBER = re.compile(r"(?P<sign>[#№])?\s*(?P<number>\d{1,9})[:,]?(?:\s|$)")
_MARKED_NUMBER = re.compile(r"(?<!\S)[#№](?P<number>\d{1,9})(?![\w-])")
_LOOKS_BACK = 50
_MOST_OFFERED = 4


class IsNewExpense(Exception):
    """What was said to the bot by name is about no recorded expense."""


async def named_expense(ctx: MemberContext, *, takes_amount: bool) -> tuple[Expense, Typed]:
    """The expense of a command, and the rest of its text."""
    typed, replied = ctx.incoming.typed, await replied_expenses(ctx)
    leading = _LEADING_NUMBER.match(typed.text)
    if leading and replied and takes_amount and not leading["sign"]:
        leading = leading if _is_its_number(ctx, int(leading["number"]), replied) else None
    if leading:
        return await expenses.find(ctx.tx, int(leading["number"])), typed.cut(leading.end())
    if not replied and (marked := _MARKED_NUMBER.search(typed.text)):
        rest = blanked(typed, *marked.span())
        return await expenses.find(ctx.tx, int(marked["number"])), rest
    if len(replied) == 1:
        return replied[0], typed
    expense = one_of(ctx, replied, typed) if replied else await _among_the_latest(ctx, typed)
    return expense, without_title(typed, expense.terms.title, ctx.parse_context) or typed


def one_of(ctx: MemberContext, listed: Sequence[Expense], typed: Typed) -> Expense:
    """The one whose title the text names. Otherwise this asks."""
    titled = _titled(ctx, listed, typed)
    if len(titled or listed) == 1:
        return (titled or listed)[0]
    return _chosen(ctx, titled or listed)


async def _among_the_latest(ctx: MemberContext, typed: Typed) -> Expense:
    """Always asked, since an older one may be meant."""
    standing = await expenses.latest(ctx.tx, _LOOKS_BACK)
    roster = ctx.tx.roster
    mine = [each for each in standing if roster.is_among(ctx.me.id, [each.author_id])]
    offered = (_titled(ctx, standing, typed) or mine)[:_MOST_OFFERED]
    # `@quits it was 45 for the taxi` names no command.
    may_be_new = (
        ctx.incoming.names_the_bot
        and ctx.incoming.route == "/edit"
        and any(map(str.isdecimal, typed.text))
    )
    if not offered:
        raise (
            IsNewExpense
            if may_be_new
            else Rejected(view.name_the_expense(ctx.words, ctx.incoming.route))
        )
    return _chosen(ctx, offered, may_be_new=may_be_new)


def _titled(ctx: MemberContext, listed: Sequence[Expense], typed: Typed) -> list[Expense]:
    context = ctx.parse_context
    return [each for each in listed if without_title(typed, each.terms.title, context)]


def _chosen(ctx: MemberContext, offered: Sequence[Expense], *, may_be_new: bool = False) -> Expense:
    answer = ctx.choose("expense", *view.ask_which(ctx.words, offered, may_be_new))
    if answer == view.A_NEW_ONE:
        raise IsNewExpense
    return next(each for each in offered if each.number == int(answer))


def _is_its_number(ctx: MemberContext, number: int, replied: Sequence[Expense]) -> bool:
    """In reply to a card a bare number is the new amount, unless it may be the card's own."""
    if all(each.number != number for each in replied):
        return False
    if len(replied) > 1:
        return True
    return ctx.choose("number", *view.ask_if_number(ctx.words, number)) == view.ITS_NUMBER
