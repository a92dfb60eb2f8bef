"""Coming, going, being away and turning out to be someone: none of it changes what is owed."""

from fractions import Fraction
from functools import partial

from tests.simulator import wording
from tests.simulator.model import residence, wallets
from tests.simulator.model.offers import Button, next_token, offer, use_up
from tests.simulator.model.outcomes import Outcome, Refused


class Membership(Outcome):
    LEFT = "a member left"
    JOINED = "a member came back, or took over their @username"
    AWAY = "marked away"
    NOT_AWAY = "an absence was undone"
    RATIO = "a ratio was set"
    MERGED = "a guest was merged into a member"
    MERGE_WAITS = "refused: the guest still has a settlement open"


def leave(books, who, name):
    residence.move(books, name, is_in=False)
    books.told += [name] if name != who else []
    token, left_at = next_token(books), books.now
    undo = partial(_undo_leaving, name=name, by_choice=name == who, token=token, left_at=left_at)
    offer(books, "leaving", {wording.UNDO: undo})
    books.note(Membership.LEFT)


def join(books, name):
    residence.move(books, name, is_in=True)
    books.change_member(name, on_telegram=True)
    books.note(Membership.JOINED)


def mark_away(books, who, name, period):
    # Saying the same again makes no second absence.
    same = (token for token, absence in books.absences.items() if absence == (name, period))
    token = next(same, next_token(books))
    books.absences[token] = name, period
    books.told += [name] if name != who else []
    offer(books, "absence", {wording.UNDO: partial(_undo_absence, token=token)})
    books.note(Membership.AWAY)


def set_ratio(books, percents):
    """Among others the two count as two. By themselves, the smaller part is one."""
    unit = 50 if len(books.current) > 2 else min(percents.values())
    for name, percent in percents.items():
        books.change_member(name, weight=Fraction(percent, unit))
    books.note(Membership.RATIO)


def propose_merge(books, guest):
    """The member is new to the group, so the two go on under the guest's name."""
    token = next_token(books)
    rules = {
        wording.CONFIRM: partial(_agree, token=token, guest=guest),
        wording.TWO_PEOPLE: lambda books, who: use_up(books, token),
    }
    offer(books, "merge", rules, outsider=guest)


def _undo_leaving(books, who, name, by_choice, token, left_at):
    member = books.members[name]
    if member.is_current or (member.merged_at and member.merged_at > left_at):
        raise Refused(Button.USED_UP)
    if by_choice and who != name:
        raise Refused(Button.USED_UP)
    use_up(books, token)
    books.told += [name] if name != who else []
    residence.move(books, name, is_in=True, is_undo=True)
    books.note(Membership.JOINED)


def _undo_absence(books, who, token):
    use_up(books, token)
    del books.absences[token]
    books.note(Membership.NOT_AWAY)


def _agree(books, who, token, guest):
    if token in books.used_tokens or books.members[guest].on_telegram:
        raise Refused(Button.USED_UP)
    use_up(books, (token, who == guest))
    if (token, who != guest) not in books.used_tokens:
        return
    if wallets.is_settling(books, guest):
        raise Refused(Membership.MERGE_WAITS)
    wallets.take_out(books, guest)
    books.change_member(guest, on_telegram=True, has_username=True, merged_at=books.now)
    books.overpay = {key: limit for key, limit in books.overpay.items() if key[0] != guest}
    books.cooldowns = {pair: until for pair, until in books.cooldowns.items() if guest not in pair}
    books.plan = None
    books.note(Membership.MERGED)
