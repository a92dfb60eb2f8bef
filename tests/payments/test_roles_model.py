"""Who speaks for each side of a payment or a write-off."""

from dataclasses import replace
from datetime import timedelta

import pytest

from domain.core.model.actors import Actor, Role, roles_of, stand_ins
from domain.core.model.groups import Timings
from domain.core.model.members import Roster, Standing
from domain.payments.model.refusals import NotYourStep, TooLateToTakeBack
from domain.payments.model.write_offs import WriteOff
from tests.support.models import ANA, BEN, CLEO, DEV, FRIENDS, GUS, KIT, NOW, OLD_BEN, cents, roster

FAMILY = roster([ANA, BEN, KIT])
FAMILY_AND_GUS = Roster(member for member in FAMILY if member.id not in (CLEO, DEV))
ANA_AND_GUS = Roster([FRIENDS[ANA], FRIENDS[GUS]])
GUS_IS_A_USER = ANA_AND_GUS.including(replace(FRIENDS[GUS], username="gus"))
DEV_HAS_LEFT = FRIENDS.including(replace(FRIENDS[DEV], standing=Standing.LEFT))


@pytest.mark.parametrize(
    ("group", "payer", "recipient", "pay", "confirm"),
    [
        (FRIENDS, OLD_BEN, ANA, {BEN}, {ANA}),
        (FRIENDS, ANA, OLD_BEN, {ANA}, {BEN}),
        (FRIENDS, DEV, DEV, {DEV}, {DEV}),
        (DEV_HAS_LEFT, ANA, GUS, {ANA}, {BEN, CLEO}),
        (FAMILY, ANA, CLEO, {ANA, BEN}, {CLEO}),
        (FAMILY, CLEO, KIT, {CLEO}, {ANA, BEN}),
        (FAMILY, KIT, CLEO, {ANA, BEN}, {CLEO}),
        (FAMILY, ANA, GUS, {ANA, BEN}, {CLEO, DEV}),
        (FAMILY, GUS, ANA, {CLEO, DEV}, {ANA, BEN}),
        (FAMILY, ANA, BEN, {ANA}, {BEN}),
        (FAMILY_AND_GUS, ANA, GUS, {ANA, BEN}, set()),
        (FAMILY_AND_GUS, KIT, GUS, {ANA, BEN}, set()),
        (FAMILY_AND_GUS, GUS, KIT, {ANA}, {ANA, BEN}),
        (ANA_AND_GUS, ANA, GUS, {ANA}, {ANA}),
        (GUS_IS_A_USER, ANA, GUS, {ANA}, set()),
    ],
)
def test_who_pays_and_who_confirms(group, payer, recipient, pay, confirm):
    users = [member.id for member in group if not member.is_guest]
    roles = {who: roles_of(who, payer, recipient, group, confirming=True) for who in users}
    assert {who for who in users if Role.PAYER in roles[who]} == pay
    assert {who for who in users if Role.RECIPIENT in roles[who]} == confirm


def test_a_payer_may_still_take_a_silent_users_other_steps():
    assert roles_of(ANA, ANA, GUS, GUS_IS_A_USER, confirming=False) == {Role.PAYER, Role.RECIPIENT}


def test_only_a_guest_with_no_adult_of_their_own_has_stand_ins():
    assert stand_ins(FAMILY[GUS], FAMILY[ANA], FAMILY) == [FAMILY[CLEO], FAMILY[DEV]]
    assert stand_ins(FAMILY[KIT], FAMILY[CLEO], FAMILY) == []
    assert stand_ins(FAMILY[DEV], FAMILY[CLEO], FAMILY) == []


def undo(actor_id, minutes, *, debtor=CLEO, creditor=ANA):
    write_off, now = WriteOff(1, debtor, creditor, cents(40), NOW), NOW + timedelta(minutes=minutes)
    write_off.require_may_undo(Actor(actor_id, "key", lambda: True), FAMILY, now, Timings())


@pytest.mark.parametrize("actor", [ANA, BEN])
def test_whoever_forgave_has_thirty_minutes_to_take_it_back(actor):
    undo(actor, 29)
    with pytest.raises(TooLateToTakeBack) as refused:
        undo(actor, 30)
    assert vars(refused.value) == vars(TooLateToTakeBack(CLEO))


def test_a_debtor_or_their_stand_in_may_always_refuse_to_be_forgiven():
    undo(CLEO, 100_000)
    undo(DEV, 100_000, debtor=GUS)


@pytest.mark.parametrize("creditor", [ANA, GUS])
def test_neither_an_admin_nor_the_creditors_stand_in_undoes_a_write_off(creditor):
    with pytest.raises(NotYourStep) as refused:
        undo(DEV, 0, creditor=creditor)
    assert refused.value.member_ids == (creditor, CLEO)
