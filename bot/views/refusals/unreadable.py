"""Why a typed text could not be read."""

from markupsafe import Markup

from bot.parsing.unreadable import Unreadable
from bot.views.refusals import typed
from bot.views.words import Words
from domain.model.groups import Group


def explain(_: Words, refusal: Unreadable, group: Group) -> Markup:
    return typed.explain(_, refusal)
