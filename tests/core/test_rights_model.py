"""Who has each right. test_rights.py shows that the use cases obey the table, whatever it says."""

import pytest

from domain.core.model import rights
from domain.core.model.actors import Actor, Right, Role
from domain.core.model.refusals import AdminsOnly, KeyReused, NotAllowed

MEMBER, ADMIN = Actor(1, "key"), Actor(1, "key", lambda: True)
NAMES = {right: name for name, right in vars(rights).items() if isinstance(right, Right)}

# Written out by role, apart from the table in the code, so that a change has to be meant.
ANYONE = """KEEP_RECORDS SET_UP_GROUP MARK_AS_LEFT ADD_EXPENSE TAKE_PART SEE_PLAN FORGIVE
    INVITE_TO_WALLET ADD_SCHEDULE EXPORT PROPOSE_MERGE"""
BESIDES = {
    "admin": """CHANGE_SETTING SET_OVERPAY_LIMIT CHANGE_EXPENSE CHANGE_COLLECTION CHANGE_SCHEDULE
        JOIN_SCHEDULE CONVERT IMPORT REQUEST_ERASURE STOP_ERASURE""",
    "self": """COME_BACK SET_PREFERENCE SET_OVERPAY_LIMIT ADD_NEWCOMER NUDGE ANSWER_WALLET
        LEAVE_WALLET JOIN_SCHEDULE ANSWER_MERGE FORGET""",
    "author": """CHANGE_EXPENSE UNDO_OWN_CHANGE ASSIGN_BILL_ITEM ADD_NEWCOMER CHANGE_COLLECTION
        CHANGE_SCHEDULE JOIN_SCHEDULE STOP_ERASURE""",
    "payer": """CHANGE_EXPENSE ASSIGN_BILL_ITEM ANSWER_OBJECTION ACT_AS_PAYER ACT_AS_PARTY
        UNDO_WRITE_OFF CHANGE_SCHEDULE JOIN_SCHEDULE""",
    "recipient": "ACT_AS_RECIPIENT ACT_AS_PARTY UNDO_WRITE_OFF",
    "sharer": "CHANGE_SCHEDULE JOIN_SCHEDULE",
    "participant": "ANSWER_WALLET ANSWER_MERGE STOP_ERASURE",
}
SYSTEM = "KEEP_RECORDS ACT_WHEN_DUE MARK_AS_LEFT ADD_EXPENSE EXPORT IMPORT JOIN_BOOKS ERASE"


def rights_of(actor, *held):
    return {name for right, name in NAMES.items() if right.allows(actor, set(held))}


def test_a_bystander_has_only_the_rights_of_anyone():
    assert rights_of(MEMBER) == set(ANYONE.split())


@pytest.mark.parametrize("role", BESIDES)
def test_a_role_adds_its_own_rights_and_no_other(role):
    found = rights_of(ADMIN) if role == "admin" else rights_of(MEMBER, Role(role))
    assert found == {*ANYONE.split(), *BESIDES[role].split()}


def test_the_system_never_pays_confirms_or_forgives_for_anyone():
    assert rights_of(Actor.system(), *Role) == set(SYSTEM.split())


def test_the_group_hears_of_every_change_but_those_that_concern_nobody_else():
    unannounced = {NAMES[right] for right in rights.UNANNOUNCED}
    assert unannounced == {"KEEP_RECORDS", "SEE_PLAN", "EXPORT", "SET_PREFERENCE"}


def test_a_refusal_says_whether_an_admin_could_do_it():
    rights.CONVERT.require(ADMIN)
    rights.FORGET.require(MEMBER, {Role.SELF})
    with pytest.raises(AdminsOnly):
        rights.CONVERT.require(MEMBER)
    with pytest.raises(NotAllowed):
        rights.FORGET.require(ADMIN)
    with pytest.raises(KeyReused):
        rights.CONVERT.require(MEMBER, refusal=KeyReused())


def test_telegram_is_asked_about_admins_only_if_it_matters():
    actor = Actor(1, "key", lambda: pytest.fail("Telegram was asked"))
    assert Right(Role.AUTHOR, Role.ADMIN).allows(actor, {Role.AUTHOR})
    assert not Right(Role.PAYER).allows(actor)


def test_the_system_has_a_key_and_no_member():
    assert Actor.system("rent:2026-07") == Actor(None, "rent:2026-07")
    with pytest.raises(AssertionError):
        _ = Actor.system().id
