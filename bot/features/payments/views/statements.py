"""The statement of debts that have stood for a month."""

from dataclasses import replace

from bot.delivery.outbound.screen import Screen, lines
from bot.language.catalogs import Words


def statement(_: Words, plan: Screen) -> Screen:
    heading = _("📬 It has been a month with no payment, so here is where things stand. No rush.")
    footer = _("<i>/settings turns these statements off.</i>")
    return replace(plan, text=lines(heading, "", plan.text, footer))
