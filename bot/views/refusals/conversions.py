"""Why nothing was converted."""

from markupsafe import Markup

from bot.views.screen import shortened
from bot.views.words import Words
from domain.model import limits
from domain.model.groups import Group
from domain.model.refusals import conversions


def explain(_: Words, refusal: conversions.ConversionRefusal, group: Group) -> Markup:
    match refusal:
        case conversions.NothingToConvert():
            return _("There is nothing to convert. /balance shows what is owed.")
        case conversions.BadRate(base=base, quote=quote):
            return _(
                "A rate is a number above 0 that says how many {quote} 1 {base} is: "
                "<code>/convert {base} 0.04</code>",
                base=base,
                quote=quote,
            )
        case conversions.PreviewIsClosed():
            return _("That preview is already dealt with. /convert makes a new one.")
        case conversions.ConversionIsUndone():
            return _("That conversion has been undone.")
        case conversions.OnlyIntoOwn(code=code):
            return _(
                "I can only turn balances into the group’s own currency, {code}. "
                "Name the other one: <code>/convert CZK</code>",
                code=code,
            )
        case conversions.UnclearConversion(typed=typed):
            return _(
                "I can’t use “{typed}” here. Name a currency, and a rate if you have your own: "
                "<code>/convert CZK 0.04</code>. To take a conversion back, tap Undo on it.",
                typed=shortened(typed, limits.NAME_CHARACTERS),
            )
    raise NotImplementedError(refusal)
