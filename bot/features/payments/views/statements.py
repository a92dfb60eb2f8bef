"""The statement of debts that have stood for a month."""

from dataclasses import replace

from bot.delivery.outbound.screen import Screen, lines
from bot.language.catalogs import Words


def statement(_: Words, plan: Screen) -> Screen:
    heading = _("📬 A month with no payment, but no rush.")
    hints = {**plan.hints, "statements off": _("/settings turns these notes off.")}
    return replace(plan, text=lines(heading, plan.text), hints=hints)
