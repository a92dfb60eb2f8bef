"""Who the people of a file are in the group."""

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import NAME_CHARACTERS, Names
from bot.delivery.outbound.screen import Screen, button, in_rows, lines, shortened
from bot.language.catalogs import Words
from domain.files.model.imports import Import, PersonMatch, Survey

# The choices that are no member's id.
GUEST, FORMER = 0, -1

_PEOPLE_A_PAGE = 10
_MEMBERS_A_PAGE = 20
_MOST_CURRENCIES = 4


def describe(_: Words, who: Names, match: PersonMatch, survey: Survey) -> Markup:
    """One line: who they become, and what the file adds to their balance."""
    name = shortened(match.name, NAME_CHARACTERS)
    if not match.member_id:
        person = (
            _("{name} (has left)", name=name) if match.has_left else _("{name} (guest)", name=name)
        )
    elif who(match.member_id) == name:
        person = Markup.escape(name)
    else:
        person = Markup("{} → {}").format(name, who(match.member_id))

    nets = [net for person_id, net in survey.nets if person_id == match.person_id]
    named = nets[:_MOST_CURRENCIES]
    facts = {
        "name": person,
        "owed": _.listed(_.money(net) for net in named if net.minor > 0),
        "owing": _.listed(_.money(-net) for net in named if net.minor < 0),
    }
    if facts["owed"] and facts["owing"]:
        line = _("{name} is owed <b>{owed}</b> and owes <b>{owing}</b>", **facts)
    elif facts["owed"]:
        line = _("{name} is owed <b>{owed}</b>", **facts)
    elif facts["owing"]:
        line = _("{name} owes <b>{owing}</b>", **facts)
    else:
        line = _("{name} comes out even", name=person)
    return line + " …" if nets != named else line


def everyone(_: Words, who: Names, shown: Import, page: int) -> Screen:
    seen = shown.id, shown.version
    page, places = page_of(page, len(shown.matches), _PEOPLE_A_PAGE)
    matches = {place: shown.matches[place] for place in places}
    text = lines(
        _("<b>Who is who?</b> Tap a name to change it."),
        *(describe(_, who, match, shown.survey) for match in matches.values()),
    )
    names = (
        button(shortened(match.name, NAME_CHARACTERS), "import_person", *seen, place, 0)
        for place, match in matches.items()
    )
    has_more = places.stop < len(shown.matches)
    last = back_and_more(_, shown, has_more, "import_people", *seen, page + 1)
    return Screen(text, [*in_rows(names, 2), last])


def one(_: Words, who: Names, shown: Import, place: int, page: int) -> Screen:
    about = shown.id, shown.version, place
    members = [member for member in who.roster if member.has_joined or not member.is_guest]
    page, places = page_of(page, len(members), _MEMBERS_A_PAGE)
    text = _(
        "Who is <b>{name}</b> here? Someone who isn’t listed can send /join first.",
        name=shown.matches[place].name,
    )
    choices = (button(who(members[at].id), "import_match", *about, members[at].id) for at in places)
    guests = [
        button(_("A new guest"), "import_match", *about, GUEST),
        button(_("Someone who has left"), "import_match", *about, FORMER),
    ]
    last = back_and_more(_, shown, places.stop < len(members), "import_person", *about, page + 1)
    return Screen(text, [*in_rows(choices, 2), guests, last])


def page_of(page: int, count: int, per_page: int) -> tuple[int, range]:
    page = max(0, min(page, (count - 1) // per_page))
    return page, range(page * per_page, min(count, (page + 1) * per_page))


def back_and_more(
    _: Words, shown: Import, has_more: bool = False, action: str = "", *arguments: int
) -> list[InlineKeyboardButton]:
    back = button(_("‹ Preview"), "import_preview", shown.id, shown.version)
    return [back, button(_("More ›"), action, *arguments)] if has_more else [back]
