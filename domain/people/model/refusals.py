"""Changes to a group's people that cannot be made."""

from domain.core.model.refusals import Refusal
from domain.people.model.settings import Setting


class MemberRefusal(Refusal):
    pass


class TooManyMembers(MemberRefusal, code="members.too_many_members"):
    pass


class NameTooLong(MemberRefusal, code="members.name_too_long"):
    pass


class NameTaken(MemberRefusal, code="members.name_taken"):
    member_id: int


class AlreadyIn(MemberRefusal, code="members.already_in"):
    member_id: int


class NotIn(MemberRefusal, code="members.not_in"):
    member_id: int


class BadWeight(MemberRefusal, code="members.bad_weight"):
    pass


class UnmatchedWeights(MemberRefusal, code="members.unmatched_weights"):
    pass


class TooManyTeams(MemberRefusal, code="members.too_many_teams"):
    pass


class NobodyTravels(MemberRefusal, code="members.nobody_travels"):
    pass


class NoTrip(MemberRefusal, code="members.no_trip"):
    pass


class TripIsOver(MemberRefusal, code="members.trip_is_over"):
    pass


class TripNameTooLong(MemberRefusal, code="members.trip_name_too_long"):
    pass


class SettingIsForAdmins(MemberRefusal, code="members.setting_is_for_admins"):
    setting: Setting


class NotYourPreferences(MemberRefusal, code="members.not_your_preferences"):
    pass


class NotAGuest(MemberRefusal, code="members.not_a_guest"):
    member_id: int


class LeftByChoice(MemberRefusal, code="members.left_by_choice"):
    """Nobody else brings back someone who has left."""

    member_id: int


class NotInTeam(MemberRefusal, code="members.not_in_team"):
    member_id: int
    team: str


class NoSuchTeam(MemberRefusal, code="members.no_such_team"):
    team: str


class EmptyTeam(MemberRefusal, code="members.empty_team"):
    team: str


class TeamExists(MemberRefusal, code="members.team_exists"):
    team: str


class NothingToUndo(MemberRefusal, code="members.nothing_to_undo"):
    pass


class ChangedSince(MemberRefusal, code="members.changed_since"):
    pass
