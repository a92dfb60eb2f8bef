"""Long lists, a page at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.delivery.outbound.screen import Screen, button, in_rows, lines, plain, utf16_units
from bot.language.catalogs import Words

# Telegram takes 4,096 UTF-16 units, and a character can be two of them.
PAGE_UNITS = 3400
PAGE_LINES = 50
# Rendering every line of a longer list would hold up other chats, so its pages are cut by count.
MOST_MEASURED_LINES = 600
UNMEASURED_PAGE_LINES = 25

# A line, or a function that words it if its page is shown.
PageLine = Markup | Callable[[], Markup]


def paged(
    _: Words,
    heading: Markup,
    body: Sequence[PageLine],
    page: int,
    action: str,
    footer: Markup | None = None,
) -> Screen:
    """The buttons call `action` with a page number. One past the end shows the last page."""
    pages = _pages(body)
    page = max(0, min(page, len(pages) - 1))
    arrows = page_arrows(_, action, page, len(pages))
    place = _("Page {page} of {pages}", page=page + 1, pages=len(pages)) if arrows else None
    text = lines(heading, *map(_worded, pages[page]), place, footer)
    return Screen(text, [arrows] if arrows else [])


def listing(
    _: Words,
    heading: Markup,
    body: Sequence[PageLine],
    page: int,
    action: str,
    hints: Mapping[str, Markup],
) -> Screen:
    """As `paged`. An empty list shows its hints every time, since it has nothing else to say."""
    if not body:
        return Screen(lines(heading, *hints.values()))
    return replace(paged(_, heading, body, page, action), hints=hints)


def page_arrows(_: Words, action: str, page: int, page_count: int) -> list[InlineKeyboardButton]:
    back = [button(_("‹ Back"), action, page - 1)] if page else []
    more = [button(_("More ›"), action, page + 1)] if page < page_count - 1 else []
    return back + more


def _worded(line: PageLine) -> Markup:
    return line() if callable(line) else line


def _pages(body: Sequence[PageLine]) -> list[list[PageLine]]:
    if len(body) > MOST_MEASURED_LINES:
        return in_rows(body, UNMEASURED_PAGE_LINES)
    pages: list[list[PageLine]] = [[]]
    units = 0
    for line in map(_worded, body):
        line_units = utf16_units(plain(line)) + 1
        if pages[-1] and (units + line_units > PAGE_UNITS or len(pages[-1]) == PAGE_LINES):
            pages.append([])
            units = 0
        pages[-1].append(line)
        units += line_units
    return pages
