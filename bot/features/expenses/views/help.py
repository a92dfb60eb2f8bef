"""What /help says about adding, splitting and correcting expenses."""

from markupsafe import Markup

from bot.delivery.outbound.screen import lines
from bot.language.catalogs import Words


def adding(_: Words) -> Markup:
    return lines(
        _("Tell me what you paid. Start with /add or my @name, and use your own words:"),
        _("<code>/add 30 pizza</code> – I paid, everyone shares"),
        _("<code>/add Ben paid 18 for the taxi with me</code> – just the two of us"),
        _("<code>/add I owe Cleo 5</code> – a debt; also /owe and /lent"),
        _("If I’m not sure, I show what I understood and wait for your tap."),
        "",
    )


def splitting(_: Words) -> Markup:
    return lines(
        _("<code>/add 30 tickets for Ben and Cleo</code> – only they share"),
        _("<code>/add 30 wine, everyone but Cleo</code>"),
        _("<code>/add 30 lunch, Ben had 12 and I had 18</code>"),
        _("<code>/add museum 14 each</code>"),
        _("<code>/add 60 dinner plus 10% tip</code>"),
        _("<code>/add 850 czk hostel yesterday</code> – any currency or day"),
        _("<code>/add got 80 back from the hotel</code> – a refund"),
        _("<code>/bill dinner</code> – everyone taps what they had"),
    )


def fixing(_: Words) -> Markup:
    return lines(
        _("Reply to an expense’s card with what is different:"),
        _("<code>it was 45</code>"),
        _("<code>Ben paid this</code>"),
        _("<code>without Dev</code>, or <code>add Dev</code>"),
        _("<code>delete this</code>"),
        _("A photo in reply is kept as the receipt."),
        "",
        _("Editing your message works too. Deleting it does not: I can’t see that."),
        _("For an older one, give its number: <code>/edit 12 to 35</code>, <code>/void 12</code>."),
    )
