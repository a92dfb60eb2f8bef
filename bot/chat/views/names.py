"""Members' names as messages show them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from markupsafe import Markup, escape

from bot.delivery.outbound.screen import shortened
from bot.language.catalogs import Words
from domain.core.model.members import Member, Roster
from domain.core.model.money import Money

MOST_NAMED = 12
NAME_CHARACTERS = 32
# A phone cuts a longer label short.
_LABEL_NAME_CHARACTERS = 12


class Names:
    """The shortest name that tells each member from the others."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._first_names = Counter(_first_name(member) for member in roster)
        self._full_names = Counter(member.name for member in roster)

    def __call__(self, member_id: int) -> str:
        member = self.roster.successor(member_id)
        if self._first_names[_first_name(member)] == 1:
            return shortened(_first_name(member), NAME_CHARACTERS)
        name = shortened(member.name, NAME_CHARACTERS)
        if self._full_names[member.name] == 1:
            return name
        namesakes = [other for other in self.roster if other.name == member.name]
        return f"{name} ({member.username or namesakes.index(member) + 1})"

    def on_button(self, member_id: int) -> str:
        """A long name is cut, unless it could then be taken for another member's."""
        name = self(member_id)
        cut = _cut_in_the_middle(name)
        return cut if cut == name or self._cut_names[cut] == 1 else name

    @cached_property
    def _cut_names(self) -> Counter[str]:
        return Counter(_cut_in_the_middle(self(member.id)) for member in self.roster)

    def mention(self, member_id: int) -> Markup:
        """The name, in a form that notifies its owner."""
        member = self.roster.successor(member_id)
        if member.user_id is not None:
            return link_to(member.user_id, self(member_id))
        return escape(f"@{member.username}" if member.username else self(member_id))

    def adults(self, _: Words, member_id: int, *, mention: bool = False) -> Markup:
        """Those who pay and are paid for the member's wallet, or the member if there are none."""
        ids = [adult.id for adult in self.roster.adults(member_id)] or [member_id]
        return _.listed(map(self.mention if mention else self, ids))

    def listed(self, _: Words, member_ids: Iterable[int], most: int = MOST_NAMED) -> Markup:
        ids = list(dict.fromkeys(self.roster.successor(each).id for each in member_ids))
        if len(ids) <= most:
            return _.listed(map(self, ids))
        return first_of(_, [*map(self, ids[: most - 1])], len(ids))


def first_of(_: Words, shown: list[str], total: int) -> Markup:
    """`Ana, Ben and 3 others`, for a total of five."""
    rest = total - len(shown)
    return _.listed(
        [*shown, _.ngettext("{count} other", "{count} others", rest)] if rest else shown
    )


def amount_for(_: Words, names: str, count: int, amount: Money) -> Markup:
    """`Ana €5.00`, or for several names `Ana and Ben €5.00 each`."""
    if count == 1:
        return Markup("{}\N{NO-BREAK SPACE}{}").format(names, _.money(amount))
    return _("{names} {amount} each", names=names, amount=_.money(amount))


def link_to(user_id: int, name: str) -> Markup:
    return Markup('<a href="tg://user?id={}">{}</a>').format(user_id, name)


def as_typed(member: Member) -> str:
    """How to name the member in an example."""
    return f"@{member.username}" if member.username else member.name


def _cut_in_the_middle(name: str) -> str:
    """Two members with the same first name differ at the end."""
    if len(name) <= _LABEL_NAME_CHARACTERS:
        return name
    half = _LABEL_NAME_CHARACTERS // 2
    return shortened(name, half + 1) + name[-half:]


def _first_name(member: Member) -> str:
    return member.name if member.is_guest else member.name.partition(" ")[0]
