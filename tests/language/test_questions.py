"""Whatever has two readings is asked about, and each button gives its reading."""

import pytest

from bot.chat.views.ambiguities import question_for
from bot.language.text.ambiguities import Ambiguous
from domain.core.model.members import Member, Standing
from tests.language.group import ENGLISH, add, group

RESERVED_LABELS = [
    "i'm in", "i paid", "confirm", "dispute", "cancel", "undo", "received after all", "not me",
    "record anyway", "import",
]  # fmt: skip

ANSWERED = [
    ("10.005 car", ["10005"], "10005.00 EUR | car"),
    ("1.500 gum", ["1.5"], "1.50 EUR | gum"),
    ("30 100 balloons", ["Yes"], "30100.00 EUR | balloons"),
    ("30 100 balloons", ["No", "1. €30"], "30.00 EUR | 100 balloons"),
    ("20 30 pizza", ["2. €30"], "30.00 EUR | 20 pizza"),
    ("30 - 5 pizza", ["1. €25"], "25.00 EUR | pizza"),
    ("30 K Mart", ["No"], "30.00 EUR | K Mart"),
    ("- 30 deposit", ["Yes"], "-30.00 EUR | deposit"),
    ("- 30 pizza\n- 12 beer", ["No"], "30.00 EUR | pizza\n12.00 EUR | beer"),
    ("$30 taxi", ["CAD"], "30.00 CAD | taxi"),
    ("30 kr bus", ["NOK"], "30.00 NOK | bus"),
    ("20 won bet", ["Part", "2. €20"], "20.00 EUR | won bet"),
    ("5000 won bus", ["KRW"], "5000 KRW | bus"),
    ("850 taxi czk", ["CZK"], "850.00 CZK | taxi"),
    ("30 book about PHP", ["Part"], "30.00 EUR | book about PHP"),
    ("850 czk = 35 @ben=17", ["CZK"], "35.00 EUR | was 850.00 CZK | with Ben=70"),
    ("850 czk = 35 @ben=17", ["EUR"], "35.00 EUR | was 850.00 CZK | with Ben=1700"),
    ("30 cover for Ana", ["1."], "30.00 EUR | cover | for Ana"),
    ("30 gift for Ana", ["1."], "30.00 EUR | gift for Ana"),
    ("30 taxi Ben Cleo", ["2."], "30.00 EUR | taxi | with Ben, Cleo"),
    ("30 taxi with Gus Kay", ["A new"], "30.00 EUR | taxi | with new Gus Kay"),
    ("30 tea with Mom", ["Part"], "30.00 EUR | tea with Mom"),
    ("30 taxi with @ben and gus x2", ["A new"], "30.00 EUR | taxi | with Ben, new gus x2"),
    ("30 taxi for @ben home @cleo", ["1."], "30.00 EUR | taxi home | for Ben, Cleo"),
    ("30 taxi Gus and @ben", ["A new"], "30.00 EUR | taxi | with new Gus, Ben"),
    ("30 lunch by Gus", ["A new"], "30.00 EUR | lunch | by new Gus"),
    ("30 gift for Clio", ["Cleo"], "30.00 EUR | gift | for Cleo"),
    ("30 bus for Gus and Hal", ["A new", "A new"], "30.00 EUR | bus | for new Gus, new Hal"),
    ("30 bus by Gus, Hal", ["A new", "A new"], "30.00 EUR | bus | by new Gus, new Hal"),
    ("30 seats for Romeo and Juliet", ["Part"], "30.00 EUR | seats for Romeo and Juliet"),
    ("gus paid 30 lunch", ["A new"], "30.00 EUR | lunch | by new gus"),
    ("Ben and Gus paid 30 lunch", ["A new"], "30.00 EUR | lunch | by Ben, new Gus"),
    ("50 €10 vouchers", ["2. €50"], "50.00 EUR | €10 vouchers"),
    ("30 lunch Gus paid", ["A new"], "30.00 EUR | lunch | by new Gus"),
    ("30 wine except clep", ["Cleo"], "30.00 EUR | wine | everyone | except Cleo"),
    ("30 taxi @bne @cleoo", ["Ben", "A new"], "30.00 EUR | taxi | with Ben, new cleoo"),
    ("30 taxi @José", ["A new"], "30.00 EUR | taxi | with new José"),
    ("30 bus 03/07", ["3 July"], "30.00 EUR | bus | on 2026-07-03"),
    ("30 bus on 03/07", ["7 March"], "30.00 EUR | bus | on 2026-03-07"),
    ("30 may rent gate 2", ["Not a date"], "30.00 EUR | may rent gate 2"),
    ("9 hut 12-20 july", ["12 July – 20 July 2026"], "9.00 EUR | hut | 2026-07-12 to 2026-07-20"),
]  # fmt: skip


