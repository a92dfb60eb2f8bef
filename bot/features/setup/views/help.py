"""The help, by example, and the command menu."""

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.welcome import add_link
from bot.delivery.outbound.screen import Screen, button, in_rows, lines, plain
from bot.language.catalogs import Words


def page(_: Words, number: int) -> Screen:
    """Each page's first line is also the label of its button."""
    pages = [each(_) for each in PAGES]
    heading, *body = pages[number % len(pages)]
    others = [
        button(label, "help", other)
        for other, (label, *_rest) in enumerate(pages)
        if label != heading
    ]
    return Screen(lines(Markup("<b>{}</b>").format(heading), *body), in_rows(others, 2))


def menu(_: Words) -> list[tuple[str, str]]:
    descriptions = {
        "add": _("Add an expense"),
        "balance": _("Who owes and who is owed"),
        "settle": _("Who should pay whom"),
        "paid": _("Say that you paid someone back"),
        "history": _("Past expenses"),
        "settings": _("Currency, time zone and more"),
        "help": _("What I can do, by example"),
    }
    return [(command, plain(description)) for command, description in descriptions.items()]


def _basics(_: Words) -> list[Markup]:
    return [
        _("The basics"),
        _("Tell me what you paid. Start with /add or my @name, and use your own words:"),
        _("<code>/add 30 pizza</code> – I paid, everyone shares"),
        _("<code>/add Ben paid 18 for the taxi with me</code> – just the two of us"),
        _("<code>/add I owe Cleo 5</code> – a debt; also /owe and /lent"),
        _("If I’m not sure, I show what I understood and wait for your tap."),
        Markup(),
        _("/balance – who owes and who is owed"),
        _("/settle – who should pay whom"),
        _("<code>/paid @ana 10</code> – it counts once Ana confirms"),
        _("/history – what was spent"),
        _("/undo – take back my last change"),
    ]


def _splitting(_: Words) -> list[Markup]:
    return [
        _("Splitting a bill"),
        _("<code>/add 30 tickets for Ben and Cleo</code> – only they share"),
        _("<code>/add 30 wine, everyone but Cleo</code>"),
        _("<code>/add 30 lunch, Ben had 12 and I had 18</code>"),
        _("<code>/add museum 14 each</code>"),
        _("<code>/add 60 dinner plus 10% tip</code>"),
        _("<code>/add 850 czk hostel yesterday</code> – any currency or day"),
        _("<code>/add got 80 back from the hotel</code> – a refund"),
        _("<code>/bill dinner</code> – everyone taps what they had"),
    ]


def _fixing(_: Words) -> list[Markup]:
    return [
        _("Fixing a slip"),
        _("Reply to an expense’s card with what is different:"),
        _("<code>it was 45</code>"),
        _("<code>Ben paid this</code>"),
        _("<code>without Dev</code>, or <code>add Dev</code>"),
        _("<code>delete this</code>"),
        _("A photo in reply is kept as the receipt."),
        Markup(),
        _("Editing your message works too. Deleting it does not: I can’t see that."),
        _("For an older one, give its number: <code>/edit 12 to 35</code>, <code>/void 12</code>."),
    ]


def _paying(_: Words) -> list[Markup]:
    return [
        _("Paying back"),
        _("<code>/received @ben 10</code> – Ben paid me"),
        _("<code>/request @ben</code> – ask to be paid; /nudge reminds"),
        _("/why – how my balance comes about"),
        _("/payto – how I want to be paid, set in private"),
        _("<code>/forgive @ben 0.40</code> – write it off"),
        _("<code>/autoconfirm on</code> – take their word for it"),
        _("<code>/overpay 5</code> – allow rounding a payment up"),
        _("/snooze – a rest from reminders"),
    ]


def _people(_: Words) -> list[Markup]:
    return [
        _("Trips and flats"),
        _("/join, /leave, /members – who “everyone” is"),
        _("<code>/guest Gus</code> – someone who is not in this chat"),
        _("<code>/trip Prague CZK</code> – who comes, and the currency"),
        _("/convert – fold foreign money into ours"),
        _("<code>/repeat monthly 1800 rent</code> – a regular bill"),
        _("<code>/away @dev 3-24 feb</code> – for bills shared by days"),
        _("<code>/team drinkers @ben me</code> – a name for a few of us"),
        _("<code>/weight @ana 2</code> – Ana counts as two"),
    ]


def _data(_: Words) -> list[Markup]:
    return [
        _("Files and settings"),
        _("/stats – where the money went"),
        _("/import – bring a history from Splitwise and others"),
        _("/export – take everything with you"),
        _("/erase – delete this group’s books; /forgetme, in private – delete me"),
        _("/settings – or /currency, /timezone, /language"),
    ]


# A button in a chat holds its page's place, so a new page goes last.
PAGES = (_basics, _splitting, _paying, _people, _data, _fixing)


def private_welcome(_: Words, bot_username: str) -> Screen:
    text = lines(
        _("👋 <b>I’m Quits.</b> I keep track of who owes whom in a group of friends."),
        _("Add me to your group’s chat, and say <code>/add 30 pizza</code> there."),
        "",
        _("Here, just between us:"),
        _("/balance – all your groups, and what waits for you"),
        _("/payto – how you want to be paid"),
        _("/forgetme – remove your name and details"),
        "",
        _("Your reminders now come here, and not to your groups."),
    )
    links = {
        _("Add me to a group"): add_link(bot_username),
        _("Add me, without admin rights"): add_link(bot_username, as_admin=False),
    }
    return Screen(text, [[InlineKeyboardButton(plain(k), url=url)] for k, url in links.items()])
