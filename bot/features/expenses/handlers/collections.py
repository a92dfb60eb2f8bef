"""Where an expense bears on a collection or the pot. That feature asks the questions."""

from collections.abc import Sequence

from bot.chat.contexts import MemberContext
from bot.language.commands.instructions import without_leading
from bot.language.corrections.reading import Candidates, is_filler
from bot.language.sentence.pot import without_pot
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import Talk
from domain.collections.model.refusals import NoOpenPot
from domain.core.model.members import Person
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.readings import Correction, ExpenseReading
from domain.expenses.model.splits import Portion

# The routes that `collections` answers.
PAYS_A_LINE = "expense pays a line"
CHECK_EXPENSES = "check expenses"


async def pays_a_line(ctx: MemberContext, stated: Sequence[Terms]) -> bool:
    """Whether it turns out to be the payment of the speaker's line, now recorded as that."""
    if not ctx.group.has_collections or len(stated) != 1:
        return False
    return bool(await ctx.runtime.routes.in_group[PAYS_A_LINE].handle(ctx, stated[0]))


async def check_written(ctx: MemberContext) -> None:
    """Ask about a collection's total or overspending. The question rolls the writes back."""
    if ctx.group.has_collections:
        await ctx.runtime.routes.in_group[CHECK_EXPENSES].handle(ctx)


def moved_to_the_pot(ctx: MemberContext, expense: Expense, typed: Typed) -> Candidates | None:
    """The correction, if the text only says that it was paid from the pot."""
    context = ctx.parse_context
    rest, pot_lines = without_pot(typed, context)
    rest = without_leading(rest, context, Talk.CORRECTING, Talk.OPENER)
    if (
        not pot_lines
        or expense.terms.split.debt
        or not is_filler(rest, expense.terms.title, context)
    ):
        return None
    if ctx.group.pot is None:
        raise NoOpenPot
    payers: tuple[Portion[Person], ...] = (Portion(ctx.tx.roster[ctx.group.pot.keeper_id]),)
    return Candidates((Correction(stated=ExpenseReading(payers=payers, from_pot=True)),), True)
