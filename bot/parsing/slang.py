"""Words that multiply an amount in slang but mean other things too, and so are asked about."""

from dataclasses import replace

from bot.parsing.ambiguities import YES, IsMultiplied
from bot.parsing.amounts import Amount
from bot.parsing.figures import Figure, Operand
from bot.parsing.line import Line
from bot.parsing.numerals import numeral_value
from bot.parsing.tokens import Kind, keys_of

# All but the English words are model-translated. The English ones hold in every group.
_SLANG = {
    "en": {10**3: "grand", 10**5: "lac lacs", 10**6: "mill mio"},
    "es": {10**3: "luca lucas", 10**6: "palo palos"},
    "ru": {
        10**2: "сотка сотки соток",
        10**3: "т тр штука штуки штук куска кусков кос",
        10**6: "лимона лимонов",
    },
    "pt_BR": {10**3: "conto contos pau paus barão barões", 10**6: "mi"},
}
_SCALES = {
    language: {
        key: scale
        for spoken in ("en", language)
        for scale, words in _SLANG[spoken].items()
        for key in keys_of(words)
    }
    for language in _SLANG
}
# Nobody says `1500 grand`: that is the price of a piano.
_LEAST_PLAIN = 1000


def with_slang(line: Line, amount: Amount) -> Amount:
    """The amount with the `grand` of `2 grand`, if that is what was meant."""
    at, context = amount.end, line.context
    scale = _SCALES[context.language].get(line[at].key)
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
