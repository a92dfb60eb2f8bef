from dataclasses import replace

import pytest

from domain.core.model.members import Member, Newcomer, Roster, Standing
from tests.support.models import (
    ANA,
    BEN,
    CLEO,
    DEV,
    FRIENDS,
    GUS,
    KIT,
    OLD_BEN,
    codes_allowed_by,
    roster,
)


def test_a_guest_merged_twice_over_is_still_the_member():
    group = Roster(
        [
            Member(1, "Gus", standing=Standing.MERGED, merged_into=2),
            Member(2, "gus_k", "gus_k", standing=Standing.MERGED, merged_into=3),
            Member(3, "Gustav", user_id=30),
            Member(4, "Ana", user_id=40),
        ]
    )
    assert group.ids_of(1) == group.ids_of(3) == [1, 2, 3]
    assert group.is_among(3, [None, 1])
    assert not group.is_among(4, [None, 1])


def ids(members):
    return [member.id for member in members]


def changed(group, who, **changes):
    return group.including(replace(group[who], **changes))


def test_everyone_is_neither_onlookers_nor_leavers_nor_merged_guests():
    group = changed(FRIENDS, CLEO, standing=Standing.ONLOOKER)
    group = changed(group, DEV, standing=Standing.LEFT, is_forgotten=True)
    assert ids(group.active) == [ANA, BEN, GUS, KIT]
    assert ids(member for member in group if member.has_joined) == [ANA, BEN, DEV, GUS, KIT]
    assert ids(group.forgotten) == [DEV]
    assert ids(group.with_merged) == [*ids(group), OLD_BEN]
    assert OLD_BEN in group
    assert 99 not in group


def test_being_named_in_a_group_does_not_let_one_in():
    assert not FRIENDS[ANA].is_insider
    assert replace(FRIENDS[ANA], has_spoken=True).is_insider
    assert not replace(FRIENDS[ANA], has_spoken=True, standing=Standing.LEFT).is_insider


def test_a_user_is_found_by_id_or_by_username_in_any_case():
    group = changed(FRIENDS, BEN, username="Ben_K")
    assert group.with_user_id(FRIENDS[BEN].user_id) == group.with_username("bEN_k") == group[BEN]
    assert group.with_user_id(99) is group.with_username("nobody") is None


def test_a_wallet_is_shared_by_its_members_and_the_guests_that_they_were():
    group = roster([BEN, CLEO, KIT])
    assert group.wallet_ids(KIT) == group.wallet_ids(OLD_BEN) == [BEN, CLEO, KIT]
    assert group.wallet_ids(ANA) == [ANA]
    assert group.share_wallet(CLEO, OLD_BEN)
    assert not group.share_wallet(CLEO, ANA)
    assert ids(group.adults(KIT)) == [BEN, CLEO]


@pytest.mark.parametrize(
    ("first", "second", "holder"),
    [
        ({}, {}, ANA),
        ({"standing": Standing.LEFT}, {}, BEN),
        ({"user_id": None, "username": "ana"}, {"standing": Standing.LEFT}, BEN),
        ({"user_id": None}, {"user_id": None, "is_awaited": True}, BEN),
    ],
)
def test_a_wallet_is_listed_under_the_first_of_those_who_can_best_answer(first, second, holder):
    group = changed(changed(roster([ANA, BEN]), ANA, **first), BEN, **second)
    assert group.holder_id(ANA) == group.holder_id(BEN) == holder


@pytest.mark.parametrize(
    ("member", "actor", "booked_to"),
    [(ANA, BEN, BEN), (BEN, CLEO, BEN), (KIT, BEN, BEN), (KIT, CLEO, ANA), (GUS, ANA, GUS)],
)
def test_a_wallets_payment_is_booked_to_the_adult_who_reports_it(member, actor, booked_to):
    assert roster([ANA, BEN, KIT]).adult_id(member, actor) == booked_to
    assert FRIENDS.adult_id(member, actor) == member


def test_a_new_name_is_a_guest_who_counts_once_and_settles_alone():
    guest, newcomer = Member(1, "Gus"), Newcomer("Gus")
    assert (guest.weight, guest.wallet_id, guest.is_on_telegram) == (1, None, False)
    assert (newcomer.username, newcomer.user_id) == (None, None)


def test_the_database_takes_every_standing():
    assert set(Standing) == codes_allowed_by("members_standing_check")