def asked(text, context=None):
    with pytest.raises(Ambiguous) as caught:
        add(text, context=context)
    return caught.value


@pytest.mark.parametrize(("text", "taps", "understood"), ANSWERED)
def test_each_button_gives_its_reading(text, taps, understood):
    assert add(text, *taps) == understood


@pytest.mark.parametrize("text", dict.fromkeys(text for text, _, _ in ANSWERED))
def test_no_button_reads_like_one_that_moves_money(text):
    _, choices = question_for(ENGLISH, asked(text))
    labels = " | ".join(choice.label.lower() for choice in choices)
    assert not [reserved for reserved in RESERVED_LABELS if reserved in labels]


def test_namesakes_are_asked_about_at_each_place():
    context = group(Member(5, "Ben Ode", standing=Standing.LEFT))
    assert add("30 taxi by Ben for Ben, me", "Ben Ode", "Ben (@ben)", context=context) == (
        "30.00 EUR | taxi | by Ben Ode | for Ben, Ana"
    )
    assert add("30 taxi by Ben Ode", context=context) == "30.00 EUR | taxi | by Ben Ode"


def test_a_guest_may_be_meant_by_a_mention_of_their_name():
    context = group(Member(5, "Gus"))
    assert add("30 taxi @gus", "Gus", context=context) == "30.00 EUR | taxi | with Gus"


def test_numbered_usernames_and_short_names_are_not_slips():
    context = group(Member(5, "One", "user1", 105), Member(6, "Two", "user2", 106))
    assert add("30 taxi @user3 @user12 @dan @ken", context=context) == (
        "30.00 EUR | taxi | with new user3, new user12, new dan, new ken"
    )


@pytest.mark.parametrize("text", ["20 30 pizza", "$30 taxi", "30 taxi @bne", "30 bus 03/07"])
@pytest.mark.parametrize("stale", ["99", "-1", "", "JPY"])
def test_an_answer_that_no_button_gives_is_ignored(text, stale):
    key = asked(text).key
    assert asked(text, group(answers={key: stale})).key == key


def test_an_answer_does_not_outlive_an_edit_of_its_text():
    question = asked("20 30 pizza")
    answers = {question.key: question.answers[0]}
    assert asked("30 20 pizza", group(answers=answers)).typed == "30 20 pizza"


@pytest.mark.parametrize(
    ("text", "answers", "understood"),
    [
        ("2 pizzas 30", {"which_amount:2 pizzas 30": "0"}, "2.00 EUR | pizzas 30"),
        ("20 30 pizza", {"which_amount:20 30 pizza": "1"}, "30.00 EUR | 20 pizza"),
        ("30 gift for Ben", {"is_sharer:30 gift for Ben": "yes"}, "30.00 EUR | gift | for Ben"),
        ("30 gift for Ben", {"is_sharer:30 gift for Ben": "no"}, "30.00 EUR | gift for Ben"),
        ("9 bus Ben Cleo", {"is_sharer:9 bus Ben Cleo": "yes"}, "9.00 EUR | bus | with Ben, Cleo"),
        ("30 taxi split 3 ways", {"is_for_everyone:3 ways": "yes"}, "30.00 EUR | taxi | everyone"),
    ],
)
def test_an_answer_that_the_first_release_stored_still_settles_it(text, answers, understood):
    assert add(text, context=group(answers=answers)) == understood


def test_typed_markup_stays_text_in_a_question():
    text, _ = question_for(ENGLISH, asked("20 30 <b>pizzas"))
    assert "&lt;b&gt;" in text
