"""Words that multiply an amount in slang but mean other things too, and so are asked about."""

from dataclasses import replace

from bot.language.text.ambiguities import YES, IsMultiplied
from bot.language.text.line import Line
from bot.language.text.tokens import Kind
from bot.language.text.vocabulary import by_word
from bot.language.text.word_files import ENGLISH
from bot.language.values.amounts import Amount
from bot.language.values.figures import Figure, Operand
from bot.language.values.numerals import numeral_value

# Nobody says `1500 grand`: that is the price of a piano.
_LEAST_PLAIN = 1000


def with_slang(line: Line, amount: Amount) -> Amount:
    """The amount with the `grand` of `2 grand`, if that is what was meant."""
    at, context = amount.end, line.context
    scale = int(by_word("slang", ENGLISH, line.language).get(line[at].key, 0))
    *earlier, last = amount.figure.steps
    if not scale or not isinstance(last, Operand) or line[at - 1].kind is not Kind.NUMBER:
        return amount
    # A capital makes it a name: `20 Lucas`, `30 Grand Hotel`.
    if line.quote(at, at + 1).istitle() or line.continues(at + 1):
        return amount
    plain = numeral_value(last.numeral, None, context)
    if plain >= _LEAST_PLAIN:
        return amount
    if IsMultiplied(line.quote(at - 1, at + 1), plain, plain * scale).answer(context) != YES:
        return amount
    # The rest of `т.р.`
    end = at + 1
    while line[end].glued and line[end].key in (".", "р"):
        end += 1
    return replace(amount, figure=Figure((*earlier, Operand(last.numeral, scale))), end=end)
