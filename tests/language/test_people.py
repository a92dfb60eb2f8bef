import pytest

from bot.language.commands.people import read_leading_people, read_people
from bot.language.text.typed import Pick, Typed
from bot.language.text.unreadable import UnknownPerson
from domain.core.model.members import Member, Newcomer, Standing
from tests.language.group import ANA, BEN, CLEO, DEV, group


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("", []),
        ("@ben @dev me", [BEN, DEV, ANA]),
        ("Cleo, Dev Patel and @CLEO.", [CLEO, DEV]),
        ("drinkers @gus_k", [BEN, DEV, Newcomer("gus_k", "gus_k")]),
    ],
)
def test_each_person_is_listed_once(text, people):
    assert read_people(Typed(text), group()) == people


def test_a_merged_guests_name_finds_who_they_were_unless_a_member_has_it():
    was_ben = Member(5, "Gus Kay", standing=Standing.MERGED, merged_into=BEN.id)
    namesake = Member(6, "Gus")
    assert read_people(Typed("Gus, Gus Kay"), group(was_ben)) == [BEN]
    assert read_people(Typed("Gus"), group(was_ben, namesake)) == [namesake]


def test_a_name_that_matches_nobody_is_refused_by_name():
    with pytest.raises(UnknownPerson) as caught:
        read_people(Typed("@ben and Gus, @cleo"), group())
    assert caught.value.typed == "Gus"


@pytest.mark.parametrize(
    ("text", "people", "rest"),
    [("@dev 3-24 feb", [DEV], "3-24 feb"), ("Ana: 2", [ANA], "2"), (" 3 feb", [], "3 feb")],
)
def test_leading_people_leave_the_rest(text, people, rest):
    assert read_leading_people(Typed(text), group()) == (people, Typed(rest))


def test_cutting_off_a_word_keeps_the_picks_in_place():
    word, rest = Typed(" owls  Zoe Ray me", (Pick(7, 14, 900, "Zoe Ray"),)).first_word()
    assert word == "owls"
    assert read_people(rest, group()) == [Newcomer("Zoe Ray", None, 900), ANA]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Беном", "Ben"), ("бену", "Ben"), ("Клео", "Cleo"), ("Дэва", "Dev Patel"), ("Анне", "Ana"),
        ("Сергеем", "Сергей"), ("sergey", "Сергей"), ("Машей", "Masha"), ("Максу", "Max"),
    ],
)  # fmt: skip
def test_a_name_is_known_in_any_case_and_either_script(typed, name):
    context = group(Member(5, "Сергей"), Member(6, "Masha"), Member(7, "Max"))
    assert [person.name for person in read_people(Typed(typed), context)] == [name]
