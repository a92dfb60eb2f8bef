"""The built-in categories' names in a language. A group's own category is shown as it was typed."""

from bot.delivery.outbound.screen import plain
from bot.language.catalogs import Words

_EMOJI = {
    "food": "🍴", "groceries": "🛒", "drinks": "🍻", "transport": "🚕", "stay": "🛏",
    "rent": "🏠", "utilities": "💡", "fun": "🎟", "shopping": "🛍", "health": "💊",
}  # fmt: skip


def category_name(_: Words, category: str) -> str:
    names = {
        "food": _("Food"),
        "groceries": _("Groceries"),
        "drinks": _("Drinks"),
        "transport": _("Transport"),
        "stay": _("Stay"),
        "rent": _("Rent"),
        "utilities": _("Utilities"),
        "fun": _("Fun"),
        "shopping": _("Shopping"),
        "health": _("Health"),
    }
    return plain(names.get(category, category))


def category_label(_: Words, category: str) -> str:
    return f"{_EMOJI.get(category, '🏷')}\N{NO-BREAK SPACE}{category_name(_, category)}"
