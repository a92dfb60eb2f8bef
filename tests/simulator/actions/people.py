"""Members leave, come back, go away and count as two, and guests turn up."""

from functools import partial

from tests.simulator.actions.catalogue import action
from tests.simulator.actions.typing import any_period, mention
from tests.simulator.model import people
from tests.simulator.moves import Says


@action(0.6)
def leave(books, random):
    who, name = random.choice(books.current_users), random.choice(books.current)
    if books.members[name].is_admin:
        return None
    rule = partial(people.leave, who=who, name=name)
    return Says(who, f"/leave {mention(books, name, who)}", rule)


@action(1)
def come_back(books, random):
    gone = [name for name in books.users if name not in books.current]
    return _join(random.choice(gone)) if gone else None


@action(0.15)
def take_over_a_username(books, random):
    guests = [name for name in books.guests if books.members[name].has_username]
    return _join(guests[0]) if guests and guests[0] in books.current else None


@action(0.6)
def propose_a_merge(books, random):
    guests = [name for name in books.guests if not books.members[name].has_username]
    if not guests:
        return None
    text = f"/guest {guests[0]} = @{books.members[guests[0]].real_name}"
    return Says(
        random.choice(books.current_users), text, partial(people.propose_merge, guest=guests[0])
    )


@action(0.6)
def mark_away(books, random):
    who, name = random.choice(books.current_users), random.choice(books.current)
    period = any_period(books, random)
    text = "/away {} {} to {}".format(mention(books, name, who), *period)
    return Says(who, text, partial(people.mark_away, who=who, name=name, period=period))


@action(0.3)
def set_a_weight(books, random):
    who, name = random.choice(books.current_users), random.choice(books.current)
    weight = random.randint(1, 3)
    text = f"/weight {mention(books, name, who)} {weight}"
    return Says(who, text, lambda books: books.change_member(name, weight=weight))


@action(0.3)
def set_a_ratio(books, random):
    if len(books.current) < 2:
        return None
    who, percent = random.choice(books.current_users), random.choice([60, 75, 20])
    percents = dict(zip(random.sample(books.current, 2), [percent, 100 - percent], strict=True))
    parts = " ".join(f"{mention(books, name, who)} {part}%" for name, part in percents.items())
    return Says(who, f"/weight {parts}", partial(people.set_ratio, percents=percents))


def _join(name):
    return Says(name, "/join", partial(people.join, name=name))
