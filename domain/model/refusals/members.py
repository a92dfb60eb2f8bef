"""Changes to a group's people that cannot be made."""

from domain.model.refusals import Refusal


class MemberRefusal(Refusal):
    pass


class TooManyMembers(MemberRefusal):
    pass


class NameTooLong(MemberRefusal):
    pass


class NameTaken(MemberRefusal):
    member_id: int


class AlreadyIn(MemberRefusal):
    member_id: int


class NotIn(MemberRefusal):
    member_id: int


class BadWeight(MemberRefusal):
    pass


class TooManyTeams(MemberRefusal):
    pass


class NobodyTravels(MemberRefusal):
    pass


class NoTrip(MemberRefusal):
    pass


class NotAGuest(MemberRefusal):
    member_id: int


class NotOnTelegram(MemberRefusal):
    """A guest can turn out to be only someone who can say so."""

    member_id: int


class MergeIsClosed(MemberRefusal):
    pass


class MergeAwaits(MemberRefusal):
    """The tapper has no say, or has had it. None stands for any other member."""

    member_id: int | None


class GuestIsSettling(MemberRefusal):
    member_id: int
