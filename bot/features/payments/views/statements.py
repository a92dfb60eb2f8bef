"""The statement of debts that have stood for a month."""

from dataclasses import replace

from bot.delivery.outbound.screen import Screen, lines
from bot.language.catalogs import Words


def statement(_: Words, plan: Screen) -> Screen:
    heading = _("📬 A month with no payment, but no rush. <i>/settings turns these notes off.</i>")
    return replace(plan, text=lines(heading, plan.text))
