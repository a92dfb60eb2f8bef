"""From a refusal to its wording, which is in the module here that has its module's name."""

from importlib import import_module

from markupsafe import Markup

from bot.views.words import Words
from domain.model.groups import Group
from domain.model.refusals import Refusal


def explain(_: Words, refusal: Refusal, group: Group) -> Markup:
    topic = import_module(f"{__package__}.{type(refusal).__module__.rpartition('.')[2]}")
    text: Markup = topic.explain(_, refusal, group)
    return text
