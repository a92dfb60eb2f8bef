"""Why nothing was converted."""

from markupsafe import Markup

from bot.delivery.outbound.screen import shortened
from bot.language.catalogs import Words
from domain.conversions.model import refusals
from domain.core.model import limits
from domain.core.model.groups import Group


def explain(_: Words, refusal: refusals.ConversionRefusal, group: Group) -> Markup:
    match refusal:
        case refusals.NothingToConvert():
            return _("There is nothing to convert. /balance shows what is owed.")
        case refusals.BadRate(base=base, quote=quote):
            return _(
                "A rate is a number above 0 that says how many {quote} 1 {base} is: "
                "<code>/convert {base} 0.04</code>",
                base=base,
                quote=quote,
            )
        case refusals.PreviewIsClosed():
            return _("That preview is already dealt with. /convert makes a new one.")
        case refusals.ConversionIsUndone():
            return _("That conversion has been undone.")
        case refusals.OnlyIntoOwn(code=code):
            return _(
                "I can only turn balances into the group’s own currency, {code}. "
                "Name the other one: <code>/convert CZK</code>",
                code=code,
            )
        case refusals.UnclearConversion(typed=typed):
            return _(
                "I can’t use “{typed}” here. Name a currency, and a rate if you have your own: "
                "<code>/convert CZK 0.04</code>. To take a conversion back, tap Undo on it.",
                typed=shortened(typed, limits.NAME_CHARACTERS),
            )
    raise NotImplementedError(refusal)
