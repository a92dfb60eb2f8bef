"""What the bot says about a picture that it is reading, or could not read."""

from decimal import Decimal
from enum import Enum, auto

from markupsafe import Markup

from bot.chat.views import error_messages
from bot.delivery.outbound.screen import lines, plain
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.receipts.model import refusals
from domain.receipts.model.receipts import ChargeKind


class Failure(Enum):
    """Why a picture was not read, where the picture is not to blame."""

    BUSY = auto()
    GONE = auto()
    OUT_OF_REACH = auto()
    BROKEN = auto()


def reading(_: Words) -> Markup:
    return _("🔎 Reading the receipt…")


def explain(_: Words, reason: refusals.ScanRefusal | Failure) -> Markup:
    match reason:
        case refusals.ReaderNotInstalled():
            return _(
                "I can’t read receipts here. Whoever runs me can switch that on by installing "
                "<code>quits-bot[receipts]</code>."
            )
        case refusals.NotAPicture():
            return _("I can’t open that file as a picture or a PDF.")
        case refusals.PictureTooLarge():
            return _(
                "That file is too large for me to read. I take up to {megabytes} MB and "
                "{megapixels} megapixels.",
                megabytes=limits.RECEIPT_BYTES // 2**20,
                megapixels=limits.RECEIPT_PIXELS // 10**6,
            )
        case refusals.TooManyPages(most=most):
            return _("That PDF has too many pages. I read up to {most}.", most=most)
        case refusals.UnreadableScript():
            return _(
                "I can’t make out a receipt in that picture. If it shows one, it may be blurred, "
                "or in a script I don’t know."
            )
        case Failure.BUSY:
            return _("Too many receipts are waiting to be read. Try this one again in a minute.")
        case Failure.GONE:
            return _("Telegram would not give me that picture.")
        case Failure.OUT_OF_REACH:
            return error_messages.file_out_of_reach(_)
        case Failure.BROKEN:
            return _("Sorry, something went wrong on my side, and I couldn’t read that picture.")
    return _("I couldn’t find a receipt’s total in that picture.")


def cannot_use(_: Words, total: Decimal, refusal: Markup) -> Markup:
    return lines(
        _("I read the total as {total}, but can’t use it.", total=_.number(total)), refusal
    )


def type_it(_: Words, reason: Markup, *, has_caption: bool) -> Markup:
    if has_caption:
        return lines(reason, _("To type the amount, reply to this message: <code>30</code>"))
    return lines(reason, _("To type the amount, reply to this message: <code>30 pizza</code>"))


def charge_names(_: Words) -> dict[ChargeKind, str]:
    names = {
        ChargeKind.TAX: _("tax"),
        ChargeKind.TIP: _("tip"),
        ChargeKind.SERVICE: _("service"),
        ChargeKind.DISCOUNT: _("discount"),
        ChargeKind.ROUNDING: _("rounding"),
    }
    return {kind: plain(name) for kind, name in names.items()}


def bill_is_open(_: Words) -> Markup:
    return _("✓ The bill is open in the group, where everyone taps what they had.")


def help_line(_: Words) -> Markup:
    return _("A photo of a receipt with the caption <code>/add</code> – I read it")
