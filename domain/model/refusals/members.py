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
