"""`from the pot`, which is taken out of a message before the rest of it is read."""

from dataclasses import replace

from bot.language.sentence.readings import Interpretation, Item, Reading
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from domain.collections.model.refusals import PartlyFromThePot
from domain.core.model.members import Member, Person
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.splits import Portion

FROM_POT = "pot.from"
# Any word for it, as in `50 into the kitty`.
POT = "pot.name"


def without_pot(typed: Typed, context: ParseContext) -> tuple[Typed, list[bool]]:
    """The rest of the text, and whether each of its lines is from the pot.

    On a line of its own, the phrase holds for all the lines.
    """
    line, rest, at = TokenLine(typed, context), typed, 0
    spans = []
    while at < len(line):
        if end := line.after(FROM_POT, at):
            end += line[end].key in (":", ",")
            spans.append((line[at].start, line[end - 1].end))
        at = end or at + 1
    if not spans:
        return typed, []
    for start, stop in reversed(spans):
        rest = rest.replacing(start, stop, "")
    if len(rest.lines()) < len(typed.lines()):
        return rest, [True]
    return rest, [TokenLine(each, context).has(FROM_POT) for each in typed.lines()]


def paid_from_pot(
    found: Interpretation, lines: list[bool], keeper: Member, speaker: Member
) -> Interpretation:
    """Only the readings in which those lines are expenses, now paid by the keeper."""

    def marked(item: Item) -> Item | None:
        if not isinstance(item, ExpenseReading) or len(item.payers) > 1:
            return None
        # Whoever took the money from the pot shares `with` the others, and not its keeper.
        spender = item.payers[0].who if item.payers else speaker
        joins = item.with_payer and all(each.who != spender for each in item.sharers)
        sharers = (*item.sharers, Portion(spender)) if joins else item.sharers
        payers: tuple[Portion[Person], ...] = (Portion(keeper),)
        return replace(item, payers=payers, sharers=sharers, with_payer=False, from_pot=True)

    def rewritten(reading: Reading) -> Reading | None:
        flags = [True] * len(reading) if all(lines) else lines
        items = [marked(item) if flag else item for item, flag in zip(reading, flags, strict=False)]
        return tuple(filter(None, items)) if len(flags) == len(reading) and all(items) else None

    readings = tuple(dict.fromkeys(filter(None, map(rewritten, found.readings))))
    if not readings:
        raise PartlyFromThePot
    return replace(found, readings=readings)
