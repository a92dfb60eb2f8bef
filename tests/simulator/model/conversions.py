"""Folding yen into euros: previewed, confirmed by an admin, and undone at most once."""

from functools import partial

from tests.simulator import wording
from tests.simulator.model import guard
from tests.simulator.model.books import HOME_CURRENCY, negated
from tests.simulator.model.offers import Button, next_token, offer, require_admin, use_up
from tests.simulator.model.outcomes import Outcome, Refused

FOREIGN = "JPY"


class Conversion(Outcome):
    APPLIED = "a conversion was applied"
    OUTDATED = "a conversion was previewed again, as the nets had moved"
    UNDONE = "a conversion was undone"
    NOTHING = "refused: nothing to convert"


def preview(books, cents_a_yen):
    """A claim alone, with nothing owed, gives no currency to convert."""
    if not any(books.wallet_net(name, FOREIGN) for name in books.members):
        raise Refused(Conversion.NOTHING)
    _show(books, cents_a_yen)


def _show(books, cents_a_yen):
    token, shown = next_token(books), _as_shown(books)
    books.preview_token = token
    terms = {"shown": shown, "holders": _holders(books), "cents_a_yen": cents_a_yen}
    rules = {
        wording.CONFIRM: partial(_confirm, token=token, **terms),
        wording.CANCEL: partial(_close, token=token),
    }
    offer(books, "preview", rules)


def _convertible(books):
    if not guard.wallets_after_holds(books, FOREIGN):
        raise Refused(Conversion.NOTHING)
    return guard.nets_after_holds(books, FOREIGN)


def _as_shown(books):
    """A merge changes a name, and with it the preview."""
    return {books.shown(name): net for name, net in _convertible(books).items()}


def _holders(books):
    return {name: books.holder(name) for name in _convertible(books)}


def _has_moved_a_cent(books, holders):
    """Wallets are rounded first, so a change of one may. Only the bot knows its rounding."""
    if not books.seen or _holders(books) == holders:
        return False
    nets = books.seen.nets
    return all(nets.get((name, FOREIGN), 0) == books.net(name, FOREIGN) for name in books.members)


def _close(books, who, token):
    if books.preview_token != token:
        raise Refused(Button.USED_UP)
    books.preview_token = None


def _confirm(books, who, token, shown, holders, cents_a_yen):
    require_admin(books, who)
    _close(books, who, token)
    if _as_shown(books) != shown or _has_moved_a_cent(books, holders):
        _show(books, cents_a_yen)
        books.note(Conversion.OUTDATED)
        return
    nets = _convertible(books)
    worth = _rounded(books, {name: net * cents_a_yen for name, net in nets.items()})
    books.post(FOREIGN, negated(nets))
    books.post(HOME_CURRENCY, worth)
    undo = partial(_undo, token=next_token(books), taken=nets, given=worth)
    offer(books, "conversion", {wording.UNDO: undo})
    books.note(Conversion.APPLIED)


def _undo(books, who, token, taken, given):
    require_admin(books, who)
    use_up(books, token)
    books.post(FOREIGN, taken)
    books.post(HOME_CURRENCY, negated(given))
    books.note(Conversion.UNDONE)


def _rounded(books, exact):
    """Any rounding will do that sums to zero and moves nobody by a whole cent."""
    if books.seen:
        theirs = {
            name: books.seen.nets.get((name, HOME_CURRENCY), 0) - books.net(name, HOME_CURRENCY)
            for name in exact
        }
        if not sum(theirs.values()) and all(abs(theirs[n] - exact[n]) < 1 for n in exact):
            return theirs
    rounded, so_far = {}, 0
    for name, worth in exact.items():
        rounded[name] = (so_far + worth) // 1 - so_far // 1
        so_far += worth
    return rounded
